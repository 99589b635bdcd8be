// Google Benchmark does not always write strict JSON. This mends it for a strict parser.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spikebench {

inline constexpr size_t kMaxNesting = 64;

struct JsonDocument {
  std::string text;
  std::string outline;    // The same with its list of benchmarks left empty.
  size_t first_line = 1;  // The text keeps the file's line breaks, so errors can name a line.
};

// Each top-level object with a "context" or "benchmarks" key, without the log lines around it.
// Non-finite numbers become null, and raw backslashes and control characters in strings are
// escaped. Throws UserError for an object that is cut off or nested too deeply.
std::vector<JsonDocument> ExtractResultDocuments(std::string_view text, std::string_view source);

// Throws UserError for JSON text that is nested too deeply to parse safely.
void RequireShallow(std::string_view text, std::string_view source);

}  // namespace spikebench
