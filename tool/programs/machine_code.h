// The functions and data of an x86-64 file, described without their addresses.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <unordered_map>

#include "tool/programs/elf_file.h"

namespace spikebench {

class MachineCode {
 public:
  // `tree` is where it was built, which the names of its sources may hold. It needs objdump. Throws
  // UserError.
  MachineCode(const Path& file, const Path& tree);

  [[nodiscard]] const ElfFile& Elf() const { return elf_; }

  // An item is "code SYMBOL" or "data SYMBOL". The text is the same for two that differ only in
  // addresses, and empty if the file lacks it. `used` gains the items that it refers to, but not
  // the functions that it may call. For threads, a variable's place in its cache line is more than
  // luck.
  std::string Describe(const std::string& item, bool has_threads,
                       std::set<std::string>& used) const;

  [[nodiscard]] std::string DescribeThreadLocalData(std::set<std::string>& used) const;

  // Null if the file does not define the item's symbol.
  [[nodiscard]] const ElfSymbol* SymbolOf(const std::string& item) const;
  [[nodiscard]] bool IsVariable(const ElfSymbol& symbol) const;

  // In that function, or without one in the whole file.
  [[nodiscard]] bool HasAvx512(const std::string& function = "") const;

 private:
  struct Instruction {
    uint64_t address = 0;
    std::string text;  // Without the addresses in it.
    std::vector<uint64_t> targets{};
  };

  void AddInstruction(std::string_view line);
  [[nodiscard]] std::span<const Instruction> InstructionsIn(uint64_t start, uint64_t size) const;
  [[nodiscard]] std::optional<ElfPointer> PointerAt(uint64_t address) const;
  std::string DescribeFunction(const ElfSymbol& function, std::set<std::string>& used) const;

  // `width` is that of a load, and 0 where only the address is taken.
  std::string DescribeTarget(uint64_t address, uint64_t width, std::set<std::string>& used,
                             int depth = 0) const;
  std::string DescribeUnnamed(uint64_t address, std::set<std::string>& used, int depth) const;
  std::string DescribeBytes(uint64_t address, uint64_t size, std::set<std::string>& used,
                            int depth) const;

  ElfFile elf_;
  std::vector<Instruction> instructions_;
  std::unordered_map<std::string, const ElfSymbol*> by_name_;
  std::set<uint64_t> starts_;  // Of all that anything refers to.
  std::set<uint64_t> loads_;   // Each may be from the middle of something.
};

}  // namespace spikebench
