#include "support/pattern.h"

#include <array>

#include "support/error.h"
#include "support/text.h"

namespace spikebench {

Pattern::Pattern(const std::string& text) : text_(text) {
  if (text.empty()) return;
  auto compiled = std::make_unique<regex_t>();
  if (const int error = regcomp(compiled.get(), text.c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 200> cause{};
    regerror(error, compiled.get(), cause.data(), cause.size());
    throw UserError("'" + Printable(text) + "' is not a regular expression: " + cause.data());
  }
  compiled_.reset(compiled.release(), [](regex_t* pattern) {
    regfree(pattern);
    delete pattern;
  });
}

bool Pattern::Finds(const std::string& name) const {
  return !compiled_ || regexec(compiled_.get(), name.c_str(), 0, nullptr, 0) == 0;
}

}  // namespace spikebench
