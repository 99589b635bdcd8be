#include "tool/programs/stand_in.h"

#include <fstream>
#include <set>

#include "support/error.h"
#include "support/text.h"
#include "tool/programs/elf_file.h"
#include "tool/programs/libraries.h"

namespace spikebench {

std::vector<Path> OwnFilesOf(const BenchmarkProgram& program) {
  if (!program.file.has_parent_path() || !std::filesystem::exists(program.file)) return {};
  std::vector<Path> files = OwnLibrariesOf(program);
  files.insert(files.begin(),
               std::filesystem::canonical(program.file.parent_path()) / program.file.filename());
  return files;
}

BenchmarkProgram StandInFor(BenchmarkProgram program, const std::vector<Path>& files,
                            std::map<Path, std::string> replacements) {
  namespace fs = std::filesystem;
  program.home = std::make_shared<const TemporaryFolder>();
  const auto place_of = [&](const Path& file) { return *program.home / file.relative_path(); };
  if (!replacements.contains(files.front())) replacements[files.front()] = BytesOf(files.front());
  std::set<Path> folders;
  for (auto& [file, bytes] : replacements) {
    WeakenSearchPath(bytes);
    fs::create_directories(place_of(file).parent_path());
    std::ofstream(place_of(file), std::ios::binary) << bytes;
    program.home->RequireRoom();
    fs::permissions(place_of(file), fs::perms::owner_all);
    // A program may look for its data from its own place, as in ../../data.
    for (Path folder = file; folder.has_relative_path();)
      folders.insert(folder = folder.parent_path());
  }
  std::error_code is_there;
  for (const Path& folder : folders) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, is_there))
      fs::create_symlink(entry, place_of(entry), is_there);
  }
  program.file = place_of(files.front());
  if (files.size() == 1) return program;
  std::vector<std::string> search;
  for (size_t i = 1; i < files.size(); ++i) {
    const Path folder = files[i].parent_path();
    AddOnce(search, folders.contains(folder) ? place_of(folder) : folder);
  }
  PreferLibrariesIn(search, program);
  for (const Path& library : OwnLibrariesOf(program)) {
    if (replacements.contains(library))
      throw UserError("it loads " + Shown(library.filename()) + " by its whole path");
  }
  return program;
}

}  // namespace spikebench
