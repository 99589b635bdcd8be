#include "tool/programs/link_record.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "support/error.h"
#include "support/text.h"
#include "tool/programs/elf_file.h"
#include "tool/programs/libraries.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

constexpr std::array kLinkers = {"ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"};
constexpr const char* kLinksVariable = "SPIKEBENCH_LINKS";
constexpr const char* kMissedLinker = "missed";

// What a linker and its plug-ins read. The rest of a build's environment may hold secrets.
constexpr std::array kVariablesOfALink = {
    "PATH",        "COMPILER_PATH", "GCC_EXEC_PREFIX",     "LIBRARY_PATH",       "LD_LIBRARY_PATH",
    "LD_RUN_PATH", "COLLECT_GCC",   "COLLECT_GCC_OPTIONS", "COLLECT_LTO_WRAPPER"};

Path LinksOf(const Path& tree) { return Path(tree).concat(".links"); }

std::string Inherited(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string RecordNameOf(const Path& file) {
  const std::string bytes = BytesOf(file);
  return fmt::format("{}-{}", ShortHash(bytes), bytes.size());
}

// g++ names its own folders in COMPILER_PATH, and clang also looks beside itself.
Path RealLinker(const Path& name) {
  std::error_code error;
  const Path caller = fs::read_symlink(fmt::format("/proc/{}/exe", getppid()), error);
  for (const Path folder : Split(
           Join({Inherited("COMPILER_PATH"), caller.parent_path(), Inherited("PATH")}, ":"), ':')) {
    if (!folder.empty() && access((folder / name).c_str(), X_OK) == 0 &&
        !fs::equivalent(folder / name, "/proc/self/exe", error))
      return fs::absolute(folder / name);
  }
  return {};
}

// xargs takes quotes and backslashes as a linker does in a response file.
std::vector<std::string> WithResponseFilesRead(const std::vector<std::string>& command) {
  std::vector<std::string> words;
  for (const std::string& word : command) {
    if (!word.starts_with('@') || !fs::exists(word.substr(1))) {
      words.push_back(word);
      continue;
    }
    for (const std::string& line :
         LinesFrom({{"xargs", "-a", word.substr(1), "printf", "%s\\n"}})) {
      if (!line.empty()) words.push_back(line);
    }
  }
  return words;
}

// The objects, and each place where it may find an archive.
std::vector<Path> InputsOf(const std::vector<std::string>& words) {
  std::vector<Path> inputs;
  std::vector<Path> folders;
  std::vector<std::string> archives;
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word.ends_with(".a") || word.ends_with(".o")) inputs.emplace_back(word);
    if (word.starts_with("-L") || words[i - 1] == "-L")
      folders.emplace_back(word.substr(word.starts_with("-L") ? 2 : 0));
    if (word.starts_with("-l"))
      archives.push_back(word.starts_with("-l:") ? word.substr(3) : "lib" + word.substr(2) + ".a");
  }
  for (const Path& folder : folders) {
    for (const std::string& archive : archives) inputs.push_back(folder / archive);
  }
  return inputs;
}

void Record(std::vector<std::string> command, const Path& links, double seconds) {
  const auto flag = std::ranges::find(command, "-o");
  const Path output = fs::absolute(command.end() - flag < 2 ? "a.out" : flag[1]);
  if (!fs::is_regular_file(output) || std::ranges::count(command, "-r") > 0) return;
  const Path folder = links / RecordNameOf(output);
  fs::create_directories(folder);
  const Path tree = fs::weakly_canonical(Path(links).replace_extension());
  std::vector<std::string> outside;
  for (const Path& input : InputsOf(command)) {
    std::error_code is_absent;
    const Path file = fs::canonical(input, is_absent);
    if (is_absent || IsBelow(file, tree) || IsOfTheSystem(file)) continue;
    outside.push_back(
        fmt::format("{} {}", fs::last_write_time(file).time_since_epoch().count(), file.string()));
  }
  WriteAtomically(folder / "outside", Join(outside, {"\0", 1}));
  for (size_t i = 1; i < command.size(); ++i) {
    if (!command[i].ends_with(".o") || !fs::is_regular_file(command[i])) continue;
    const Path copy = folder / fmt::format("{}.o", i);
    std::error_code is_elsewhere;
    fs::remove(copy);
    fs::create_hard_link(fs::canonical(command[i]), copy, is_elsewhere);
    if (is_elsewhere) fs::copy_file(command[i], copy);
    command[i] = copy;
  }
  std::vector<std::string> variables;
  for (const char* name : kVariablesOfALink) {
    if (std::getenv(name) != nullptr) variables.push_back(name + ("=" + Inherited(name)));
  }
  static const RE2 definition(R"('-D' '(?:[^']|'\\'')*' ?)", RE2::Latin1);  // It may be a secret.
  for (std::string& variable : variables) RE2::GlobalReplace(&variable, definition, "");
  WriteAtomically(folder / "variables", Join(variables, {"\0", 1}));
  command.insert(command.begin(), {output, fs::current_path(), std::to_string(seconds)});
  WriteAtomically(folder / "link", Join(command, {"\0", 1}));
}

}  // namespace

