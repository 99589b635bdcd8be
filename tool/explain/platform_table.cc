#include "tool/explain/platform_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <set>
#include <span>

#include "support/error.h"
#include "support/text.h"
#include "tool/results/read/csv.h"

namespace spikebench {
namespace {

size_t Filled(const CsvRecord& record) {
  return record.fields.size() -
         static_cast<size_t>(std::ranges::count_if(record.fields, &std::string::empty));
}

// Without blank lines and comments.
std::vector<CsvRecord> RecordsOf(std::string_view text, char separator, const std::string& source) {
  std::vector<CsvRecord> records = ReadCsvRecords(text, 0, separator, source);
  for (CsvRecord& record : records) {
    for (std::string& field : record.fields) field = std::string(Trim(field));
  }
  std::erase_if(records, [](const CsvRecord& record) {
    const std::string& first = record.fields.front();
    return Filled(record) == 0 || first.starts_with('#') || first.starts_with("sep=");
  });
  return records;
}

// The one that most lines have. A comma loses a tie, as it may be a decimal mark.
char SeparatorOf(std::string_view text) {
  const std::vector<std::string> lines = Split(text, '\n');
  return std::ranges::max({'\t', ';', '|', ','}, {}, [&](char separator) {
    return std::ranges::count_if(
        lines, [&](const std::string& line) { return line.find(separator) != std::string::npos; });
  });
}

bool MeansUnsupported(const std::string& field) {
  static const std::set<std::string> words = {"",    "x",   "-",    "–",    "—",    "na",
                                              "n/a", "nan", "#n/a", "null", "none", "unsupported"};
  return words.contains(PlatformKey(field));
}

class TableReader {
 public:
  TableReader(std::string source, char separator, bool higher_is_better, std::string prefix)
      : source_(std::move(source)),
        prefix_(std::move(prefix)),
        numbers_(separator),
        higher_is_better_(higher_is_better) {}

  Scores Read(std::vector<CsvRecord> records) {
    for (const CsvRecord& record : records) {
      for (const std::string& field : record.fields) numbers_.Learn(WithoutPercent(field));
    }
    auto first_row = std::ranges::find_if(records, [&](const CsvRecord& record) {
      return &record != records.data() && Filled(record) > 1 && HasValues(record);
    });
    if (first_row == records.end()) {
      throw UserError(source_ +
                      " is neither a results file nor a table. A table has a header such as "
                      "'Platform,OpenMP,CUDA', then rows such as 'Skylake,376.2,X'");
    }
    // A title is narrower than the header. A line as wide is the header, over unreadable cells.
    while (first_row - records.begin() > 1 && Filled(first_row[-1]) > 1 &&
           Filled(first_row[-2]) >= Filled(first_row[-1]))
      --first_row;
    PutPlatformsFirst({std::prev(first_row), records.end()});
    ReadHeader(*std::prev(first_row));
    std::for_each(first_row, records.end(), [&](const CsvRecord& record) { ReadRow(record); });
    return std::move(table_);
  }

 private:
  static std::string WithoutPercent(const std::string& field) {
    return field.ends_with('%') ? std::string(Trim(field.substr(0, field.size() - 1))) : field;
  }

  static bool IsNumber(const std::string& field) {
    return NumberWith('.', WithoutPercent(field)) || NumberWith(',', WithoutPercent(field));
  }

  // A time such as 1:30 or 2.5 s counts, so that it is named as a cell that cannot be read.
  static bool HasValues(const CsvRecord& record) {
    return std::any_of(record.fields.begin() + 1, record.fields.end(), [&](const std::string& f) {
      const bool is_time =
          f.find_first_of(":.") < f.size() && f.find_first_not_of("0123456789:. mnsu") > f.size();
      return IsNumber(f) || is_time || (!f.empty() && MeansUnsupported(f));
    });
  }

