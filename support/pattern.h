#pragma once

#include <regex.h>

#include <memory>
#include <string>

namespace spikebench {

// An unanchored POSIX extended regular expression. The empty one matches everything.
class Pattern {
 public:
  // Throws UserError.
  explicit Pattern(const std::string& text);

  [[nodiscard]] bool Finds(const std::string& name) const;
  [[nodiscard]] const std::string& Text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<regex_t> compiled_;
};

}  // namespace spikebench
