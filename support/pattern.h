#pragma once

#include <memory>
#include <string>

namespace re2 {
class RE2;
}  // namespace re2

namespace spikebench {

// An unanchored regular expression in RE2's syntax. A leading "-" inverts it, as in Google
// Benchmark's filter. The empty one matches everything.
class Pattern {
 public:
  Pattern() = default;
  // Throws UserError.
  explicit Pattern(const std::string& text);

  [[nodiscard]] bool Finds(const std::string& name) const;
  [[nodiscard]] const std::string& Text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace spikebench
