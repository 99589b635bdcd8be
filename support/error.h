#pragma once

#include <stdexcept>

namespace spikebench {

// A mistake that the user can mend. The message names the cause; programs print it and exit 2.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spikebench
