#include "tool/suite/gpu_code/sass.h"

#include <cxxabi.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>

#include "support/child.h"
#include "support/error.h"

namespace spikebench {
namespace {

constexpr size_t kBytesPerInstruction = 16;

struct SassFunction {
  std::string symbol;
  std::string name;
  std::string resources;
  Path file;
};

std::string Demangled(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return name ? name.get() : symbol;
}

// Unpacks the program's machine code into the folder. Returns the functions of each architecture,
// by its number.
std::map<int, std::vector<SassFunction>> FunctionsOf(const Path& program, const Path& folder) {
  try {
    LinesFrom({.command = {"cuobjdump", "--version"}});
  } catch (const UserError&) {
    throw CannotRunHere(
        "cuobjdump is not on PATH; the CUDA toolkit has it, and so has conda-forge");
  }
  try {
    LinesFrom({{"cuobjdump", "--extract-elf", "all", std::filesystem::absolute(program)}, folder});
  } catch (const UserError& error) {
    throw CannotRunHere(error.what());  // Another build of the suite may have no GPU code.
  }
  static const RE2 heading(R"( Function (\S+):)");
  std::map<int, std::vector<SassFunction>> functions;
  for (const Path& name : Glob(folder, "*.sm_*.cubin")) {
    const int architecture = std::stoi(name.stem().extension().string().substr(sizeof "sm_"));
    const std::vector<std::string> lines =
        LinesFrom({{"cuobjdump", "--dump-resource-usage", folder / name}});
    for (size_t i = 0; i + 1 < lines.size(); ++i) {
      std::string symbol;
      if (!RE2::PartialMatch(lines[i], heading, &symbol)) continue;
      functions[architecture].push_back({symbol, Demangled(symbol), lines[i + 1], folder / name});
    }
  }
  return functions;
}

using Listings = std::map<std::string, std::vector<std::string>>;

// An instruction's line is "/*ADDRESS*/ TEXT ; /* ENCODING */".
Listings ListingsIn(const std::vector<std::string>& lines) {
  static const RE2 heading(R"(Function : (\S+))");
  static const RE2 instruction(R"(^\s*/\*\w+\*/\s*(.*?)\s*;)");
  Listings listings;
  std::string symbol;
  for (const std::string& line : lines) {
    RE2::PartialMatch(line, heading, &symbol);
    if (std::string text; RE2::PartialMatch(line, instruction, &text))
      listings[symbol].push_back(text);
  }
  return listings;
}

bool IsBallot(const std::string& instruction) {
  return instruction.starts_with("VOTE.ANY R") || instruction.starts_with("VOTEU.ANY UR");
}

// A ballot ends the update of one neuron. The hot loop is the innermost one with the most ballots,
// and a thread with no such loop runs its whole function once.
std::vector<std::string> HotLoopOf(const std::vector<std::string>& code) {
  std::span<const std::string> hottest;
  size_t end_of_last_loop = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i].find("BRA") == std::string::npos) continue;
    const size_t target =
        std::strtoull(code[i].c_str() + code[i].rfind(' '), nullptr, 16) / kBytesPerInstruction;
    if (target >= i || target < end_of_last_loop) continue;
    const auto loop = std::span(code).subspan(target, i + 1 - target);
    const auto ballots = std::ranges::count_if(loop, IsBallot);
    if (ballots > 0) end_of_last_loop = i + 1;
    if (ballots > std::ranges::count_if(hottest, IsBallot)) hottest = loop;
  }
  if (!hottest.empty()) return {hottest.begin(), hottest.end()};
  // What follows the exit are the rare paths of division, and padding.
  const auto exit = std::ranges::find(code, "EXIT");
  return {code.begin(), exit == code.end() ? exit : exit + 1};
}

InstructionCount CountOfCode(const DeviceFunction& kernel, const SassFunction& function,
                             const std::vector<std::string>& code,
                             const std::vector<std::string>& hot_loop) {
  if (code.empty()) throw UserError("cuobjdump shows no instruction of " + function.name);
  static const RE2 spill("(^| )(STL|LDL)[. ]");
  const auto resource = [&](const std::string& key) {
    double amount = 0;
    RE2::PartialMatch(function.resources, key + ":([0-9]+)", &amount);
    return amount;
  };
  const auto spills = std::ranges::count_if(
      code, [](const std::string& line) { return RE2::PartialMatch(line, spill); });
  const auto updates =
      std::max<ptrdiff_t>(std::ranges::count_if(hot_loop, IsBallot), kernel.neurons_per_thread);
  return {.instructions = static_cast<double>(hot_loop.size()) / static_cast<double>(updates),
          .resources = {{"registers", resource("REG")},
                        {"spills", static_cast<double>(spills)},
                        {"shared_bytes",
                         resource("SHARED") + static_cast<double>(kernel.launch_shared_bytes)}}};
}

}  // namespace

Sass ReadSass(const Path& program, std::span<const KernelRecord* const> kernels) {
  const TemporaryFolder folder;
  const auto architectures = FunctionsOf(program, folder.Where());
  if (architectures.empty())
    throw CannotRunHere(Shown(program) + " has only PTX: give CMAKE_CUDA_ARCHITECTURES a real one");
  const auto& [architecture, functions] = *architectures.rbegin();
  Sass sass;
  sass.counts.context["toolchain"] = {
      fmt::format("{}, sm_{}", kernels.front()->device_function.compiler, architecture)};
  Listings listings;
  for (const KernelRecord* kernel : kernels) {
    const auto function = std::ranges::find_if(functions, [&](const SassFunction& one) {
      return one.name.find(kernel->device_function.symbol) != std::string::npos;
    });
    if (function == functions.end())
      throw CannotRunHere(fmt::format("{} has no GPU code of {}", Shown(program), kernel->name));
    // Listing all of a file's functions is quicker than listing a few by name.
    if (!listings.contains(function->symbol))
      listings = ListingsIn(LinesFrom({{"cuobjdump", "--dump-sass", function->file}}));
    const std::vector<std::string>& code = listings[function->symbol];
    const std::vector<std::string>& hot_loop = sass.hot_loops[kernel->name] = HotLoopOf(code);
    sass.counts.rows[kernel->name] =
        CountOfCode(kernel->device_function, *function, code, hot_loop);
  }
  return sass;
}

}  // namespace spikebench
