#include "tool/suite/gpu_code/stored_sass.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "tool/results/baseline_store.h"
#include "tool/results/read/decode.h"
#include "tool/suite/gpu_code/sass.h"
#include "tool/verdict/match.h"

namespace spikebench {
namespace {

constexpr std::string_view kSassSchema = "# schema\t1";
constexpr std::string_view kSassHeading = "kernel\tinstructions\tregisters\tspills\tshared_bytes";

using SassRows = std::map<std::string, SassCounts>;

Path SassFolder(const Path& baselines) { return baselines / "counts" / "cuda"; }

Path SassFile(const Path& baselines, const Sass& sass) {
  return SassFolder(baselines) / (Slug(sass.toolchain) + ".tsv");
}

SassRows LoadSass(const Path& file) {
  SassRows rows;
  if (!std::filesystem::exists(file)) return rows;
  const std::vector<std::string> lines = Split(DecodeText(ReadFile(file), Shown(file)), '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = Trim(lines[i]);
    if (line.starts_with("# schema\t") && line != kSassSchema)
      throw UserError(Shown(file) + " was written by a newer spikebench; upgrade to use it");
    if (line.empty() || line.starts_with("# ") || line == kSassHeading) continue;
    const std::vector<std::string> cells = Split(line, '\t');
    const auto number = [&](size_t cell) {
      return cells.size() == 5 ? ParseNumber(cells[cell]).value_or(-1) : -1;
    };
    const SassCounts counts{number(1), number(2), number(3), number(4)};
    if (counts.instructions > 0 &&
        std::min({counts.registers, counts.spills, counts.shared_bytes}) >= 0 &&
        rows.emplace(cells[0], counts).second)
      continue;
    throw UserError(
        fmt::format("damaged counts: {}, line {}, is no kernel's counts. Restore the file from "
                    "version control, or move it away and save anew",
                    Shown(file), i + 1));
  }
  return rows;
}

Results AsCountedRows(std::string source, const SassRows& rows) {
  Results results{std::move(source)};
  for (const auto& [name, counts] : rows)
    results.benchmarks.push_back({.name = name, .samples = {{}}, .has_only_a_count = true});
  return results;
}

// More registers or shared memory may cost nothing, so they are shown and do not fail.
void AddChangedResources(Finding& finding, const SassCounts& base, const SassCounts& now) {
  for (const auto& [name, member] : {std::pair("spills", &SassCounts::spills),
                                     {"registers", &SassCounts::registers},
                                     {"shared_bytes", &SassCounts::shared_bytes}}) {
    if (base.*member == now.*member) continue;
    finding.counter_changes.push_back(
        {.counter = name,
         .base = base.*member,
         .now = now.*member,
         .fails = member == &SassCounts::spills && now.spills > base.spills});
  }
}

Comparison CompareSass(const Path& file, const SassRows& base, const SassRows& now,
                       const Policy& policy) {
  Comparison comparison = CompareResults(
      AsCountedRows(Shown(file), base), AsCountedRows("This build's GPU code", now), policy,
      [&](const Benchmark& before, const Benchmark& after) {
        const Diagnosis counts{.base_instructions = base.at(before.name).instructions,
                               .new_instructions = now.at(after.name).instructions,
                               .unit = "an update"};
        const double ratio = now.at(after.name).instructions / base.at(before.name).instructions;
        return Estimate{.ratio = Ratio{ratio, ratio, ratio},
                        .method = Method::kCounts,
                        .usual_threshold = kCountsThreshold,
                        .diagnosis = counts};
      });
  for (Finding& finding : comparison.findings) {
    if (!finding.ratio) continue;
    AddChangedResources(finding, base.at(finding.base_name), now.at(finding.name));
    finding.diagnosis.why = {"To see its code: spikebench profile " + finding.name + " --asm"};
  }
  SortWorstFirst(comparison.findings);
  return comparison;
}

struct PickedKernels {
  Path program;
  std::vector<const KernelRecord*> kernels;
  std::function<bool(const std::string&)> picks;

  [[nodiscard]] Sass Read() const {
    if (const std::string cause = WhyCannotReadSass(); !cause.empty()) throw CannotRunHere(cause);
    return ReadSass(program, kernels);
  }

  [[nodiscard]] Comparison Compare(const Path& baselines, const Policy& policy) const {
    if (Glob(SassFolder(baselines), "*.tsv").empty()) return {};
    const Sass sass = Read();
    const Path file = SassFile(baselines, sass);
    SassRows base = LoadSass(file);
    if (base.empty()) throw CannotRunHere("there are no counts of it for " + sass.toolchain);
    std::erase_if(base, [&](const auto& row) { return !picks(row.first); });
    if (base.empty()) throw CannotRunHere("the stored counts have none of these kernels");
    return CompareSass(file, base, sass.kernels, policy);
  }

  [[nodiscard]] Path Save(const Path& baselines) const {
    Sass sass = Read();
    const Path file = SassFile(baselines, sass);
    const FolderLock lock(file.parent_path());
    SassRows kept = LoadSass(file);
    std::erase_if(kept, [&](const auto& row) { return picks(row.first); });
    sass.kernels.merge(kept);
    std::string text =
        fmt::format("{}\n# toolchain\t{}\n{}\n", kSassSchema, sass.toolchain, kSassHeading);
    for (const auto& [name, counts] : sass.kernels) {
      text += fmt::format("{}\t{:.7g}\t{}\t{}\t{}\n", name, counts.instructions, counts.registers,
                          counts.spills, counts.shared_bytes);
    }
    WriteAtomically(file, text);
    return file;
  }
};

}  // namespace

std::optional<GpuCode> GpuCodeOf(const Path& program, std::span<const KernelRecord> kernels,
                                 std::function<bool(const std::string&)> picks) {
  PickedKernels picked{program, {}, std::move(picks)};
  for (const KernelRecord& kernel : kernels) {
    if (!kernel.device_function.symbol.empty() && picked.picks(kernel.name))
      picked.kernels.push_back(&kernel);
  }
  if (picked.kernels.empty()) return std::nullopt;
  return GpuCode{picked.kernels.size(), std::bind_front(&PickedKernels::Compare, picked),
                 std::bind_front(&PickedKernels::Save, picked)};
}

}  // namespace spikebench