  // The platforms are the first column of words. A later one with no digit holds remarks.
  static void PutPlatformsFirst(std::span<CsvRecord> table) {
    const auto any_cell = [&](size_t column, const auto& holds) {
      return std::ranges::any_of(table.subspan(1), [&](const CsvRecord& row) {
        return column < row.fields.size() && holds(row.fields[column]);
      });
    };
    std::vector<size_t> words;
    for (size_t i = 0; i < table[0].fields.size(); ++i) {
      if (any_cell(i, std::not_fn(MeansUnsupported)) && !any_cell(i, IsNumber)) words.push_back(i);
    }
    const auto has_digit = [](const std::string& f) {
      return f.find_first_of("0123456789") != std::string::npos;
    };
    for (const size_t column : std::views::reverse(words)) {
      if (column != words.front() && any_cell(column, has_digit)) continue;
      for (CsvRecord& row : table) {
        if (column >= row.fields.size()) continue;
        const auto cell = row.fields.begin() + static_cast<ptrdiff_t>(column);
        if (column == words.front()) {
          std::rotate(row.fields.begin(), cell, cell + 1);
        } else {
          row.fields.erase(cell);
        }
      }
    }
  }

  void ReadHeader(const CsvRecord& record) {
    header_ = record.fields;
    while (header_.back().empty()) header_.pop_back();
    for (size_t i = 1; i < header_.size(); ++i) {
      if (header_[i].empty()) continue;
      if (std::ranges::count(table_.applications, prefix_ + header_[i]) > 0) {
        Refuse(record, fmt::format("two columns are named '{}'", header_[i]));
      }
      if (PlatformKey(header_[i]) == "peak") {
        peak_column_ = i;
      } else {
        table_.applications.push_back(prefix_ + header_[i]);
      }
    }
    if (table_.applications.empty()) Refuse(record, "the header names no application");
  }

  void ReadRow(const CsvRecord& record) {
    const std::vector<std::string>& fields = record.fields;
    if (std::ranges::equal(fields, header_) || IsSummaryLabel(fields[0])) return;
    if (fields.size() == 1 && header_.size() > 1) return;  // A note below the table.
    if (fields.size() < header_.size()) {
      Refuse(record, fmt::format("the row has {} fields and the header {}; X marks what is "
                                 "unsupported",
                                 fields.size(), header_.size()));
    }
    if (fields[0].empty()) Refuse(record, "the row names no platform");
    if (!seen_.insert(PlatformKey(fields[0])).second) {
      Refuse(record, fmt::format("the platform '{}' has a row already", fields[0]));
    }
    table_.platforms.push_back(fields[0]);
    const double peak = peak_column_ == 0 ? 0 : SpeedIn(record, peak_column_);
    for (size_t i = 1; i < fields.size(); ++i) {
      if (i >= header_.size() || header_[i].empty()) {
        if (fields[i].empty()) continue;
        Refuse(record, fmt::format("'{}' stands in a column with no name", fields[i]));
      }
      const double speed = SpeedIn(record, i);
      if (i == peak_column_ || speed == 0) continue;
      table_.scores.push_back(
          {source_, prefix_ + header_[i], fields[0], speed, peak > 0 ? speed / peak : -1});
    }
  }

  // 0 for unsupported.
  [[nodiscard]] double SpeedIn(const CsvRecord& record, size_t column) const {
    const std::string& field = record.fields[column];
    if (MeansUnsupported(field)) return 0;
    std::optional<double> value =
        numbers_.Read(WithoutPercent(field), record.place, "value of " + header_[column]);
    if (value && field.ends_with('%')) *value /= 100;
    if (!value || !std::isfinite(*value) || *value < 0 || (*value == 0 && !higher_is_better_)) {
      Refuse(record, fmt::format("{} on {} is '{}', and must be a number above 0, or X for "
                                 "unsupported",
                                 header_[column], record.fields[0], field));
    }
    return higher_is_better_ ? *value : 1 / *value;
  }

  [[noreturn]] static void Refuse(const CsvRecord& record, const std::string& cause) {
    throw UserError(record.place + ": " + Printable(cause));
  }

  std::string source_;
  std::string prefix_;
  CsvNumbers numbers_;
  bool higher_is_better_;
  std::vector<std::string> header_;
  size_t peak_column_ = 0;
  std::set<std::string> seen_;
  Scores table_;
};

}  // namespace

Scores ParsePlatformTable(std::string_view text, const std::string& source, bool higher_is_better,
                          const std::string& prefix) {
  const char separator = SeparatorOf(text);
  return TableReader(source, separator, higher_is_better, prefix)
      .Read(RecordsOf(text, separator, source));
}

}  // namespace spikebench
