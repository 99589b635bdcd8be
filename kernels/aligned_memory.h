#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace spikebench {

// Untouched memory on a cache-line boundary, backed by huge pages where the system gives them.
class AlignedMemory {
 public:
  // With `round_up`, a block that outgrows L1 gets a whole huge page: which sets of a physically
  // indexed cache it meets is then the same in every process. Throws UserError.
  AlignedMemory(size_t bytes, bool round_up);

  template <class T>
  [[nodiscard]] T* At(size_t byte_offset) const {
    return reinterpret_cast<T*>(bytes_.get() + byte_offset);
  }

 private:
  struct Free {
    void operator()(std::byte* bytes) const { std::free(bytes); }
  };
  std::unique_ptr<std::byte, Free> bytes_;
};

}  // namespace spikebench