std::vector<std::string> VariablesThatRecordLinks(const Path& tree, const Path& linkers) {
  std::error_code error;
  const Path self = fs::read_symlink("/proc/self/exe", error);
  fs::remove(LinksOf(tree) / kMissedLinker);
  fs::remove_all(linkers);
  if (!fs::exists(self, error)) return {};
  fs::create_directories(linkers);
  for (const char* name : kLinkers) fs::create_symlink(self, linkers / name, error);
  const std::string others = Inherited("COMPILER_PATH");
  return {fmt::format("COMPILER_PATH={}{}{}", linkers.string(), others.empty() ? "" : ":", others),
          fmt::format("{}={}", kLinksVariable, LinksOf(tree).string())};
}

bool HasMissedALinker(const Path& tree) { return fs::exists(LinksOf(tree) / kMissedLinker); }

void ForgetOldLinks(const Path& tree, const std::vector<Path>& used) {
  std::set<Path> kept;
  for (const Path& file : used) kept.insert(RecordNameOf(file));
  for (const Path& name : Glob(LinksOf(tree), "*-*")) {
    const Path record = LinksOf(tree) / name / "link";
    std::error_code is_gone;
    const bool is_current =
        fs::exists(record) && fs::last_write_time(Split(ReadFile(record), '\0')[0], is_gone) <=
                                  fs::last_write_time(record);
    if (!kept.contains(name) && (!is_current || is_gone)) fs::remove_all(record.parent_path());
  }
}

std::optional<LinkRecord> RecordOfLink(const Path& tree, const Path& file) {
  const Path folder = LinksOf(tree) / RecordNameOf(file);
  if (!fs::exists(folder / "link")) return std::nullopt;
  const std::vector<std::string> words = Split(ReadFile(folder / "link"), '\0');
  if (words.size() < 4) return std::nullopt;
  return LinkRecord{folder,
                    {.command = {words.begin() + 3, words.end()},
                     .folder = words[1],
                     .variables = Split(ReadFile(folder / "variables"), '\0')},
                    ParseNumber(words[2]).value_or(0)};
}

void RequireUnchangedInputs(const LinkRecord& record) {
  const fs::file_time_type linked = fs::last_write_time(record.folder / "link");
  for (const Path& input : InputsOf(record.launch.command)) {
    std::error_code is_absent;
    if (fs::last_write_time(record.launch.folder / input, is_absent) > linked)
      throw UserError("the build changes " + Shown(input.filename()) + " after linking with it");
  }
}

std::vector<std::string> InputsFromOutside(const LinkRecord& record) {
  if (!fs::exists(record.folder / "outside")) return {};
  std::vector<std::string> inputs = Split(ReadFile(record.folder / "outside"), '\0');
  std::erase(inputs, "");
  return inputs;
}

std::optional<int> RunAsLinker(const std::vector<std::string>& command) {
  const Path name = Path(command.at(0)).filename();
  if (std::ranges::count(kLinkers, name.string()) == 0) return std::nullopt;
  const Path links = Inherited(kLinksVariable);
  Launch launch{.command = command, .leads_a_group = false};
  launch.command[0] = RealLinker(name);
  if (launch.command[0].empty()) {
    if (!links.empty()) WriteAtomically(links / kMissedLinker, "");
    throw UserError("cannot find " + name.string());
  }
  const SteadyClock::time_point start = SteadyClock::now();
  int status = 0;
  waitpid(Spawn(launch, {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}), &status, 0);
  if (status != 0) return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
  try {
    if (!links.empty()) Record(WithResponseFilesRead(launch.command), links, SecondsSince(start));
  } catch (const std::exception& error) {
    fmt::print(stderr, "spikebench cannot link this again: {}\n", error.what());
  }
  return 0;
}

}  // namespace spikebench
