#include "tool/programs/layouts.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <random>

#include "support/error.h"
#include "support/host.h"
#include "support/text.h"
#include "tool/programs/elf_file.h"
#include "tool/programs/libraries.h"
#include "tool/programs/link_record.h"
#include "tool/programs/stand_in.h"

namespace spikebench {
namespace {

constexpr double kSecondsOfASlowLink = 1;
constexpr size_t kMostLinksAtOnce = 4;
constexpr uintmax_t kMostBytesCopied = 32 << 20;

// Each pad starts on a cache line, so what follows it has the same alignment on both sides,
// whatever came before. "R" keeps it under --gc-sections.
std::string PadOf(size_t layout) {
  std::minstd_rand random(static_cast<unsigned>(1 + layout));
  std::string text = ".section .note.GNU-stack,\"\",%progbits\n";
  for (const auto& [section, flags] : {std::pair(".text", "ax"),
                                       {".text.hot", "ax"},
                                       {".text.startup", "ax"},
                                       {".text.unlikely", "ax"},
                                       {".rodata", "a"},
                                       {".data", "aw"},
                                       {".bss", "aw"}}) {
    text += fmt::format(".section {}.spikebench,\"{}R\"\n.balign 64\n.skip {}\n", section, flags,
                        16 * (layout % kAlignments) + 64 * (1 + (random() >> 8) % 15));
  }
  return text;
}

bool IsInput(const std::string& word) {
  return word.starts_with("-l") ||
         (!word.starts_with('-') && (word.ends_with(".o") || word.ends_with(".a")));
}

// With a pad before each input, an object that is aligned to 64 bytes holds none after it in place.
Launch LinkWithPads(Launch launch, const Path& pad, const Path& output) {
  std::vector<std::string> words;
  const std::vector<std::string>& command = launch.command;
  for (size_t i = 0; i < command.size(); ++i) {
    const std::string& word = command[i];
    if (word == "-o" || word == "-Map" || word == "--dependency-file") {
      ++i;
    } else if (word.starts_with("-plugin-opt=-fresolution=")) {
      words.push_back(fmt::format("-plugin-opt=-fresolution={}.res", output.string()));
    } else if (!word.starts_with("-Map=") && !word.starts_with("--dependency-file=")) {
      if (i > 0 && IsInput(word) && !command[i - 1].starts_with("--exclude-libs")) {
        // A linker may take a file that is named twice only once.
        words.push_back(fmt::format("{}.{}.o", pad.string(), i));
        std::filesystem::copy_file(pad, words.back());
      }
      words.push_back(word);
    }
  }
  words.insert(words.end(), {"--strip-debug", "-o", output});
  launch.command = std::move(words);
  return launch;
}

void RequireSuccess(const Exit& exit, const std::string& what) {
  if (!exit.failure.empty()) throw UserError(what + " " + DescribeFailure(exit, 1, ": "));
}

void RequireItRuns(const BenchmarkProgram& stand_in) {
  RequireSuccess(RunToEnd(LaunchOf(stand_in, {"list_tests=true", "out="})),
                 "in a temporary folder the program");
}

Path FileOfLayout(const LinkRecord& record, size_t layout) {
  return record.folder / fmt::format("layout-{}", layout);
}

void LinkWhatIsLacking(const LinkRecord& record, size_t layouts) {
  const TemporaryFolder pads;
  const auto at_once = static_cast<size_t>(
      WithinCpuQuota(static_cast<int>(std::min(AllowedCores().size(), kMostLinksAtOnce))));
  std::list<std::pair<Path, Child>> running;
  const auto finish_first = [&] {
    auto& [file, child] = running.front();
    RequireSuccess(child.Wait(), "the linker");
    std::filesystem::rename(Path(file).concat(".new"), file);
    running.pop_front();
  };
  for (size_t layout = 0; layout < layouts; ++layout) {
    const Path file = FileOfLayout(record, layout);
    if (std::filesystem::exists(file)) continue;
    RequireUnchangedInputs(record);
    const Path pad = pads / std::to_string(layout);
    WriteAtomically(pads / "pad.s", PadOf(layout));
    RequireSuccess(RunToEnd({{"as", pads / "pad.s", "-o", pad}}), "the assembler");
    if (running.size() == at_once) finish_first();
    running.emplace_back(file, LinkWithPads(record.launch, pad, Path(file).concat(".new")));
  }
  while (!running.empty()) finish_first();
}

}  // namespace

std::vector<BenchmarkProgram> LinkLayouts(const Build& build) {
  const std::vector<Path> files = OwnFilesOf(build.program);
  std::map<Path, LinkRecord> records;
  double seconds = 0;
  for (const Path& file : files) {
    if (file != files.front() && !IsBelow(file, std::filesystem::canonical(build.tree))) continue;
    if (const std::optional<LinkRecord> record = RecordOfLink(build.tree, file)) {
      records.emplace(file, *record);
      seconds += record->seconds;
    } else if (file == files.front()) {
      throw UserError("the build changes " + Shown(file.filename()) +
                      " after linking it, or does not let g++ or clang look for the linker");
    }
  }
  const size_t count = seconds < kSecondsOfASlowLink ? kLinkLayouts : kAlignments;
  for (const auto& [file, record] : records) LinkWhatIsLacking(record, count);
  std::vector<BenchmarkProgram> layouts;
  for (size_t layout = 0; layout < count; ++layout) {
    std::map<Path, std::string> replacements;
    for (const auto& [file, record] : records)
      replacements[file] = BytesOf(FileOfLayout(record, layout));
    layouts.push_back(StandInFor(build.program, files, std::move(replacements)));
  }
  RequireItRuns(layouts.front());
  return layouts;
}

std::vector<BenchmarkProgram> CopyLayouts(const Build& build) try {
  const std::vector<Path> files = OwnFilesOf(build.program);
  uintmax_t bytes = 0;
  for (const Path& file : files) bytes += std::filesystem::file_size(file);
  if (files.empty() || bytes > kMostBytesCopied) return {};
  std::map<Path, std::string> copies;
  for (const Path& file : files) copies[file] = BytesOf(file);
  if (!copies.at(files.front()).starts_with("\177ELF")) return {};
  std::vector<BenchmarkProgram> layouts;
  for (size_t layout = 0; layout < kLinkLayouts; ++layout)
    layouts.push_back(StandInFor(build.program, files, copies));
  RequireItRuns(layouts.front());
  return layouts;
} catch (const UserError&) {
  return {};
}

}  // namespace spikebench
