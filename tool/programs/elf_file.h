// What the gate needs to know of a 64-bit ELF file.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/files.h"

namespace spikebench {

struct ElfSection {
  std::string name;
  uint64_t address = 0;
  uint64_t offset = 0;
  uint64_t size = 0;
  bool is_loaded = false;
  bool is_writable = false;
  bool has_bytes = false;
};

struct ElfSymbol {
  std::string name;  // The second of one name in a file is "NAME #2".
  uint64_t address = 0;
  uint64_t size = 0;
  bool is_function = false;
};

// A word that the loader fills in: with a symbol's address, or else with `target` in this file.
struct ElfPointer {
  std::string symbol;
  uint64_t target = 0;
};

struct ElfFile {
  std::string bytes;
  bool is_x86 = false;
  bool has_fixed_address = false;
  std::vector<ElfSection> sections{};
  std::map<uint64_t, ElfSymbol> symbols{};  // By address. A stripped file has none.
  std::map<uint64_t, ElfPointer> pointers{};

  // Each returns null if there is none at the address.
  [[nodiscard]] const ElfSection* SectionAt(uint64_t address) const;
  [[nodiscard]] const ElfSymbol* SymbolAt(uint64_t address) const;

  // Fewer where the section ends, and none for one that starts as zeros.
  [[nodiscard]] std::string_view BytesAt(uint64_t address, uint64_t count) const;
};

// Unlike ReadFile(), it takes any size, as a program with debug information needs.
std::string BytesOf(const Path& file);

// Any other kind of file has no sections.
ElfFile ReadElf(const Path& file);

// Turns an RPATH into a RUNPATH, over which LD_LIBRARY_PATH takes precedence.
void WeakenSearchPath(std::string& bytes);

// Hides debug information that has DWARF 5's tables, as clang writes it and Valgrind before 3.20
// cannot read it. Returns whether there was any.
bool HideDwarf5(std::string& bytes);

}  // namespace spikebench
