#include "support/table.h"

#include <algorithm>

#include "support/text.h"

namespace spikebench {
namespace {

// One very long cell must not pad every other row to its length.
constexpr size_t kWidestColumn = 90;

size_t Width(std::string_view text) {
  const auto starts_a_letter = [](char byte) { return (byte & 0xc0) != 0x80; };
  return static_cast<size_t>(std::ranges::count_if(text, starts_a_letter));
}

}  // namespace

std::string FormatTable(const std::vector<TableRow>& rows, std::string_view alignment) {
  std::vector<size_t> widths(alignment.size());
  for (const TableRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(Width(Printable(row[i])), kWidestColumn));
    }
  }
  std::string text;
  for (const TableRow& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Printable(row[i]);
      const std::string padding(widths[i] - std::min(widths[i], Width(cell)), ' ');
      line += "  ";
      line += alignment[i] == 'r' ? padding + cell : cell + padding;
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace spikebench
