#include <fmt/format.h>

#include "support/error.h"
#include "support/text.h"
#include "tool/results/compact_format.h"
#include "tool/results/json.h"
#include "tool/results/read/formats.h"
#include "tool/results/read/rows.h"

namespace spikebench {
namespace {

void TakeText(FileRow& row, std::string_view key, const std::string& text) {
  if (key == "real_time" || key == "cpu_time") {
    throw UserError(fmt::format("{}: the {} '{}' is text, and must be a number", row.place, key,
                                Printable(text)));
  }
  if (key == "name") row.name = text;
  if (key == "run_name") row.run_name = text;
  if (key == "run_type") row.run_type = text;
  if (key == "aggregate_name") row.aggregate = text;
  if (key == "label") row.label = text;
  if (key == "time_unit") row.time_unit = text;
  if (key == "error_message" || key == "skip_message") row.message = text;
}

// Takes rows straight from the parser's events, since a tree of them would double the time and the
// memory. The rest of the document is small, and goes into a tree.
class Collector final : public Json::json_sax_t {
 public:
  explicit Collector(std::string_view source) : source_(source) {}

  Json rest;
  std::vector<FileRow> rows;

  bool null() override { return Number(std::nan("")); }
  bool number_integer(int64_t value) override {
    return InRows() ? Number(static_cast<double>(value)) : Keep(value);
  }
  bool number_unsigned(uint64_t value) override {
    return InRows() ? Number(static_cast<double>(value)) : Keep(value);
  }
  bool number_float(double value, const std::string& /*text*/) override { return Number(value); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }

  bool boolean(bool value) override {
    if (!InRows()) return Keep(value);
    if (!IsField() || !value) return true;
    Outcome& outcome = rows.back().outcome;
    if (key_ == "error_occurred") outcome = Outcome::kFailed;
    if (key_ == "skipped" && outcome != Outcome::kFailed) outcome = Outcome::kSkipped;
    return true;
  }

  bool string(std::string& text) override {
    if (!InRows()) return Keep(text);
    if (!IsField()) return true;
    named_ |= key_ == "name";
    TakeText(rows.back(), key_, text);
    return true;
  }

  bool key(std::string& name) override {
    key_ = name;
    return true;
  }

  bool start_object(size_t /*size*/) override {
    if (!InRows()) return Open(Json::object());
    if (++depth_in_rows_ == kInARow) {
      rows.emplace_back();
      rows.back().place = PlaceOf(rows.size());
      named_ = false;
    }
    return true;
  }

  bool start_array(size_t /*size*/) override {
    if (InRows()) {
      RequireInsideARow();
    } else if (open_.size() == 1 && key_ == "benchmarks") {
      Keep(Json::array());
    } else {
      return Open(Json::array());
    }
    ++depth_in_rows_;
    return true;
  }

  bool end_object() override {
    if (depth_in_rows_ == kInARow && !named_) RefuseRow(rows.size());
    return end_array();
  }

  bool end_array() override {
    if (InRows()) {
      --depth_in_rows_;
    } else {
      open_.pop_back();
    }
    return true;
  }

  bool parse_error(size_t /*at*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  static constexpr int kInARow = 2;

  [[nodiscard]] bool InRows() const { return depth_in_rows_ > 0; }
  [[nodiscard]] std::string PlaceOf(size_t row) const {
    return fmt::format("{}: row {}", source_, row);
  }

  [[noreturn]] void RefuseRow(size_t row) const {
    throw UserError(PlaceOf(row) + ": a row must be an object with a \"name\"");
  }

  void RequireInsideARow() const {
    if (depth_in_rows_ < kInARow) RefuseRow(rows.size() + 1);
  }

  // Whether a value belongs to a row itself, and not to something nested in it.
  [[nodiscard]] bool IsField() const {
    RequireInsideARow();
    return depth_in_rows_ == kInARow;
  }

  bool Number(double value) {
    if (!InRows()) return Keep(value);
    if (IsField()) TakeNumber(rows.back(), key_, value);
    return true;
  }

  Json& Slot() {
    if (open_.empty()) return rest;
    return open_.back()->is_array() ? open_.back()->emplace_back() : (*open_.back())[key_];
  }

  bool Keep(Json value) {
    Slot() = std::move(value);
    return true;
  }

  bool Open(Json container) {
    open_.push_back(&(Slot() = std::move(container)));
    return true;
  }

  std::string_view source_;
  std::vector<Json*> open_;
  std::string key_;
  int depth_in_rows_ = 0;
  bool named_ = false;
};

}  // namespace

Results ReadJsonResults(const JsonDocument& document, std::string_view source) {
  Collector collector(source);
  if (!Json::sax_parse(document.text, &collector, Json::input_format_t::json, true,
                       /*ignore_comments=*/true)) {
    ParseJson(document.text, source, document.first_line);  // Throws, with the place and the cause.
  }
  Json& root = collector.rest;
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
  if (root.contains(kCompactFormatKey)) {
    results.benchmarks = ReadCompactBenchmarks(ParseJson(document.text, source), results.source);
  } else {
    GroupRows(std::move(collector.rows), results);
  }
  return results;
}

}  // namespace spikebench
