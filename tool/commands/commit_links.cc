#include "tool/commands/commit_links.h"

#include <re2/re2.h>

#include <cstdlib>

#include "support/error.h"
#include "tool/programs/repository.h"

namespace spikebench {
namespace {

// The web page of a repository's address, in any of git's forms; empty if it has none. It is built
// from the host and the path alone, as the user's name and the query may hold a token.
std::string WebPageOf(std::string address) {
  // HOST:PATH is git's short form for ssh.
  if (address.find("://") == std::string::npos)
    RE2::Replace(&address, "^([^/:]*):/?", R"(ssh://\1/)");
  // A password with a slash in it leaves its "@" after the host, where none is accepted.
  const RE2 form(R"((\w+)://(?:[^/]*@)?([\w.-]+)(:\d*)?)"    // The scheme, user, host and port.
                 R"((/+[\w.~%+-][\w/.~%+-]*?)(?:\.git)?/*)"  // The path.
                 R"((?:[?#][^@]*)?)");                       // The query.
  std::string scheme;
  std::string host;
  std::string port;
  std::string path;
  if (!RE2::FullMatch(address, form, &scheme, &host, &port, &path)) return "";
  if (scheme == "http" || scheme == "https") return scheme + "://" + host + port + path;
  // The port is not the web server's, and a host without a dot is an alias in ssh's settings.
  const bool is_remote =
      (scheme == "ssh" || scheme == "git") && host.find('.') != std::string::npos;
  return is_remote ? "https://" + host + path : "";
}

std::string AddressInCi(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

CommitLinks LinksBelow(const std::string& page) {
  if (page.empty()) return {};
  const std::string host = page.substr(0, page.find('/', page.find("://") + 3));
  if (host.ends_with("//bitbucket.org")) return {page + "/commits/", ""};
  const bool is_gitlab =
      host.find("gitlab") != std::string::npos || page == WebPageOf(AddressInCi("CI_PROJECT_URL"));
  const std::string start = page + (is_gitlab ? "/-" : "");
  return {start + "/commit/", start + "/compare/"};
}

}  // namespace

CommitLinks FindCommitLinks(const std::string& named, const Path& history) {
  std::string page = WebPageOf(named);
  // The message leaves the address out, as it may hold a token.
  if (page.empty() && !named.empty()) {
    throw UserError(
        "--repository must be a repository's address, such as https://github.com/OWNER/NAME");
  }
  if (page.empty())
    page = WebPageOf(AddressInCi("GITHUB_SERVER_URL") + "/" + AddressInCi("GITHUB_REPOSITORY"));
  if (page.empty()) page = WebPageOf(AddressInCi("CI_PROJECT_URL"));
  for (const Path& folder : {Path(), history}) {
    if (page.empty())
      page = WebPageOf(TryGit(folder, {"remote", "get-url", "origin"}).value_or(""));
  }
  return LinksBelow(page);
}

}  // namespace spikebench
