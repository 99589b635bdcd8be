#include <gtest/gtest.h>

#include <cstdint>
#include <random>

#include "support/files.h"
#include "support/text.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace spikebench {
namespace {

TEST(Parsers, KeepTheirPromisesOnMutatedFiles) {
  const std::vector<Path> seeds =
      FilesBelow(SPIKEBENCH_SOURCE_DIR "/tests/fuzz/seeds", {"json", "csv"});
  ASSERT_FALSE(seeds.empty());
  std::mt19937 random(1);
  for (int round = 0; round < 6000; ++round) {
    std::string bytes = ReadFile(seeds[random() % seeds.size()]);
    for (auto edits = random() % 4; edits > 0 && !bytes.empty(); --edits) {
      const std::string copied = bytes.substr(random() % bytes.size(), random() % 12);
      const std::string piece =
          random() % 2 == 0 ? copied : std::string(1, static_cast<char>(random()));
      const size_t at = random() % bytes.size();
      bytes.replace(at, random() % 6, piece);
    }
    ASSERT_NO_THROW(
        LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()))
        << Printable(bytes);
  }
}

}  // namespace
}  // namespace spikebench
