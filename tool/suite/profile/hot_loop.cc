#include "tool/suite/profile/hot_loop.h"

#include <algorithm>
#include <cstdlib>

#include "support/error.h"
#include "support/pattern.h"

namespace spikebench {
namespace {

struct Instruction {
  uint64_t address;
  std::string text;
};

uint64_t Hex(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 16); }

std::vector<Instruction> Disassemble(const Path& program, int64_t offset) {
  std::map<uint64_t, uint64_t> sizes;
  uint64_t start = 0;
  for (const std::string& line : LinesFrom({{"nm", "--print-size", "--defined-only", program}})) {
    const std::vector<std::string> words = WordsOf(line);
    if (words.size() != 4) continue;
    sizes[Hex(words[0])] = Hex(words[1]);
    if (words[3] == "SpikebenchTimedLoop") start = Hex(words[0]) + static_cast<uint64_t>(offset);
  }
  if (!sizes.contains(start)) throw UserError("the program has no symbol for it");
  std::vector<Instruction> code;
  for (const std::string& line :
       LinesFrom({{"objdump", "--disassemble", "--no-show-raw-insn", "--demangle",
                   fmt::format("--start-address={}", start),
                   fmt::format("--stop-address={}", start + sizes[start]), program}})) {
    const size_t tab = line.find(":\t");
    if (tab == std::string::npos) continue;
    // What follows an address is a name of hundreds of letters, but a call needs its own.
    const std::string text = line.substr(tab + 2);
    const size_t end = text.starts_with("call") ? 60 : std::min(text.find(" <"), text.find(" # "));
    code.push_back({Hex(line), Join(WordsOf(text.substr(0, end)), " ")});
  }
  return code;
}

// Of the stretches that end in a jump to their own start, the shortest with most of the arithmetic.
std::vector<std::string> DensestLoop(const std::vector<Instruction>& code) {
  static const Pattern arithmetic(
      "^(v?(add|sub|mul|div)[ps][sd]|vfn?m|f(add|sub|mul|div|ml|n?m[as]))");
  std::vector<std::pair<size_t, size_t>> loops;
  std::vector<int> before = {0};
  for (size_t i = 0; i < code.size(); ++i) {
    before.push_back(before.back() + (arithmetic.Finds(code[i].text) ? 1 : 0));
    if (!IsJump(code[i].text)) continue;
    const auto target =
        std::ranges::find(code, Hex(WordsOf(code[i].text).back()), &Instruction::address);
    const auto first = static_cast<size_t>(target - code.begin());
    if (first <= i) loops.emplace_back(first, i + 1);
  }
  const auto work = [&](const auto& loop) { return before[loop.second] - before[loop.first]; };
  if (loops.empty()) throw UserError("the compiler put it in another function");
  const int most = work(std::ranges::max(loops, {}, work));
  std::erase_if(loops, [&](const auto& loop) { return 5 * work(loop) < 3 * most; });
  const auto [first, end] =
      std::ranges::min(loops, {}, [](const auto& loop) { return loop.second - loop.first; });
  std::vector<std::string> lines;
  for (size_t i = first; i < end; ++i) lines.push_back(code[i].text);
  return lines;
}

}  // namespace

std::vector<std::string> WordsOf(std::string text) {
  std::ranges::replace(text, '\t', ' ');
  std::vector<std::string> words = Split(text, ' ');
  std::erase(words, "");
  return words;
}

bool IsJump(const std::string& instruction) {
  static const Pattern jump("^(j[a-z]+|b|b\\.[a-z]+|[ct]bn?z) ");
  return jump.Finds(instruction);
}

bool IsCall(const std::string& instruction) {
  return instruction.starts_with("call") || instruction.starts_with("bl ");
}

std::optional<double> HotLoop::InstructionsPerUpdate() const {
  // A trip may skip what lies between a branch and its target.
  if (updates <= 0 || std::ranges::any_of(instructions, IsCall) ||
      std::ranges::count_if(instructions, IsJump) != 1)
    return std::nullopt;
  return static_cast<double>(instructions.size()) / updates;
}

int HotLoop::Spills() const {
  static const Pattern spill(
      R"(^v?mov[a-z0-9]* %[xyz]mm[0-9]+,-?(0x[0-9a-f]+)?\(%r[sb]p\)$|^st[rp] [qds].*\[sp)");
  return static_cast<int>(std::ranges::count_if(
      instructions, [](const std::string& line) { return spill.Finds(line); }));
}

HotLoop FindHotLoop(const Subject& subject, const BareLoop& loop) {
  if (subject.is_circuit) return {.absence = "a circuit has several, which --under perf shows"};
  if (!loop.code_offset) return {.absence = std::string(subject.Traits().hidden_code)};
  HotLoop found{.updates = loop.updates_per_trip};
  try {
    found.instructions = DensestLoop(Disassemble(subject.suite, *loop.code_offset));
    found.pipeline = EstimatePipeline(found.instructions);
  } catch (const UserError& error) {
    (found.instructions.empty() ? found.absence : found.no_pipeline) = error.what();
  }
  return found;
}

std::map<std::string, int> MixOf(const HotLoop& loop) {
  static const Pattern in_memory(R"(\(%|\(,|, \[)");
  static const Pattern only_an_address("^lea|nop");
  std::map<std::string, int> mix;
  for (const std::string& line : loop.instructions) {
    ++mix[line.substr(0, line.find(' '))];
    if (line.find("gather") != std::string::npos) ++mix[kGathers];
    if (in_memory.Finds(line) && !only_an_address.Finds(line)) ++mix["all that touch memory"];
  }
  return mix;
}

}  // namespace spikebench
