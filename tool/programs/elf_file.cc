#include "tool/programs/elf_file.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <span>

#include "support/error.h"

#ifdef __linux__
#include <elf.h>
#endif

namespace spikebench {

const ElfSection* ElfFile::SectionAt(uint64_t address) const {
  const auto found = std::ranges::find_if(sections, [&](const ElfSection& section) {
    return section.is_loaded && address - section.address < section.size;
  });
  return found == sections.end() ? nullptr : &*found;
}

const ElfSymbol* ElfFile::SymbolAt(uint64_t address) const {
  const auto next = symbols.upper_bound(address);
  if (next == symbols.begin()) return nullptr;
  const ElfSymbol& symbol = std::prev(next)->second;
  return address - symbol.address < symbol.size ? &symbol : nullptr;
}

std::string_view ElfFile::BytesAt(uint64_t address, uint64_t count) const {
  const ElfSection* section = SectionAt(address);
  if (section == nullptr || !section->has_bytes) return {};
  return std::string_view(bytes)
      .substr(section->offset, section->size)
      .substr(address - section->address, count);
}

std::string BytesOf(const Path& file) {
  std::error_code error;
  std::string bytes(
      std::filesystem::is_regular_file(file, error) ? std::filesystem::file_size(file, error) : 0,
      '\0');
  if (!std::ifstream(file, std::ios::binary)
           .read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
    throw UserError(Shown(file) + " cannot be read");
  return bytes;
}

#ifdef __linux__
namespace {

constexpr Elf64_Word kPackedRelocations = 19;  // SHT_RELR, which glibc names from 2.36 on.

// As many as the file has of them.
template <class Record>
std::vector<Record> RecordsAt(std::string_view bytes, size_t offset, size_t size) {
  bytes = bytes.substr(std::min(offset, bytes.size()), size);
  std::vector<Record> records(bytes.size() / sizeof(Record));
  bytes.copy(reinterpret_cast<char*>(records.data()), records.size() * sizeof(Record));
  return records;
}

template <class Record>
std::vector<Record> RecordsIn(std::string_view bytes, const Elf64_Shdr& section) {
  return RecordsAt<Record>(bytes, section.sh_offset, section.sh_size);
}

// Zeros for any other kind of file.
Elf64_Ehdr HeaderOf(std::string_view bytes) {
  const auto headers = RecordsAt<Elf64_Ehdr>(bytes, 0, sizeof(Elf64_Ehdr));
  return bytes.starts_with(ELFMAG "\2") && !headers.empty() ? headers[0] : Elf64_Ehdr();
}

std::vector<Elf64_Shdr> SectionHeadersOf(std::string_view bytes) {
  const Elf64_Ehdr header = HeaderOf(bytes);
  auto sections = RecordsAt<Elf64_Shdr>(bytes, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  const auto is_damaged = [&](const Elf64_Shdr& one) {
    return one.sh_link >= sections.size() ||
           (one.sh_type != SHT_NOBITS &&
            (one.sh_offset > bytes.size() || one.sh_size > bytes.size() - one.sh_offset));
  };
  if (header.e_shstrndx >= sections.size() || std::ranges::any_of(sections, is_damaged)) return {};
  return sections;
}

// Without a version, such as @GLIBC_2.2.5.
std::string NameIn(std::string_view bytes, const Elf64_Shdr& strings, size_t index) {
  bytes.remove_prefix(std::min(strings.sh_offset + index, bytes.size()));
  return std::string(bytes.substr(0, bytes.find_first_of({"@\0", 2})));
}

void ReadSymbols(ElfFile& file, const Elf64_Shdr& table, const Elf64_Shdr& strings) {
  std::map<std::string, int> uses;
  for (const Elf64_Sym& one : RecordsIn<Elf64_Sym>(file.bytes, table)) {
    const int type = ELF64_ST_TYPE(one.st_info);
    const bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
    if ((!is_function && type != STT_OBJECT) || one.st_shndx == SHN_UNDEF) continue;
    ElfSymbol symbol{NameIn(file.bytes, strings, one.st_name), one.st_value, one.st_size,
                     is_function};
    if (symbol.name == "__dso_handle") symbol.size = sizeof(uint64_t);  // It points to itself.
    if (!is_function && symbol.size == 0) continue;
    if (const int use = ++uses[symbol.name]; use > 1) symbol.name += " #" + std::to_string(use);
    // Of several names for one thing, both sides must come to the same.
    ElfSymbol& kept = file.symbols.try_emplace(one.st_value, symbol).first->second;
    if (std::tie(symbol.size, symbol.name) > std::tie(kept.size, kept.name)) kept = symbol;
  }
  // A function in assembly language may give no size.
  for (auto one = file.symbols.begin(); one != file.symbols.end(); ++one) {
    const ElfSection* section = file.SectionAt(one->first);
    if (one->second.size > 0 || section == nullptr) continue;
    const uint64_t next = std::next(one) == file.symbols.end() ? UINT64_MAX : std::next(one)->first;
    one->second.size = std::min(next, section->address + section->size) - one->first;
  }
}

void ReadRelocations(ElfFile& file, const Elf64_Shdr& table, std::span<const Elf64_Shdr> headers) {
  const Elf64_Shdr& names = headers[table.sh_link];
  const auto symbols = RecordsIn<Elf64_Sym>(file.bytes, names);
  for (const Elf64_Rela& one : RecordsIn<Elf64_Rela>(file.bytes, table)) {
    const size_t index = ELF64_R_SYM(one.r_info);
    if (ELF64_R_TYPE(one.r_info) == R_X86_64_COPY) continue;
    file.pointers[one.r_offset] = {
        index == 0 || index >= symbols.size()
            ? ""
            : NameIn(file.bytes, headers[names.sh_link], symbols[index].st_name),
        static_cast<uint64_t>(one.r_addend)};
  }
}

// An even word is an address. An odd one has a bit for each of the next 63 words.
void ReadPackedRelocations(ElfFile& file, const Elf64_Shdr& table) {
  uint64_t next = 0;
  for (const uint64_t word : RecordsIn<uint64_t>(file.bytes, table)) {
    const bool is_address = word % 2 == 0;
    if (is_address) next = word;
    for (int bit = 1; bit < (is_address ? 2 : 64); ++bit, next += 8) {
      if (!is_address && ((word >> bit) & 1) == 0) continue;
      for (const uint64_t target : RecordsAt<uint64_t>(file.BytesAt(next, 8), 0, 8))
        file.pointers[next] = {"", target};
    }
  }
}

}  // namespace

ElfFile ReadElf(const Path& path) {
  ElfFile file{BytesOf(path)};
  const Elf64_Ehdr header = HeaderOf(file.bytes);
  file.is_x86 = header.e_machine == EM_X86_64;
  file.has_fixed_address = header.e_type == ET_EXEC;
  const std::vector<Elf64_Shdr> headers = SectionHeadersOf(file.bytes);
  for (const Elf64_Shdr& one : headers) {
    const bool has_bytes = one.sh_type != SHT_NOBITS;
    // The zeros of thread-local data share their addresses with what follows.
    const bool is_loaded =
        (one.sh_flags & SHF_ALLOC) != 0 && (has_bytes || (one.sh_flags & SHF_TLS) == 0);
    file.sections.push_back({NameIn(file.bytes, headers[header.e_shstrndx], one.sh_name),
                             one.sh_addr, one.sh_offset, one.sh_size, is_loaded,
                             (one.sh_flags & SHF_WRITE) != 0, has_bytes});
  }
  for (const Elf64_Shdr& one : headers) {
    if (one.sh_type == SHT_SYMTAB) ReadSymbols(file, one, headers[one.sh_link]);
    if ((one.sh_flags & SHF_ALLOC) == 0) continue;
    if (one.sh_type == SHT_RELA) ReadRelocations(file, one, headers);
    if (one.sh_type == kPackedRelocations) ReadPackedRelocations(file, one);
  }
  return file;
}

void WeakenSearchPath(std::string& bytes) {
  const Elf64_Ehdr header = HeaderOf(bytes);
  for (const Elf64_Phdr& segment :
       RecordsAt<Elf64_Phdr>(bytes, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr))) {
    if (segment.p_type != PT_DYNAMIC) continue;
    size_t at = segment.p_offset;
    for (Elf64_Dyn entry : RecordsAt<Elf64_Dyn>(bytes, at, segment.p_filesz)) {
      if (entry.d_tag == DT_RPATH) entry.d_tag = DT_RUNPATH;
      std::memcpy(bytes.data() + at, &entry, sizeof entry);
      at += sizeof entry;
    }
  }
}

bool HideDwarf5(std::string& bytes) {
  const std::vector<Elf64_Shdr> headers = SectionHeadersOf(bytes);
  std::vector<size_t> names;
  bool has_tables = false;
  for (const Elf64_Shdr& one : headers) {
    const Elf64_Shdr& strings = headers[HeaderOf(bytes).e_shstrndx];
    const std::string name = NameIn(bytes, strings, one.sh_name);
    if (name.starts_with(".debug_")) names.push_back(strings.sh_offset + one.sh_name);
    has_tables = has_tables || name == ".debug_str_offsets";
  }
  for (size_t i = 0; i < names.size() && has_tables; ++i) bytes[names[i]] = '_';
  return has_tables;
}
#else
ElfFile ReadElf(const Path& path) { return {BytesOf(path)}; }
void WeakenSearchPath(std::string& /*bytes*/) {}
bool HideDwarf5(std::string& /*bytes*/) { return false; }
#endif

}  // namespace spikebench
