// The git repository that holds the current folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/child.h"

namespace spikebench {

// Inside a git hook, these variables would point every command at the user's own index and tree.
std::vector<std::string> WithoutGitHookVariables(std::vector<std::string> command);

// Standard output without its last line end. Throws UserError with what git said. Each of the
// `variables` is NAME=VALUE.
std::string Git(const Path& folder, const std::vector<std::string>& arguments,
                const std::vector<std::string>& variables = {});

// Nothing if git fails.
std::optional<std::string> TryGit(const Path& folder, const std::vector<std::string>& arguments,
                                  const std::vector<std::string>& variables = {});

class Repository {
 public:
  // Throws UserError outside one.
  explicit Repository(const Path& folder = {});

  [[nodiscard]] const Path& Root() const { return root_; }
  [[nodiscard]] Path GitFolder() const;

  // The commit's full hash. What the clone lacks is fetched. Throws UserError.
  [[nodiscard]] std::string Resolve(const std::string& ref) const;

  // The same, but a branch is taken where its remote has it now. An earlier job on this machine may
  // have left the clone's copy behind.
  [[nodiscard]] std::string ResolveOnRemote(const std::string& ref) const;

  // Where HEAD's line left that of `commit`. Deepens a shallow clone as far as that needs.
  [[nodiscard]] std::string MergeBase(const std::string& commit) const;

  // Along first parents, oldest first, without `from`. Throws UserError if `to` is no descendant.
  [[nodiscard]] std::vector<std::string> CommitsBetween(const std::string& from,
                                                        const std::string& to) const;

  // HEAD's hash, with one of the uncommitted changes to tracked files.
  [[nodiscard]] std::string State() const;

  // "1a2b3c4 Its subject"
  [[nodiscard]] std::string Describe(const std::string& commit) const;

  // Nothing if the file lies outside the repository, or the commit lacks it.
  [[nodiscard]] std::optional<std::string> FileAt(const std::string& commit,
                                                  const Path& file) const;

 private:
  [[nodiscard]] std::optional<std::string> Find(const std::string& ref) const;
  [[nodiscard]] std::optional<std::string> FindByRemoteName(const std::string& remote,
                                                            const std::string& name) const;
  [[nodiscard]] Exit Fetch(const std::string& remote, const std::string& name) const;
  [[nodiscard]] bool IsShallow() const;
  [[nodiscard]] std::vector<std::string> Remotes() const;
  // Asks again after each deepening of a shallow clone along `tips`.
  [[nodiscard]] std::optional<std::string> AskDeeper(const std::vector<std::string>& question,
                                                     const std::vector<std::string>& tips) const;

  Path root_;
};

}  // namespace spikebench
