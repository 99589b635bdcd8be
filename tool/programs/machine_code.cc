#include "tool/programs/machine_code.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "support/child.h"
#include "support/error.h"

namespace spikebench {
namespace {

constexpr double kMostSecondsOfDisassembly = 120;
constexpr uint64_t kCacheLine = 64;
constexpr int kDeepestUnnamedData = 4;

uint64_t Hexadecimal(std::string_view digits) {
  uint64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  return number;
}

template <class Word>
std::optional<Word> WordAt(const ElfFile& elf, uint64_t address) {
  const std::string_view bytes = elf.BytesAt(address, sizeof(Word));
  if (bytes.size() < sizeof(Word)) return std::nullopt;
  Word word{};
  bytes.copy(reinterpret_cast<char*>(&word), sizeof word);
  return word;
}

// 0 if the instruction only takes the address, or adds a register to it.
uint64_t WidthOfLoad(const std::string& text) {
  static const RE2 load(R"((\w+) (?:PTR|BCST) (?:\[rip@\]|ds:@))");
  static const std::map<std::string, uint64_t> widths = {
      {"BYTE", 1},   {"WORD", 2},     {"DWORD", 4},    {"QWORD", 8},
      {"TBYTE", 10}, {"XMMWORD", 16}, {"YMMWORD", 32}, {"ZMMWORD", 64}};
  std::string kind;
  return RE2::PartialMatch(text, load, &kind) && widths.contains(kind) ? widths.at(kind) : 0;
}

}  // namespace

MachineCode::MachineCode(const Path& file, const Path& tree) : elf_(ReadElf(file)) {
  if (!elf_.is_x86) throw UserError(Shown(file.filename()) + " is not x86-64 code");
  // The two sides' trees have names of one length.
  const std::string name = tree.filename();
  for (size_t at = 0; !name.empty() && (at = elf_.bytes.find(name, at)) != std::string::npos;)
    elf_.bytes.replace(at, name.size(), name.size(), '?');
  const TemporaryFolder folder;
  const Exit exit = RunToEnd(
      {.command = {"sh", "-c", R"(exec objdump -dwz -M intel --no-show-raw-insn -- "$1" >"$2")",
                   "sh", file, folder / "listing"},
       .timeout_s = kMostSecondsOfDisassembly});
  if (!exit.failure.empty()) throw UserError("objdump " + DescribeFailure(exit, 1, ": "));
  std::ifstream listing(folder / "listing");
  for (std::string line; std::getline(listing, line);) AddInstruction(line);
  std::ranges::stable_sort(instructions_, {}, &Instruction::address);
  for (const auto& [address, symbol] : elf_.symbols) {
    by_name_[symbol.name] = &symbol;
    starts_.insert(address);
  }
  for (const auto& [address, pointer] : elf_.pointers) starts_.insert(pointer.target);
  for (const ElfSection& section : elf_.sections) starts_.insert(section.address + section.size);
}

// A line is like "  1139:\tlea    rax,[rip+0x2ee0]        # 4020 <table>" or "  113f:\tcall   1030
// <f>".
void MachineCode::AddInstruction(std::string_view line) {
  const size_t colon = line.find(":\t");
  if (colon == std::string_view::npos) return;
  Instruction one{Hexadecimal(line.substr(line.find_first_not_of(' ')))};
  line.remove_prefix(colon + 2);
  if (const size_t label = line.find(" <"); label != std::string_view::npos) {
    const size_t digits = line.rfind(' ', label - 1) + 1;
    one.targets.push_back(Hexadecimal(line.substr(digits)));
    line = line.substr(0, std::min(digits, line.find('#')));
  }
  one.text = line.substr(0, line.find_last_not_of(' ') + 1);
  if (const size_t rip = one.text.find("[rip"); rip != std::string::npos && !one.targets.empty())
    one.text.replace(rip + 4, one.text.find(']', rip) - rip - 4, "@");
  // Such a file has whole addresses as plain numbers.
  for (size_t at = 0; elf_.has_fixed_address && (at = one.text.find("0x", at)) != std::string::npos;
       ++at) {
    const uint64_t number = Hexadecimal(std::string_view(one.text).substr(at + 2));
    if (elf_.SectionAt(number) == nullptr) continue;
    one.targets.push_back(number);
    one.text.replace(at, one.text.find_first_not_of("0123456789abcdef", at + 2) - at, "@");
  }
  if (!one.targets.empty())
    (WidthOfLoad(one.text) == 0 ? starts_ : loads_).insert(one.targets.begin(), one.targets.end());
  instructions_.push_back(std::move(one));
}

std::span<const MachineCode::Instruction> MachineCode::InstructionsIn(uint64_t start,
                                                                      uint64_t size) const {
  return {std::ranges::lower_bound(instructions_, start, {}, &Instruction::address),
          std::ranges::lower_bound(instructions_, start + size, {}, &Instruction::address)};
}

std::optional<ElfPointer> MachineCode::PointerAt(uint64_t address) const {
  if (const auto found = elf_.pointers.find(address); found != elf_.pointers.end())
    return found->second;
  if (!elf_.has_fixed_address || address % 8 != 0) return std::nullopt;
  const uint64_t word = WordAt<uint64_t>(elf_, address).value_or(0);
  return elf_.SectionAt(word) == nullptr ? std::nullopt : std::optional(ElfPointer{"", word});
}

// NOLINTBEGIN(misc-no-recursion)
std::string MachineCode::DescribeBytes(uint64_t address, uint64_t size, std::set<std::string>& used,
                                       int depth) const {
  if (depth > kDeepestUnnamedData) throw UserError("its data without names is nested too deeply");
  const std::string_view bytes = elf_.BytesAt(address, size);
  std::string text;
  for (size_t i = 0; i < bytes.size();) {
    const std::optional<ElfPointer> pointer = PointerAt(address + i);
    if (!pointer) {
      text += bytes[i++];
      continue;
    }
    i += 8;
    if (!pointer->symbol.empty()) used.insert("data " + pointer->symbol);
    text += pointer->symbol.empty() ? DescribeTarget(pointer->target, 0, used, depth + 1)
                                    : fmt::format("<{}+{}>", pointer->symbol, pointer->target);
  }
  return text.substr(0, text.find_last_not_of('\0') + 1);
}

// A string, a constant or the table of a switch lasts until the next thing that is referred to.
std::string MachineCode::DescribeUnnamed(uint64_t address, std::set<std::string>& used,
                                         int depth) const {
  uint64_t end = *starts_.upper_bound(address);
  // The last text of a unit is followed by its constants.
  static const RE2 padded_text(R"([ -~\n\t]{4,}\x00+)", RE2::Latin1);
  if (const auto load = loads_.upper_bound(address); load != loads_.end() && *load < end) {
    if (RE2::FullMatch(std::string(elf_.BytesAt(address, *load - address)), padded_text))
      end = *load;
  }
  std::string text;
  uint64_t at = address;
  for (; at < end; at += 4) {
    const uint64_t target = address + static_cast<uint64_t>(WordAt<int32_t>(elf_, at).value_or(0));
    const ElfSymbol* function = elf_.SymbolAt(target);
    if (function == nullptr || !function->is_function) break;
    text += DescribeTarget(target, 0, used);
  }
  if (at >= end) return text;
  // One string may be the end of another.
  const uint64_t string_size = std::min(elf_.BytesAt(at, UINT64_MAX).find('\0'), size_t{1} << 32);
  return text + DescribeBytes(at, std::max(end - at, string_size), used, depth);
}

std::string MachineCode::DescribeTarget(uint64_t address, uint64_t width,
                                        std::set<std::string>& used, int depth) const {
  const ElfSection* section = elf_.SectionAt(address);
  if (section == nullptr) return "<outside>";
  if (section->name.find("plt") != std::string::npos && !section->is_writable) {
    for (const Instruction& one : InstructionsIn(address, 16)) {
      if (!one.targets.empty()) return DescribeBytes(one.targets[0], 8, used, depth);
    }
  }
  const ElfSymbol* symbol = section->name.starts_with(".got") ? nullptr : elf_.SymbolAt(address);
  // A loop that counts from 1 may start before its table.
  if (const auto next = elf_.symbols.upper_bound(address);
      width == 0 && !elf_.symbols.contains(address) && next != elf_.symbols.end() &&
      next->first - address <= (symbol == nullptr ? sizeof(uint64_t) : kCacheLine))
    used.insert("data " + next->second.name);
  if (symbol == nullptr && section->name == ".text")
    throw UserError("it may run code that has no symbol");
  if (symbol == nullptr)
    return "<" +
           (width > 0 ? DescribeBytes(address, width, used, depth)
                      : DescribeUnnamed(address, used, depth)) +
           ">";
  // Whatever is entered elsewhere than at its start can run unseen.
  const bool is_entered_within = symbol->is_function && address != symbol->address;
  used.insert((is_entered_within ? "code " : "data ") + symbol->name);
  return fmt::format("<{}+{}>", symbol->name, address - symbol->address);
}
// NOLINTEND(misc-no-recursion)

std::string MachineCode::DescribeFunction(const ElfSymbol& function,
                                          std::set<std::string>& used) const {
  std::string text;
  for (const Instruction& one : InstructionsIn(function.address, function.size)) {
    text += one.text;
    for (const uint64_t target : one.targets) {
      // A jump to another function has fewer bytes when that is near, so instructions are counted.
      text +=
          target - function.address < function.size
              ? std::to_string(InstructionsIn(function.address, target - function.address).size())
              : DescribeTarget(target, WidthOfLoad(one.text), used);
    }
    text += '\n';
  }
  return text;
}

const ElfSymbol* MachineCode::SymbolOf(const std::string& item) const {
  const auto found = by_name_.find(item.substr(item.find(' ') + 1));
  return found == by_name_.end() ? nullptr : found->second;
}

bool MachineCode::IsVariable(const ElfSymbol& symbol) const {
  const ElfSection* section = elf_.SectionAt(symbol.address);
  return section != nullptr && section->is_writable &&
         section->name.find(".rel.ro") == std::string::npos;
}

std::string MachineCode::Describe(const std::string& item, bool has_threads,
                                  std::set<std::string>& used) const {
  const ElfSymbol* symbol = SymbolOf(item);
  if (symbol == nullptr || symbol->is_function != item.starts_with("code ")) return "";
  if (symbol->is_function) return DescribeFunction(*symbol, used);
  return fmt::format("{} bytes at {}: {}", symbol->size,
                     has_threads && IsVariable(*symbol) ? symbol->address % kCacheLine : 0,
                     DescribeBytes(symbol->address, symbol->size, used, 0));
}

std::string MachineCode::DescribeThreadLocalData(std::set<std::string>& used) const {
  const auto section = std::ranges::find(elf_.sections, ".tdata", &ElfSection::name);
  return section == elf_.sections.end() ? ""
                                        : DescribeBytes(section->address, section->size, used, 0);
}

bool MachineCode::HasAvx512(const std::string& function) const {
  const auto found = by_name_.find(function);
  if (found == by_name_.end() && !function.empty()) return false;
  // Only the EVEX prefix starts with this byte.
  return std::ranges::any_of(
      function.empty() ? std::span(instructions_)
                       : InstructionsIn(found->second->address, found->second->size),
      [&](const Instruction& one) {
        return one.text.starts_with('v') && elf_.BytesAt(one.address, 1) == "\x62";
      });
}

}  // namespace spikebench
