// Records and numbers, as programs write them and as spreadsheets save them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spikebench {

struct CsvRecord {
  std::string place;                  // Where it begins, such as "a.csv:12".
  std::vector<std::string> fields{};  // Without the space around them.
};

// Starts at `offset` in decoded text. Throws UserError if the text ends inside quotes.
std::vector<CsvRecord> ReadCsvRecords(std::string_view text, size_t offset, char separator,
                                      std::string_view source);

// Reads the numbers of one file, with a decimal point or comma and with groups of thousands. The
// file's other numbers tell what "1.234" means.
class CsvNumbers {
 public:
  explicit CsvNumbers(char separator) : separator_(separator) {}

  // Call this for every cell that may be a number, before reading any.
  void Learn(const std::string& cell);

  // Returns nothing for what is not a number. Throws UserError, naming `place` and `column`, for
  // one that can be read in two ways.
  [[nodiscard]] std::optional<double> Read(const std::string& cell, std::string_view place,
                                           std::string_view column) const;

 private:
  char separator_;
  std::string decimal_marks_;
  std::string grouping_marks_;
};

// Reads a number whose decimal mark is known.
std::optional<double> NumberWith(char decimal_mark, std::string cell);

// Whether a spreadsheet would give this name to a row that sums up the others.
bool IsSummaryLabel(std::string_view name);

}  // namespace spikebench
