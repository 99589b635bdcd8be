#include "tool/programs/libraries.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace spikebench {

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
  // ldd prints "NAME => FILE (ADDRESS)", or just the file and its address.
  static const RE2 loaded(R"(\t*(?:\C*? => )?(\C*/\C*) \(0x\w+\))");
  std::vector<Path> libraries;
  for (const std::string& line : Split(exit.output, '\n')) {
    std::string file;
    if (!RE2::FullMatch(line, loaded, &file)) continue;
    const Path named = program.folder / file;
    // The file's own name may be a link, and is the one that the loader looks for.
    const Path library = std::filesystem::weakly_canonical(named.parent_path()) / named.filename();
    const auto holds_it = [&](const char* folder) { return IsBelow(library, folder); };
    if (std::ranges::none_of(std::array{"/lib", "/lib64", "/usr/lib", "/usr/lib64"}, holds_it))
      libraries.push_back(library);
  }
  return libraries;
}

void PreferLibrariesIn(std::vector<std::string> folders, BenchmarkProgram& program) {
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  if (inherited != nullptr && *inherited != '\0') folders.emplace_back(inherited);
  program.variables.push_back("LD_LIBRARY_PATH=" + Join(folders, ":"));
}

std::string CompilersOf(const Path& file) {
  static const RE2 clang("clang version ([0-9.]*)");
  static const RE2 gcc(R"(GCC: \(\C*?\) ([0-9.]*))");
  std::set<std::string> compilers;
  std::ifstream stream(file, std::ios::binary);
  // The first mark follows the bytes of another section.
  for (std::string text, version; std::getline(stream, text, '\0');) {
    if (text.size() < sizeof "GCC: ()") continue;  // Most of a large program, and no mark.
    if (text.size() < 200 && RE2::PartialMatch(text, clang, &version))
      compilers.insert("clang " + version);
    if (RE2::PartialMatch(text, gcc, &version)) compilers.insert("gcc " + version);
  }
  return Join({compilers.begin(), compilers.end()}, ", ");
}

}  // namespace spikebench
