#include "support/pattern.h"

#include <re2/re2.h>

#include "support/error.h"
#include "support/text.h"

namespace spikebench {

Pattern::Pattern(const std::string& text) : text_(text) {
  if (text.empty()) return;
  RE2::Options options(RE2::Quiet);
  options.set_encoding(RE2::Options::EncodingLatin1);  // A name need not be valid UTF-8.
  options.set_never_capture(true);
  compiled_ = std::make_shared<const RE2>(text.substr(text[0] == '-' ? 1 : 0), options);
  if (compiled_->ok()) return;
  constexpr size_t kMostShown = 80;
  throw UserError(
      "'" + Printable(text.substr(0, kMostShown)) + (text.size() > kMostShown ? "..." : "") +
      "' is not a regular expression: " + Printable(compiled_->error().substr(0, kMostShown)));
}

bool Pattern::Finds(const std::string& name) const {
  return !compiled_ || RE2::PartialMatch(name, *compiled_) != text_.starts_with('-');
}

}  // namespace spikebench
