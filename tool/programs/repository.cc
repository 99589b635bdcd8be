#include "tool/programs/repository.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/terminal.h"
#include "support/text.h"

namespace spikebench {
namespace {

// A child has no terminal, so git must fail rather than ask for a password.
Exit RunGit(const Path& folder, const std::vector<std::string>& arguments,
            std::vector<std::string> variables = {}) {
  variables.insert(variables.end(), {"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "git"});
  Launch launch{.command = WithoutGitHookVariables(std::move(variables)),
                .folder = folder,
                .timeout_s = 1800};
  launch.command.insert(launch.command.end(), arguments.begin(), arguments.end());
  Exit exit = RunToEnd(launch);
  if (exit.output.ends_with('\n')) exit.output.pop_back();
  return exit;
}

std::vector<std::string> VerifyCommit(const std::string& ref) {
  return {"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"};
}

}  // namespace

std::vector<std::string> WithoutGitHookVariables(std::vector<std::string> command) {
  command.insert(command.begin(),
                 {"/usr/bin/env", "-u", "GIT_INDEX_FILE", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE"});
  return command;
}

std::string Git(const Path& folder, const std::vector<std::string>& arguments,
                const std::vector<std::string>& variables) {
  Exit exit = RunGit(folder, arguments, variables);
  if (exit.failure.empty()) return std::move(exit.output);
  auto command = arguments.begin();
  while (*command == "-c") command += 2;
  throw UserError(fmt::format("git {} {}", *command, DescribeFailure(exit, 3, ": ")));
}

std::optional<std::string> TryGit(const Path& folder, const std::vector<std::string>& arguments,
                                  const std::vector<std::string>& variables) {
  Exit exit = RunGit(folder, arguments, variables);
  return exit.failure.empty() ? std::optional(std::move(exit.output)) : std::nullopt;
}

Repository::Repository(const Path& folder) : root_(Git(folder, {"rev-parse", "--show-toplevel"})) {}

Path Repository::GitFolder() const {
  return (root_ / Git(root_, {"rev-parse", "--git-common-dir"})).lexically_normal();
}

std::optional<std::string> Repository::Find(const std::string& ref) const {
  return TryGit(root_, VerifyCommit(ref));
}

// A shallow fetch of a commit that is here already would cut off the history behind it.
std::optional<std::string> Repository::FindByRemoteName(const std::string& remote,
                                                        const std::string& name) const {
  const std::string listed = TryGit(root_, {"ls-remote", remote, "refs/heads/" + name,
                                            "refs/tags/" + name, "refs/tags/" + name + "^{}"})
                                 .value_or("");
  for (const std::string& line : Split(listed, '\n')) {
    if (auto commit = Find(line.substr(0, line.find('\t')))) return commit;
  }
  return std::nullopt;
}

Exit Repository::Fetch(const std::string& remote, const std::string& name) const {
  std::vector<std::string> fetch = {"fetch", "--quiet", "--no-tags", "--no-recurse-submodules",
                                    remote,  name};
  if (IsShallow()) fetch.insert(fetch.begin() + 1, "--depth=1");
  PrintMessage(Printable(fmt::format("Fetching {} from {}.", name, remote)));
  return RunGit(root_, fetch);
}

bool Repository::IsShallow() const {
  return Git(root_, {"rev-parse", "--is-shallow-repository"}) == "true";
}

std::vector<std::string> Repository::Remotes() const {
  std::vector<std::string> remotes = Split(Git(root_, {"remote"}), '\n');
  std::ranges::stable_partition(remotes, [](const std::string& name) { return name == "origin"; });
  return remotes;
}

std::optional<std::string> Repository::AskDeeper(const std::vector<std::string>& question,
                                                 const std::vector<std::string>& tips) const {
  std::optional<std::string> answer = TryGit(root_, question);
  for (const char* depth : {"--deepen=32", "--deepen=512", "--unshallow"}) {
    if (answer || !IsShallow() || Remotes().empty()) break;
    PrintMessage("Deepening the shallow clone.");
    // A tip that is not on the remote, such as a local commit, is deepened through its branch.
    for (const std::string& tip : tips) {
      const std::vector<std::string> fetch = {
          "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", depth, Remotes().front()};
      std::vector<std::string> fetch_tip = fetch;
      fetch_tip.push_back(tip);
      if (!TryGit(root_, fetch_tip)) TryGit(root_, fetch);
    }
    answer = TryGit(root_, question);
  }
  return answer;
}

std::string Repository::Resolve(const std::string& ref) const {
  const auto refuse_if = [&](bool wrong) {
    if (wrong) throw UserError("'" + Printable(ref) + "' does not name a commit");
  };
  const auto is_option_or_refspec = [](const std::string& word) {
    return word.starts_with('-') || word.starts_with('+') || word.find(':') != std::string::npos;
  };
  refuse_if(ref.empty() || is_option_or_refspec(ref));
  if (const auto commit = Find(ref)) return *commit;
  const size_t ancestry = std::min(ref.find_first_of("~^"), ref.size());
  const std::string name = ref.substr(0, ancestry);
  std::optional<std::string> tip = Find(name);
  std::string cause = "and it has no remote to fetch from";
  for (const std::string& remote : Remotes()) {
    const std::string there =
        name.starts_with(remote + "/") ? name.substr(remote.size() + 1) : name;
    if (!tip) tip = Find(remote + "/" + name);
    if (!tip) tip = FindByRemoteName(remote, there);
    if (tip) break;
    refuse_if(is_option_or_refspec(there));  // It has lost the remote's name.
    const Exit exit = Fetch(remote, there);
    if (exit.failure.empty()) tip = Find("FETCH_HEAD");
    cause = "and git fetch " + DescribeFailure(exit, 1, ": ");
  }
  if (tip) {
    if (const auto commit = AskDeeper(VerifyCommit(*tip + ref.substr(ancestry)), {*tip}))
      return *commit;
    cause = "whose history does not go back that far";
  }
  throw UserError(
      fmt::format("'{}' is not a commit of this repository, {}", Printable(ref), cause));
}

std::string Repository::ResolveOnRemote(const std::string& ref) const {
  const std::string name = ref.substr(0, ref.find_first_of("~^"));
  if (name.empty() || name.starts_with('-')) return Resolve(ref);
  const auto full_name = [&](const std::string& word) {
    return TryGit(root_, {"rev-parse", "--verify", "--quiet", "--symbolic-full-name", word})
        .value_or("");
  };
  const std::string own = full_name(name);
  const bool is_local = own.starts_with("refs/heads/") && own != full_name("HEAD");
  for (const std::string& remote : Remotes()) {
    const std::string prefix = is_local ? "refs/heads/" : "refs/remotes/" + remote + "/";
    const std::string copy = own.empty() ? full_name(remote + "/" + name) : own;
    if (remote.empty() || !copy.starts_with(prefix)) continue;
    const std::string branch = copy.substr(prefix.size());
    const Exit listed = RunGit(root_, {"ls-remote", remote, "refs/heads/" + branch});
    if (!listed.failure.empty()) {
      Warn(fmt::format("{} may be out of date, as git ls-remote {}", name,
                       DescribeFailure(listed, 1, ": ")));
    }
    if (listed.output.empty()) break;
    const std::string tip = listed.output.substr(0, listed.output.find('\t'));
    if (const Exit exit = Find(tip) ? Exit() : Fetch(remote, tip); !exit.failure.empty())
      throw UserError(Printable(name) + " has moved, and git fetch " +
                      DescribeFailure(exit, 1, ": "));
    // A local branch that is ahead was moved on purpose.
    if (is_local && TryGit(root_, {"merge-base", "--is-ancestor", tip, own})) break;
    return Resolve(tip + ref.substr(name.size()));
  }
  return Resolve(ref);
}

std::string Repository::MergeBase(const std::string& commit) const {
  const std::string head = Resolve("HEAD");
  if (const auto base = AskDeeper({"merge-base", head, commit}, {head, commit})) return *base;
  throw UserError("HEAD shares no history with " + Describe(commit));
}

std::vector<std::string> Repository::CommitsBetween(const std::string& from,
                                                    const std::string& to) const {
  if (from == to || !AskDeeper({"merge-base", "--is-ancestor", from, to}, {to})) {
    throw UserError(fmt::format("{} does not come before {}", Describe(from), Describe(to)));
  }
  return Split(Git(root_, {"rev-list", "--first-parent", "--reverse", from + ".." + to}), '\n');
}

std::string Repository::State() const {
  return Resolve("HEAD") + "+" +
         ShortHash(
             Git(root_, {"--no-optional-locks", "diff", "--no-ext-diff", "--binary", "HEAD"}));
}

std::string Repository::Describe(const std::string& commit) const {
  return Printable(
      Git(root_, {"show", "--no-patch", "--no-show-signature", "--format=%h %s", commit, "--"}));
}

std::optional<std::string> Repository::FileAt(const std::string& commit, const Path& file) const {
  const Path relative = std::filesystem::weakly_canonical(std::filesystem::absolute(file))
                            .lexically_relative(std::filesystem::canonical(root_));
  return TryGit(root_, {"cat-file", "blob", commit + ":" + relative.string()});
}

}  // namespace spikebench
