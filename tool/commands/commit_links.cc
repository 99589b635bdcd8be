#include "tool/commands/commit_links.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "support/error.h"
#include "tool/programs/repository.h"

namespace spikebench {
namespace {

bool HasOnlyWordsAnd(std::string_view text, std::string_view marks) {
  return std::ranges::all_of(text, [&](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           marks.find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

// The web page of a repository's address, in any of git's forms; empty if it has none. It is built
// from the host and the path alone, as the user's name and the query may hold a token.
std::string WebPageOf(std::string address) {
  if (const size_t colon = address.find(':'); address.find("://") == std::string::npos) {
    if (colon == std::string::npos || colon > address.find('/')) return "";  // A folder.
    address = "ssh://" + address.replace(colon, address[colon + 1] == '/' ? 2 : 1, "/");
  }
  const std::string scheme = address.substr(0, address.find("://"));
  const std::string rest = address.substr(scheme.size() + 3);
  const size_t slash = std::min(rest.find('/'), rest.size());
  std::string host = rest.substr(0, slash);
  host.erase(0, host.rfind('@') + 1);
  // A password with a slash in it would leave its "@" in the path.
  if (rest.find('@', slash) != std::string::npos) return "";
  std::string path = rest.substr(slash, rest.find_first_of("?#", slash) - slash);
  while (path.ends_with('/')) path.pop_back();
  if (path.ends_with(".git")) path.resize(path.size() - 4);
  if (host.empty() || path.empty() || !HasOnlyWordsAnd(host, ".-_:") ||
      !HasOnlyWordsAnd(path, "/.-_~%+"))
    return "";
  if (scheme == "http" || scheme == "https") return scheme + "://" + host + path;
  // The port is not the web server's, and a host without a dot is an alias in ssh's settings.
  host = host.substr(0, host.find(':'));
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
