// Google Benchmark's CSV, as the library writes it and as a spreadsheet saves it again.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "analysis/read/decode.h"
#include "analysis/read/formats.h"
#include "analysis/read/rows.h"
#include "support/error.h"
#include "support/text.h"

namespace spikebench {
namespace {

constexpr size_t kNone = std::string_view::npos;

struct Header {
  size_t offset = 0;
  char separator = ',';
};

// The library writes its context above the table, in prose.
std::optional<Header> FindHeader(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    const size_t separator = line.find_first_of(",;\t|");
    if (separator != kNone && line.size() < 100000) {
      const std::string words = "-" + Slug(line) + "-";
      if (words.find("-name-") != kNone && words.find("-real-time-") != kNone) {
        return Header{at, line[separator]};
      }
    }
    at += line.size() + 1;
  }
  return std::nullopt;
}

class Records {
 public:
  Records(std::string_view text, Header header, std::string_view source)
      : text_(text),
        source_(source),
        separator_(header.separator),
        at_(header.offset),
        next_line_(LineAt(text, header.offset)) {}

  [[nodiscard]] bool AtEnd() const { return at_ >= text_.size(); }
  [[nodiscard]] std::string Place() const { return fmt::format("{}:{}", source_, line_); }

  std::vector<std::string> Next() {
    line_ = next_line_++;
    std::vector<std::string> fields;
    do {
      fields.push_back(Field());
    } while (at_++ < text_.size() && text_[at_ - 1] == separator_);
    return fields;
  }

 private:
  [[nodiscard]] bool EndsField(size_t at) const {
    return at >= text_.size() || text_[at] == separator_ || text_[at] == '\n';
  }

  std::string Field() {
    while (!EndsField(at_) && text_[at_] == ' ') ++at_;
    if (!AtEnd() && text_[at_] == '"') return QuotedField();
    const size_t start = at_;
    while (!EndsField(at_)) ++at_;
    return std::string(Trim(text_.substr(start, at_ - start)));
  }

  // Old versions do not double a quote in a name, so one closes the field only at the field's end.
  std::string QuotedField() {
    std::string field;
    for (++at_; !AtEnd(); ++at_) {
      if (text_[at_] == '"') {
        const size_t next = std::min(text_.find_first_not_of(' ', at_ + 1), text_.size());
        if (EndsField(next)) {
          at_ = next;
          return field;
        }
        if (text_[at_ + 1] == '"') ++at_;
      }
      if (text_[at_] == '\n') ++next_line_;
      field += text_[at_];
    }
    throw UserError(Place() + ": the file is cut off: it ends inside quotes");
  }

  std::string_view text_;
  std::string_view source_;
  char separator_;
  size_t at_;
  size_t next_line_;
  size_t line_ = 0;
};

// Where the comma parts the fields it can only group digits. Elsewhere a lone one is the decimal
// mark; with both marks, the last one is.
std::optional<double> NumberIn(std::string field, char separator) {
  const size_t comma = field.rfind(',');
  const size_t point = field.rfind('.');
  const bool groups_digits = separator == ',' && field.size() - comma == 4 && field[0] != '0';
  if (comma != kNone && (point == kNone ? !groups_digits : comma > point)) {
    std::erase(field, '.');
    std::ranges::replace(field, ',', '.');
  }
  std::erase(field, ',');
  char* end = nullptr;
  const double value = std::strtod(field.c_str(), &end);
  return !field.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
}

void TakeField(Row& row, const std::string& key, const std::string& field, char separator) {
  if (key == "name") {
    row.name = field;
  } else if (key == "time_unit") {
    row.time_unit = field;
  } else if (key == "error_message") {
    row.message = field;
  } else if (key == "error_occurred") {
    // A spreadsheet writes "true" in its own language. The library leaves the field empty
    // otherwise, and from 1.8 writes "false" for a benchmark that was skipped.
    const std::string word = Slug(field);
    const bool no = word.starts_with('f') || word == "0";
    if (!field.empty()) row.outcome = no ? Outcome::kSkipped : Outcome::kFailed;
  } else if (const auto number = NumberIn(field, separator); number && key != "label") {
    TakeNumber(row, key, *number);
  } else if (key == "real_time" && !field.empty()) {
    throw UserError(
        fmt::format("{}: the real_time '{}' is not a number", row.place, Printable(field)));
  }
}

// A spreadsheet's user may have changed the case of the library's columns.
std::vector<std::string> KeysOf(std::vector<std::string> header) {
  for (std::string& key : header) {
    std::string plain = Slug(key);
    std::ranges::replace(plain, '-', '_');
    for (const char* known : {"name", "iterations", "real_time", "cpu_time", "time_unit", "label",
                              "error_occurred", "error_message"}) {
      if (plain == known) key = plain;
    }
  }
  return header;
}

}  // namespace

std::optional<Results> ReadCsvResults(std::string_view text, std::string_view source) {
  const std::optional<Header> header = FindHeader(text);
  if (!header) return std::nullopt;
  Records records(text, *header, source);
  const std::vector<std::string> titles = records.Next();
  const std::vector<std::string> keys = KeysOf(titles);
  std::vector<Row> rows;
  while (!records.AtEnd()) {
    const std::vector<std::string> fields = records.Next();
    const bool unended = records.AtEnd() && !text.ends_with('\n');
    if (unended && fields.size() < std::min<size_t>(keys.size(), 10) && !fields.front().empty() &&
        (fields.size() > 1 || text.back() == '"')) {
      throw UserError(records.Place() + ": the file is cut off: its last row is not whole");
    }
    const bool blank = std::ranges::all_of(fields, &std::string::empty);
    if (blank || fields.size() < std::min<size_t>(keys.size(), 4) || fields == titles) continue;
    Row& row = rows.emplace_back();
    row.place = records.Place();
    for (size_t i = 0; i < std::min(keys.size(), fields.size()); ++i) {
      TakeField(row, keys[i], fields[i], header->separator);
    }
    if (row.outcome == Outcome::kSkipped && row.real_time) row.outcome = Outcome::kTimed;
  }
  return Results{.source = std::string(source), .benchmarks = GroupRows(std::move(rows))};
}

}  // namespace spikebench
