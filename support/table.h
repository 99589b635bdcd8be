#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spikebench {

using TableRow = std::vector<std::string>;

// Plain text columns. `alignment` has an 'l' or an 'r' for each. Control characters are spelled
// out.
std::string FormatTable(const std::vector<TableRow>& rows, std::string_view alignment);

}  // namespace spikebench
