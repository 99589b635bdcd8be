// Google Benchmark's CSV, as the library writes it and as a spreadsheet saves it again.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "support/error.h"
#include "support/text.h"
#include "tool/results/read/csv.h"
#include "tool/results/read/formats.h"
#include "tool/results/read/rows.h"

namespace spikebench {
namespace {

struct Header {
  size_t offset = 0;
  char separator = ',';
};

// The header is not always the first line, as the library writes its context above the table.
std::optional<Header> FindHeader(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    const size_t separator = line.find_first_of(",;\t|");
    if (separator != std::string_view::npos && line.size() < 100000) {
      const std::string words = "-" + Slug(line) + "-";
      if (words.find("-name-") != std::string_view::npos &&
          words.find("-real-time-") != std::string_view::npos) {
        return Header{at, line[separator]};
      }
    }
    at += line.size() + 1;
  }
  return std::nullopt;
}

// Custom context stands above the table as lines of "key: value". Only the keys that tell this
// suite and its devices are taken, as others would change the name of the machine in a history.
Context ContextAbove(std::string_view preamble, char separator) {
  Context context;
  for (std::string& line : Split(preamble, '\n')) {
    // A spreadsheet pads the line with empty fields, and may quote it.
    line.erase(line.find_last_not_of({separator, '"', ' '}) + 1);
    line.erase(0, line.find_first_not_of('"'));
    const size_t colon = line.find(": ");
    const std::string key = line.substr(0, colon);
    if (colon != std::string::npos && (key == "workload_version" || key.starts_with("device_"))) {
      context[key] = {line.substr(colon + 2)};
    }
  }
  return context;
}

// Any other column may hold a user's remarks.
bool MustBeANumber(const std::string& key) {
  return key == "real_time" || key == "cpu_time" || key == "iterations" ||
         key.ends_with("_per_second") || Slug(key) == "flops" || Slug(key) == "bytes";
}

// In a count, a mark before three digits can only separate thousands.
std::optional<double> WholeNumber(const std::string& field) {
  return NumberWith(field.find('.') == std::string::npos ? '.' : ',', field);
}

void TakeField(FileRow& row, const std::string& key, const std::string& field,
               const CsvNumbers& numbers) {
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
  } else if (key == "label") {
    row.label = field;
  } else if (const auto count = key == "iterations" ? WholeNumber(field) : std::nullopt) {
    TakeNumber(row, key, *count);
  } else if (const auto number = numbers.Read(field, row.place, key)) {
    TakeNumber(row, key, *number);
  } else if (!field.empty() && MustBeANumber(key)) {
    throw UserError(fmt::format("{}: the {} '{}' is not a number", row.place, Printable(key),
                                Printable(field)));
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

// A header and the records below it.
struct RunTable {
  std::vector<std::string> keys;
  std::vector<CsvRecord> records{};
};

bool IsHeader(const std::vector<std::string>& fields) {
  const auto has = [&](std::string_view word) {
    return std::ranges::any_of(
        fields, [&](const std::string& f) { return f.size() == word.size() && Slug(f) == word; });
  };
  return has("name") && has("real-time");
}

std::vector<RunTable> TablesIn(std::string_view text, const Header& header,
                               std::string_view source) {
  std::vector<CsvRecord> records = ReadCsvRecords(text, header.offset, header.separator, source);
  std::vector<RunTable> tables = {{KeysOf(records.front().fields)}};
  for (CsvRecord& record : std::span(records).subspan(1)) {
    std::vector<std::string>& fields = record.fields;
    const size_t columns = tables.back().keys.size();
    const bool unended = &record == &records.back() && !text.ends_with('\n');
    if (unended && fields.size() < std::min<size_t>(columns, 10) && !fields.front().empty() &&
        (fields.size() > 1 || text.back() == '"')) {
      throw UserError(record.place + ": the file is cut off: its last row is not whole");
    }
    if (IsHeader(fields)) {
      tables.push_back({KeysOf(std::move(fields))});
    } else if (fields.size() >= std::min<size_t>(columns, 4) &&
               !std::ranges::all_of(fields, &std::string::empty)) {
      fields.resize(columns);
      tables.back().records.push_back(std::move(record));
    }
  }
  return tables;
}

// A benchmark may be called "total" too, but it has a unit and iterations, and a time of its own.
bool SumsUp(const FileRow& row, const std::vector<FileRow>& above) {
  if (above.empty() || row.outcome != Outcome::kTimed ||
      (!row.name.empty() && !IsSummaryLabel(row.name)))
    return false;
  double sum = 0;
  for (const FileRow& other : above) sum += other.real_time.value_or(0);
  return row.time_unit.empty() != above.front().time_unit.empty() ||
         (row.sample.iterations == 0 && above.front().sample.iterations > 0) ||
         (above.size() > 1 && std::abs(row.real_time.value_or(0) / sum - 1) < 1e-4);
}

std::vector<FileRow> RowsOf(const RunTable& table, char separator) {
  CsvNumbers numbers(separator);
  for (size_t i = 0; i < table.keys.size(); ++i) {
    if (!MustBeANumber(table.keys[i])) continue;
    for (const auto& [place, fields] : table.records) numbers.Learn(fields[i]);
  }
  std::vector<FileRow> rows;
  for (const auto& [place, fields] : table.records) {
    FileRow row;
    row.place = place;
    for (size_t i = 0; i < fields.size(); ++i) TakeField(row, table.keys[i], fields[i], numbers);
    if (row.outcome == Outcome::kSkipped && row.real_time) row.outcome = Outcome::kTimed;
    if (!SumsUp(row, rows)) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

std::vector<Results> ReadCsvResults(std::string_view text, std::string_view source) {
  const std::optional<Header> header = FindHeader(text);
  if (!header) return {};
  const Context context = ContextAbove(text.substr(0, header->offset), header->separator);
  std::vector<Results> runs;
  for (const RunTable& table : TablesIn(text, *header, source)) {
    runs.push_back({.source = std::string(source), .context = context});
    GroupRows(RowsOf(table, header->separator), runs.back());
  }
  return runs;
}

}  // namespace spikebench
