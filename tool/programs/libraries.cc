#include "tool/programs/libraries.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace spikebench {
namespace {

// The value that a child would get.
std::string TakeVariable(std::vector<std::string>& variables, const std::string& name) {
  const char* inherited = std::getenv(name.c_str());
  std::string value = inherited == nullptr ? "" : inherited;
  std::erase_if(variables, [&](const std::string& variable) {
    const bool is_it = variable.starts_with(name + "=");
    if (is_it) value = variable.substr(name.size() + 1);
    return is_it;
  });
  return value;
}

}  // namespace

bool IsBelow(const Path& file, const Path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

bool IsOfTheSystem(const Path& file) {
  constexpr std::array kFolders = {"/bin",     "/dev",     "/etc",       "/lib",
                                   "/lib64",   "/proc",    "/sbin",      "/sys",
                                   "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share"};
  // A build may lie in memory.
  return !IsBelow(file, "/dev/shm") &&
         std::ranges::any_of(kFolders, [&](const char* folder) { return IsBelow(file, folder); });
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
    if (!IsOfTheSystem(library)) libraries.push_back(library);
  }
  return libraries;
}

void AppendToList(std::vector<std::string>& variables, const std::string& name,
                  const std::string& item) {
  const std::string list = TakeVariable(variables, name);
  variables.push_back(name + "=" + list + (list.empty() ? "" : ":") + item);
}

void PreferLibrariesIn(std::vector<std::string> folders, BenchmarkProgram& program) {
  AddOnce(folders, TakeVariable(program.variables, "LD_LIBRARY_PATH"));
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
