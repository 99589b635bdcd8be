#include "tool/results/read/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/error.h"
#include "support/text.h"
#include "tool/results/read/decode.h"

namespace spikebench {
namespace {

// Reads the field that starts at `at`, and moves that to its end.
std::string NextField(std::string_view text, size_t& at, char separator, const std::string& place) {
  const auto ends_field = [&](size_t i) {
    return i >= text.size() || text[i] == separator || text[i] == '\n';
  };
  while (!ends_field(at) && text[at] == ' ') ++at;
  if (!text.substr(at).starts_with('"')) {
    const size_t start = at;
    while (!ends_field(at)) ++at;
    return std::string(Trim(text.substr(start, at - start)));
  }
  // Old versions of Google Benchmark do not double a quote inside a name, so a quote closes the
  // field only if a separator or the end of the line follows it.
  std::string field;
  for (++at; at < text.size(); ++at) {
    if (text[at] == '"') {
      const size_t next = std::min(text.find_first_not_of(' ', at + 1), text.size());
      if (ends_field(next)) {
        at = next;
        return field;
      }
      if (text[at + 1] == '"') ++at;
    }
    field += text[at];
  }
  throw UserError(place + ": the file is cut off: it ends inside quotes");
}

}  // namespace

std::vector<CsvRecord> ReadCsvRecords(std::string_view text, size_t offset, char separator,
                                      std::string_view source) {
  std::vector<CsvRecord> records;
  size_t line = LineAt(text, offset);
  for (size_t at = offset; at < text.size();) {
    const size_t start = at;
    CsvRecord record{fmt::format("{}:{}", source, line)};
    do {
      record.fields.push_back(NextField(text, at, separator, record.place));
    } while (at++ < text.size() && text[at - 1] == separator);
    records.push_back(std::move(record));
    line += LineAt(text.substr(start), at - start) - 1;
  }
  return records;
}

std::optional<double> NumberWith(char decimal_mark, std::string cell) {
  for (const std::string_view mark :
       {decimal_mark == '.' ? "," : ".", " ", "'", "’", "\u00a0", "\u202f"}) {
    if (const size_t at = cell.find(mark); at != std::string::npos && at > 3) return std::nullopt;
    for (size_t at = cell.find(mark); at != std::string::npos; at = cell.find(mark, at)) {
      cell.erase(at, mark.size());
      const size_t digits = std::min(cell.find_first_not_of("0123456789", at), cell.size()) - at;
      if (at == 0 || digits != 3 || cell[0] == '0' || cell.find_first_not_of("+-0123456789") < at)
        return std::nullopt;
    }
  }
  std::ranges::replace(cell, ',', '.');
  char* end = nullptr;
  const double value = std::strtod(cell.c_str(), &end);
  return !cell.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
}

void CsvNumbers::Learn(const std::string& cell) {
  if (cell.find_first_of(".,") == std::string::npos) return;
  const bool by_point = NumberWith('.', cell).has_value();
  if (by_point == NumberWith(',', cell).has_value()) return;
  for (const char mark : {'.', ','}) {
    std::string& marks = (mark == '.') == by_point ? decimal_marks_ : grouping_marks_;
    if (cell.find(mark) != std::string::npos && marks.find(mark) == std::string::npos)
      marks += mark;
  }
}

std::optional<double> CsvNumbers::Read(const std::string& cell, std::string_view place,
                                       std::string_view column) const {
  const size_t at = cell.find_first_of(".,");
  const std::optional<double> by_point = NumberWith('.', cell);
  if (at == std::string::npos) return by_point;
  const std::optional<double> by_comma = NumberWith(',', cell);
  if (!by_point || !by_comma) return by_point ? by_point : by_comma;
  const std::string mark = cell.substr(at, 1);
  const bool is_point = mark == ".";
  const bool groups = grouping_marks_ == mark || (!is_point && separator_ == ',');
  const bool is_usual = grouping_marks_.empty() && is_point != (separator_ == ';');
  if (groups && decimal_marks_.find(mark) == std::string::npos)
    return is_point ? by_comma : by_point;
  if (decimal_marks_ == mark || (decimal_marks_.empty() && is_usual))
    return is_point ? by_point : by_comma;
  throw UserError(fmt::format(
      "{}: the {} '{}' is ambiguous, as its '{}' may mark decimals or thousands; save the file "
      "with one decimal mark and no separators of thousands",
      place, Printable(column), Printable(cell), mark));
}

bool IsSummaryLabel(std::string_view name) {
  const std::string word = Slug(name);
  return std::ranges::any_of(std::array{"total", "totals", "grand-total", "subtotal", "sum",
                                        "average", "mean", "summe", "gesamt"},
                             [&](const char* label) { return word == label; });
}

}  // namespace spikebench
