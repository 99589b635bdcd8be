#include "tool/sample/tracer.h"

#include <algorithm>

#include "support/error.h"
#include "tool/programs/same_code.h"
#include "tool/programs/snapshot.h"
#include "tool/programs/stand_in.h"

namespace spikebench {
namespace {

using CodeOfFiles = std::map<Path, const MachineCode*>;

Coverage CoverageOfSeat(const RoundSeat& seat, const CodeOfFiles& code) {
  std::map<Path, const ElfFile*> watched;
  for (const auto& [file, one] : code) watched[file] = &one->Elf();
  const TemporaryFolder folder;
  return CoverageOf(LaunchFor(seat.program, seat.request, folder.Where()), watched);
}

// Code without symbols cannot be watched, so it may have run.
bool HasRunAvx512(const CodeOfFiles& code, const Coverage& coverage) {
  return std::ranges::any_of(code, [&](const auto& file) {
    const MachineCode& one = *file.second;
    return one.Elf().symbols.empty()
               ? one.HasAvx512()
               : std::ranges::any_of(coverage.functions, [&](const std::string& function) {
                   return one.HasAvx512(function);
                 });
  });
}

}  // namespace

const std::vector<Path>& Tracer::FilesOf(const Build& build) {
  const auto [entry, is_new] = files_.try_emplace(&build);
  if (is_new) {
    for (const Path& file : OwnFilesOf(build.program))
      entry->second.push_back(std::filesystem::weakly_canonical(file));
  }
  if (entry->second.empty()) throw UserError("its file is not known");
  return entry->second;
}

const MachineCode& Tracer::CodeOf(const Path& file, const Build& build) try {
  if (unreadable_.contains(file)) throw UserError(unreadable_.at(file));
  return code_.try_emplace(file, file, build.tree).first->second;
} catch (const UserError& error) {
  unreadable_.emplace(file, error.what());
  throw;
}

CodeTrace Tracer::TraceNewSide(const RoundSeat& seat, const Build& build) try {
  CodeOfFiles code;
  for (const Path& file : FilesOf(build)) {
    if (const MachineCode& one = CodeOf(file, build); one.HasAvx512()) code[file] = &one;
  }
  return {.runs_avx512 = !code.empty() && HasRunAvx512(code, CoverageOfSeat(seat, code))};
} catch (const UserError& error) {
  return {.detail = error.what(), .runs_avx512 = true};
}

CodeTrace Tracer::TraceBothSides(const Round& round, const Row& row) {
  const BothSides<const Build*> builds = {row.sides[0].build.get(), row.sides[1].build.get()};
  const BothSides<std::vector<Path>> files = {FilesOf(*builds[0]), FilesOf(*builds[1])};
  if (files[0].size() != files[1].size()) return {Sameness::kDifferent, "its libraries"};
  BothSides<CodeOfFiles> code;
  CodePairs pairs;
  for (size_t i = 0; i < files[0].size() && !row.has_identical_programs; ++i) {
    // A library of another project is often stripped.
    if (i > 0 && HaveSameBytes(files[0][i], files[1][i]) && ReadElf(files[0][i]).symbols.empty())
      continue;
    if (i > 0 && files[0][i] == files[1][i]) continue;
    pairs.emplace_back();
    for (const size_t side : {0U, 1U})
      pairs.back()[side] = code[side][files[side][i]] = &CodeOf(files[side][i], *builds[side]);
  }
  BothSides<Coverage> coverage;
  for (const size_t side : {0U, 1U}) {
    coverage[side] = CoverageOfSeat(round.seats[side], code[side]);
    std::erase_if(coverage[side].files, [&](const Path& file) {
      return std::count(files[side].begin() + 1, files[side].end(), file) > 0;
    });
  }
  const std::string difference = FirstDifference(pairs, coverage);
  return {difference.empty() ? Sameness::kSame : Sameness::kDifferent, difference,
          HasRunAvx512(code[1], coverage[1])};
}

CodeTrace Tracer::Run(const Round& round, const Row& row) try {
  return round.seats.size() == 1 ? TraceNewSide(round.seats[0], *row.sides[1].build)
                                 : TraceBothSides(round, row);
} catch (const UserError& error) {
  return {.detail = error.what()};
}

}  // namespace spikebench
