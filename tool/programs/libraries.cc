#include "tool/programs/libraries.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

#include "support/error.h"
#include "support/text.h"

#ifdef __linux__
#include <link.h>
#endif

namespace spikebench {
namespace {

// Zeros where the file is too short.
template <class Record>
Record RecordAt(const std::string& bytes, size_t offset) {
  Record record{};
  if (offset < bytes.size() && sizeof record <= bytes.size() - offset)
    std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

}  // namespace

bool IsBelow(const Path& file, const Path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

std::vector<Path> OwnLibrariesOf(const BenchmarkProgram& program) {
  Exit exit;
  try {
    exit = RunToEnd({.command = {"ldd", program.file},
                     .folder = program.folder,
                     .timeout_s = program.timeout_s,
                     .variables = program.variables});
  } catch (const UserError&) {
    return {};
  }
  std::vector<Path> libraries;
  for (const std::string& line : Split(exit.output, '\n')) {
    const size_t arrow = line.find(" => ");
    const size_t start = arrow == std::string::npos ? line.find_first_not_of('\t') : arrow + 4;
    const size_t end = line.rfind(" (0x");
    if (end == std::string::npos || end <= start || line.find('/', start) > end) continue;
    const Path named = program.folder / line.substr(start, end - start);
    // The file's own name may be a link, and is the one that the loader looks for.
    const Path library = std::filesystem::weakly_canonical(named.parent_path()) / named.filename();
    const auto holds_it = [&](const char* folder) { return IsBelow(library, folder); };
    if (std::ranges::none_of(std::array{"/lib", "/lib64", "/usr/lib", "/usr/lib64"}, holds_it))
      libraries.push_back(library);
  }
  return libraries;
}

bool IsElf(std::string_view bytes) { return bytes.starts_with("\177ELF"); }

void WeakenSearchPath([[maybe_unused]] std::string& bytes) {
#ifdef __linux__
  const auto file = RecordAt<ElfW(Ehdr)>(bytes, 0);
  for (size_t i = 0; i < file.e_phnum; ++i) {
    const auto segment = RecordAt<ElfW(Phdr)>(bytes, file.e_phoff + i * sizeof(ElfW(Phdr)));
    if (segment.p_type != PT_DYNAMIC) continue;
    for (size_t at = segment.p_offset;; at += sizeof(ElfW(Dyn))) {
      auto entry = RecordAt<ElfW(Dyn)>(bytes, at);
      if (entry.d_tag == DT_NULL) break;
      if (entry.d_tag == DT_RPATH) entry.d_tag = DT_RUNPATH;
      std::memcpy(bytes.data() + at, &entry, sizeof entry);
    }
  }
#endif
}

std::string CompilersOf(const Path& file) {
  std::set<std::string> compilers;
  std::ifstream stream(file, std::ios::binary);
  for (std::string text; std::getline(stream, text, '\0');) {
    constexpr std::string_view kClang = "clang version ";
    size_t version = std::string::npos;
    const size_t clang = text.size() < 200 ? text.find(kClang) : version;
    if (clang != std::string::npos) version = clang + kClang.size();
    // The first mark follows the bytes of another section.
    if (const size_t gcc = text.find("GCC: (");
        gcc != std::string::npos && text.find(") ", gcc) != std::string::npos)
      version = text.find(") ", gcc) + 2;
    if (version == std::string::npos) continue;
    compilers.insert(
        (clang == std::string::npos ? "gcc " : "clang ") +
        text.substr(version, text.find_first_not_of("0123456789.", version) - version));
  }
  return Join({compilers.begin(), compilers.end()}, ", ");
}

}  // namespace spikebench
