#include "tool/results/read/json_text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "tool/results/read/decode.h"

namespace spikebench {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

// nan, -nan, -nan(ind), inf, NaN, Infinity, and old MSVC's 1.#INF and -1.#IND.
bool IsNonFinite(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  if (!word.empty() && IsDigit(word.front())) return word.starts_with("1.#");
  const std::string plain = Slug(word);
  return plain == "inf" || plain == "infinity" || plain == "nan" || plain.starts_with("nan-");
}

// Whether every backslash starts an escape that Google Benchmark or a JSON library would write.
bool IsProperlyEscaped(std::string_view content) {
  static const RE2 proper(R"((?:[^\\]|\\["\\/bfnrt]|\\u[[:xdigit:]]{4})*)");
  return content.find('\\') == kNone || RE2::FullMatch(content, proper);
}

// The closing quote of the string whose content starts at `start`, or kNone. A path may end in a
// raw backslash: then the last quote of the line closes the string, though it looks escaped.
size_t EndOfString(std::string_view text, size_t start) {
  size_t escaped_quote = kNone;
  for (size_t i = start; i < text.size(); ++i) {
    if (text[i] == '"') return i;
    if (text[i] == '\n' && escaped_quote != kNone) return escaped_quote;
    if (text[i] == '\\' && ++i < text.size() && text[i] == '"') escaped_quote = i;
  }
  return kNone;
}

class Scanner {
 public:
  Scanner(std::string_view text, std::string_view source) : text_(text), source_(source) {}

  // Mends the value that opens at `start`, and leaves End() just past it.
  JsonDocument Mend(size_t start) {
    mended_.clear();
    is_results_ = false;
    rows_begin_ = rows_end_ = 0;
    for (at_ = start; at_ < text_.size();) {
      const char letter = text_[at_];
      if (letter == '"') {
        MendString();
      } else if (std::string_view("{}[],: \n\t").find(letter) == kNone) {
        MendWord();
      } else {
        TakeMark(letter);
      }
      if (depth_ > 0) continue;
      std::string outline = mended_.substr(0, rows_begin_) + mended_.substr(rows_end_);
      return {std::move(mended_), std::move(outline)};
    }
    if (is_results_) Refuse("the file is cut off: it ends inside the JSON. Did the run finish?");
    return {};
  }

  [[nodiscard]] size_t End() const { return at_; }
  [[nodiscard]] bool IsResults() const { return is_results_; }

 private:
  void TakeMark(char mark) {
    mended_ += mark;
    ++at_;
    const bool opens = mark == '{' || mark == '[';
    const bool closes = mark == '}' || mark == ']';
    if (opens && ++depth_ == 2 && top_key_ == "benchmarks") rows_begin_ = mended_.size();
    if (closes && depth_-- == 2 && top_key_ == "benchmarks") rows_end_ = mended_.size() - 1;
    if (depth_ > kMaxNesting) Refuse(fmt::format("nested more than {} levels deep", kMaxNesting));
  }

  void MendString() {
    const size_t end = EndOfString(text_, at_ + 1);
    if (end == kNone) {
      at_ = text_.size();
      return;
    }
    const std::string_view content = text_.substr(at_ + 1, end - at_ - 1);
    if (depth_ == 1) top_key_ = content;
    if (depth_ == 1 && (content == "context" || content == "benchmarks")) is_results_ = true;
    const bool raw = !IsProperlyEscaped(content);
    mended_ += '"';
    for (const char letter : content) {
      if (static_cast<unsigned char>(letter) < ' ') {
        mended_ += fmt::format("\\u{:04x}", static_cast<int>(letter));
      } else {
        if (raw && (letter == '\\' || letter == '"')) mended_ += '\\';
        mended_ += letter;
      }
    }
    mended_ += '"';
    at_ = end + 1;
  }

  void MendWord() {
    const size_t end = std::min(text_.find_first_of("{}[],: \n\t\"", at_), text_.size());
    const std::string_view word = text_.substr(at_, end - at_);
    mended_ += IsNonFinite(word) ? "null" : word;
    at_ = end;
  }

  [[noreturn]] void Refuse(std::string_view cause) const {
    const size_t place = std::min(at_, text_.find_last_not_of(" \n"));
    throw UserError(fmt::format("{}:{}: {}", source_, LineAt(text_, place), cause));
  }

  std::string_view text_;
  std::string_view source_;
  size_t at_ = 0;
  size_t depth_ = 0;
  std::string_view top_key_;
  std::string mended_;
  size_t rows_begin_ = 0;  // Where `mended_` has the content of the list of benchmarks.
  size_t rows_end_ = 0;
  bool is_results_ = false;
};

// The next "{" that a quoted key follows. A brace in a log line rarely has one.
size_t NextObject(std::string_view text, size_t from) {
  for (size_t at = text.find('{', from); at != kNone; at = text.find('{', at + 1)) {
    const size_t next = text.find_first_not_of(" \t\n", at + 1);
    if (next != kNone && text[next] == '"') return at;
  }
  return kNone;
}

}  // namespace

std::vector<JsonDocument> ExtractResultDocuments(std::string_view text, std::string_view source) {
  std::vector<JsonDocument> documents;
  Scanner scanner(text, source);
  size_t line = 1;
  size_t counted = 0;
  for (size_t at = NextObject(text, 0); at != kNone; at = NextObject(text, scanner.End())) {
    JsonDocument document = scanner.Mend(at);
    if (!scanner.IsResults()) continue;
    line += LineAt(text.substr(counted), at - counted) - 1;
    counted = at;
    document.first_line = line;
    documents.push_back(std::move(document));
  }
  return documents;
}

void RequireShallow(std::string_view text, std::string_view source) {
  const size_t start = text.find_first_of("{[");
  if (start != kNone) Scanner(text, source).Mend(start);
}

}  // namespace spikebench
