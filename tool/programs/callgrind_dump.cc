#include "tool/programs/callgrind_dump.h"

#include <re2/re2.h>

#include <fstream>
#include <sstream>

#include "support/text.h"
#include "tool/programs/preload.h"

namespace spikebench {
namespace {

constexpr size_t kLongestFunctionName = 110;

// Leaves out parameters, and the template arguments that are nested deeper than `most_depth`.
std::string Abridged(std::string_view name, int most_depth) {
  std::string kept;
  int angles = 0;
  int parentheses = 0;
  for (size_t at = 0; at < name.size(); ++at) {
    const char letter = name[at];
    const bool is_shown = parentheses == 0 && angles <= most_depth;
    if (name.substr(0, at).ends_with("operator") &&
        std::string_view("<>(-").find(letter) != std::string_view::npos) {
      const size_t end =
          letter == '(' ? at + 2 : std::min(name.find_first_not_of("<>=-", at), name.size());
      if (is_shown) kept += name.substr(at, end - at);
      at = end - 1;
      continue;
    }
    // What stands before a space is a template's return type.
    if (letter == ' ' && angles + parentheses == 0 && kept.find("operator") == std::string::npos) {
      if (at > 0 && name[at - 1] == ')') break;
      kept.clear();
      continue;
    }
    parentheses += (letter == '(') - (letter == ')');
    if (parentheses > 0 || letter == ')') continue;
    angles += (letter == '<') - (letter == '>');
    if (is_shown || angles <= most_depth) kept += letter;
  }
  return kept;
}

void AddCosts(const std::string& line, const std::vector<std::string>& events,
              const std::string& function, InstructionCount& totals) {
  std::istringstream numbers(line.substr(line.find(' ') + 1));
  double cost = 0;
  for (size_t i = 0; i < events.size() && numbers >> cost; ++i) {
    if (events[i] == "Ir") {
      totals.instructions += cost;
      totals.functions[function] += cost;
    } else if (events[i].starts_with("D1m") || events[i] == "I1mr") {
      totals.cache_misses += cost;
    } else if (events[i].starts_with("DLm") || events[i] == "ILmr") {
      totals.memory_misses += cost;
    } else if (events[i] == "Bcm" || events[i] == "Bim") {
      totals.branch_misses += cost;
    }
  }
}

// Without its parameters, and without what only makes it long.
std::string ShortFunctionName(std::string whole) {
  static const RE2 noise(R"(@@\C*|\(anonymous namespace\)::|__cxx11::|\[abi:cxx11\])");
  RE2::GlobalReplace(&whole, noise, "");
  std::string shown;
  for (const int depth : {9, 1, 0}) {
    shown = Abridged(whole, depth);
    if (shown.size() <= kLongestFunctionName) break;
  }
  if (shown.ends_with(" const")) shown.resize(shown.rfind(' '));
  return shown.empty() ? whole : shown;
}

}  // namespace

std::optional<CallgrindDump> ReadDump(const Path& file) {
  CallgrindDump dump;
  std::vector<std::string> events;
  std::string object;
  std::string function;
  bool calls_a_string_routine = false;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("totals:")) return dump;
    if (line.starts_with("desc: Trigger:")) dump.trigger = line.substr(line.find('=') + 1);
    if (line.starts_with("events: ")) events = Split(Trim(line.substr(line.find(' '))), ' ');
    if (line.starts_with("ob=")) object = Path(line.substr(3)).filename();
    // An address would be another in each build.
    if (line.starts_with("fn="))
      function = line.starts_with("fn=0x") ? "code without a symbol in " + object
                                           : ShortFunctionName(line.substr(3));
    if (line.starts_with("cfn=")) calls_a_string_routine = IsStringRoutine(line.substr(4));
    if (line.starts_with("calls=")) {
      if (calls_a_string_routine) dump.totals.string_calls += std::strtod(&line[6], nullptr);
      std::getline(lines, line);  // The cost of the call, which the callee has too.
    } else if (object != kCalendarLibrary && !line.empty() &&
               std::isdigit(static_cast<unsigned char>(line[0])) != 0) {
      AddCosts(line, events, function, dump.totals);
    }
  }
  return std::nullopt;
}

}  // namespace spikebench
