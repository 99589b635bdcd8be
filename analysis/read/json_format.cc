#include <fmt/format.h>

#include "analysis/json.h"
#include "analysis/read/formats.h"
#include "analysis/read/rows.h"
#include "support/error.h"

namespace spikebench {
namespace {

void TakeText(Row& row, const std::string& key, const std::string& text) {
  if (key == "name") row.name = text;
  if (key == "run_name") row.run_name = text;
  if (key == "run_type") row.run_type = text;
  if (key == "aggregate_name") row.aggregate = text;
  if (key == "time_unit") row.time_unit = text;
  if (key == "error_message" || key == "skip_message") row.message = text;
}

Row RowOf(const Json& object, std::string place) {
  if (!object.is_object() || !object.contains("name") || !object["name"].is_string()) {
    throw UserError(place + ": a row must be an object with a \"name\"");
  }
  Row row;
  row.place = std::move(place);
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (value.is_string()) {
      TakeText(row, key, value.get_ref<const std::string&>());
    } else if (value.is_number() || value.is_null()) {
      TakeNumber(row, key, value.is_null() ? std::nan("") : value.get<double>());
    } else if (key == "error_occurred" && value == true) {
      row.outcome = Outcome::kFailed;
    } else if (key == "skipped" && value == true && row.outcome != Outcome::kFailed) {
      row.outcome = Outcome::kSkipped;
    }
  }
  return row;
}

}  // namespace

Results ReadJsonResults(const JsonDocument& document, std::string_view source) {
  Json root = ParseJson(document.text, source, document.first_line);
  if (!root["benchmarks"].is_array()) {
    throw UserError(
        fmt::format("{}:{}: there is no \"benchmarks\" list", source, document.first_line));
  }
  Results results{.source = std::string(source)};
  if (root["context"].is_object()) {
    for (const auto& [key, value] : root["context"].items()) {
      results.context[key] = value.is_string() ? ContextValue{value.get<std::string>()}
                                               : ContextValue{OneLine(value), true};
    }
  }
  std::vector<Row> rows;
  rows.reserve(root["benchmarks"].size());
  for (Json& object : root["benchmarks"]) {
    rows.push_back(RowOf(object, fmt::format("{}: row {}", source, rows.size() + 1)));
    object = nullptr;  // Halves the peak memory.
  }
  results.benchmarks = GroupRows(std::move(rows));
  return results;
}

}  // namespace spikebench
