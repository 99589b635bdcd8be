#include "tool/programs/program_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "support/error.h"
#include "support/text.h"
#include "tool/programs/elf_file.h"
#include "tool/programs/libraries.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostCopiesOfAProgram = 8;
constexpr uintmax_t kMostCacheBytes = uintmax_t{2} << 30;

// A line for each file, with its checksum and its path. The program is the first. This is written
// last, and is touched whenever the copy is used.
constexpr const char* kManifest = "manifest";

Path ProgramCacheFolder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache == '/') return Path(cache) / "spikebench/programs";
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home != '/')
    throw UserError("neither XDG_CACHE_HOME nor HOME names a folder");
  return Path(home) / ".cache/spikebench/programs";
}

std::string ManifestLine(const std::string& bytes, const Path& file) {
  return fmt::format("{}-{} {}\n", ShortHash(bytes), bytes.size(), file.string());
}

BenchmarkProgram RunningFrom(const Path& entry, const Path& file, BenchmarkProgram program) {
  program.file = entry / file;
  if (fs::exists(entry / "lib")) PreferLibrariesIn({entry / "lib"}, program);
  return program;
}

// The copy would otherwise run today's code, and could never show a change in it.
void RequireOwnLibraries(const Path& entry, const BenchmarkProgram& copy) {
  for (const Path& library : OwnLibrariesOf(copy)) {
    if (!IsBelow(library, fs::canonical(entry)))
      throw UserError("its copy would still load " + Shown(library));
  }
}

// The copies that were used longest ago go first. The newest always stays.
void ForgetOldCopies(const Path& folder) {
  std::multimap<fs::file_time_type, Path, std::greater<>> entries;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory())
      entries.emplace(fs::last_write_time(entry.path() / kManifest, missing), entry);
  }
  std::map<std::string, size_t> copies;
  uintmax_t bytes = 0;
  for (const auto& [used, entry] : entries) {
    const bool is_newest = copies.empty();
    const std::string id = entry.filename();
    uintmax_t size = 0;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(entry))
      size += file.is_regular_file() ? file.file_size() : 0;
    if (++copies[id.substr(0, id.rfind('-'))] > kMostCopiesOfAProgram ||
        (!is_newest && bytes + size > kMostCacheBytes)) {
      fs::remove_all(entry);
    } else {
      bytes += size;
    }
  }
}

}  // namespace

std::string FingerprintOf(const BenchmarkProgram& program) {
  std::string hashes = Join(program.arguments, " ");
  if (!fs::exists(program.file)) return ShortHash(program.file.string() + hashes);
  for (const Path& library : OwnLibrariesOf(program)) hashes += ShortHash(BytesOf(library));
  return ShortHash(ShortHash(BytesOf(program.file)) + hashes);
}

std::string KeepProgram(const BenchmarkProgram& program, const std::vector<Path>& companions) try {
  std::vector<std::pair<Path, std::string>> files;
  std::string manifest;
  const auto add = [&](const Path& folder, const Path& file) {
    const Path place = folder / file.filename();
    if (std::ranges::count(files, place, &decltype(files)::value_type::first) > 0) return;
    std::string bytes = BytesOf(file);
    if (!bytes.starts_with("\177ELF"))
      throw UserError(
          Shown(file) +
          " is not a compiled Linux program, and a copy of a script would start today's code");
    WeakenSearchPath(bytes);
    manifest += ManifestLine(bytes, place);
    files.emplace_back(place, std::move(bytes));
  };
  std::vector<Path> programs = {program.file};
  programs.insert(programs.end(), companions.begin(), companions.end());
  for (BenchmarkProgram each = program; const Path& file : programs) {
    add("bin", each.file = file);
    for (const Path& library : OwnLibrariesOf(each)) add("lib", library);
  }
  // Two projects may both call their program "bench".
  std::string id = fmt::format("{}-{}-{}", Slug(program.file.filename().string()),
                               ShortHash(fs::absolute(program.file).string()), ShortHash(manifest));
  const Path entry = ProgramCacheFolder() / id;
  const FolderLock lock(entry.parent_path());
  try {
    for (const auto& [place, bytes] : files) {
      WriteAtomically(entry / place, bytes);
      fs::permissions(entry / place, fs::perms::owner_all);
    }
    RequireOwnLibraries(entry, RunningFrom(entry, files.front().first, program));
    WriteAtomically(entry / kManifest, manifest);
  } catch (const UserError&) {
    std::error_code ignored;
    if (!fs::exists(entry / kManifest, ignored)) fs::remove_all(entry, ignored);
    throw;
  }
  ForgetOldCopies(entry.parent_path());
  return id;
} catch (const fs::filesystem_error& error) {
  throw UserError(fmt::format("{}: {}", Shown(error.path1()), error.code().message()));
}

BenchmarkProgram KeptProgram(const std::string& id, BenchmarkProgram like) {
  const Path entry = ProgramCacheFolder() / Slug(id);
  std::error_code error;
  if (!fs::exists(entry / kManifest, error))
    throw UserError("it is not in " + Shown(entry.parent_path()));
  const std::string manifest = ReadFile(entry / kManifest);
  std::vector<Path> files;
  std::string found;
  for (const std::string& line : Split(manifest, '\n')) {
    if (line.empty()) continue;
    files.emplace_back(line.substr(line.find(' ') + 1));
    if (fs::is_regular_file(entry / files.back(), error))
      found += ManifestLine(BytesOf(entry / files.back()), files.back());
  }
  if (found != manifest || !id.ends_with(ShortHash(found)))
    throw UserError("its copy in " + Shown(entry) + " is damaged");
  fs::last_write_time(entry / kManifest, fs::file_time_type::clock::now(), error);
  return RunningFrom(entry, files.front(), std::move(like));
}

}  // namespace spikebench
