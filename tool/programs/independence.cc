#include "tool/programs/independence.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "tool/programs/libraries.h"
#include "tool/programs/link_record.h"
#include "tool/programs/sources.h"
#include "tool/programs/stand_in.h"

namespace spikebench {
namespace {

// What both sides are expected to share is left out.
std::vector<Path> LibrariesUnderTest(BenchmarkProgram program, const Path& file) {
  program.file = file;
  std::vector<Path> libraries = OwnLibrariesOf(program);
  std::erase_if(libraries, [](const Path& library) { return IsBelow(library, "/usr/local"); });
  return libraries;
}

// Where the two paths part: old and new, for old/bin/bench and new/bin/bench.
BothSides<Path> RootsOf(const BothSides<Path>& files) {
  BothSides<Path> roots = {files[0].parent_path(), files[1].parent_path()};
  while (roots[0] != roots[1] && roots[0].filename() == roots[1].filename())
    roots = {roots[0].parent_path(), roots[1].parent_path()};
  if (roots[0] == roots[1]) return roots;
  for (Path& root : roots) {
    if (root.filename() == "bin" && root.parent_path() != root.root_path())
      root = root.parent_path();
  }
  return roots;
}

// Returns the libraries that it then loads.
std::vector<Path> KeepToOwnLibraries(BenchmarkProgram& program, const Path& file,
                                     const Path& own_root, const Path& other_root) {
  // Where one root holds the other, the inner one owns the library.
  const auto is_foreign = [&](const Path& library) {
    return IsBelow(library, other_root) &&
           !(IsBelow(library, own_root) && IsBelow(own_root, other_root));
  };
  std::vector<Path> libraries = LibrariesUnderTest(program, file);
  std::vector<std::string> folders;
  for (const Path& library : libraries) {
    if (!is_foreign(library)) continue;
    folders.push_back((own_root / library.lexically_relative(other_root)).parent_path());
    folders.push_back(file.parent_path());
  }
  if (folders.empty()) return libraries;
  PreferLibrariesIn(folders, program);
  libraries = LibrariesUnderTest(program, file);
  if (const auto foreign = std::ranges::find_if(libraries, is_foreign);
      foreign != libraries.end()) {
    throw UserError(
        fmt::format("{} would load the other side's {}, so both sides would run the same code. Put "
                    "its own copy beside it and link it with a RUNPATH, not an RPATH, or let "
                    "`spikebench gate --against REF` build both",
                    Shown(program.file), Shown(*foreign)));
  }
  return libraries;
}

// A linker leaves its output in the page cache in other pieces than a copy does. That alone has
// made one of two identical programs 4% slower in every round.
void ReadAnewFromDisk([[maybe_unused]] const Path& file) {
#ifdef __linux__
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (opened.number < 0 || fdatasync(opened.number) != 0) return;
  posix_fadvise(opened.number, 0, 0, POSIX_FADV_DONTNEED);
  std::array<char, 65536> piece{};
  while (read(opened.number, piece.data(), piece.size()) > 0) continue;
#endif
}

// Its files, and what they were linked from outside its tree, in the form of InputsFromOutside().
std::set<std::string> PartsOfBuild(const Build& build) {
  std::set<std::string> parts;
  for (const Path& file : OwnFilesOf(build.program)) {
    parts.insert("0 " + std::filesystem::weakly_canonical(file).string());
    if (const auto record = RecordOfLink(build.tree, file))
      std::ranges::copy(InputsFromOutside(*record), std::inserter(parts, parts.end()));
  }
  return parts;
}

}  // namespace

std::string DescribeSharedProduct(const Build& base, const Build& now) {
  if (base.tree.empty() || now.tree.empty()) return "";
  std::vector<std::string> shared;
  std::ranges::set_intersection(PartsOfBuild(base), PartsOfBuild(now), std::back_inserter(shared));
  const FileSet sources = shared.empty() ? FileSet() : SourcesBelow(now.tree);
  for (const std::string& part : shared) {
    const Path file = part.substr(part.find(' ') + 1);
    for (const std::string& source : SourcesOf(file, now.tree, sources).surely) {
      if (HaveSameBytes(base.tree / source, now.tree / source)) continue;
      return fmt::format(
          "both sides were built from the same {}, although {} differs, so give each tree its own "
          "build folder",
          Shown(file), Printable(source));
    }
  }
  return "";
}

std::vector<std::string> SeparateSides(BenchmarkProgram& base, BenchmarkProgram& now) {
  const BothSides<BenchmarkProgram*> programs = {&base, &now};
  BothSides<Path> files;
  for (const size_t side : {0U, 1U}) {
    std::error_code missing;
    files[side] = std::filesystem::canonical(programs[side]->file, missing);
    if (missing) return {};  // It is on PATH, or starting it will give the cause.
  }
  const BothSides<Path> roots = RootsOf(files);
  BothSides<std::vector<Path>> libraries;
  for (const size_t side : {0U, 1U}) {
    libraries[side] =
        KeepToOwnLibraries(*programs[side], files[side], roots[side], roots[1 - side]);
    ReadAnewFromDisk(files[side]);
    std::ranges::for_each(libraries[side], ReadAnewFromDisk);
  }
  if (HaveSameBytes(files[0], files[1]) &&
      std::ranges::equal(libraries[0], libraries[1], HaveSameBytes)) {
    return {kIdenticalSides};
  }
  std::vector<std::string> shared;
  for (const Path& library : libraries[0]) {
    if (std::ranges::count(libraries[1], library) > 0) shared.push_back(library);
  }
  if (shared.empty()) return {};
  return {"both sides load the same " + Join(shared, ", ") + ", so a change there is not measured"};
}

}  // namespace spikebench
