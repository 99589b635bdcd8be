#include "tool/programs/same_code.h"

#include <algorithm>

#include "support/error.h"
#include "support/pattern.h"
#include "tool/programs/snapshot.h"

namespace spikebench {
namespace {

// The compiler's own code marks the ends of tables, which have any neighbour.
constexpr std::array kCompilersFunctions = {"register_tm_clones", "deregister_tm_clones",
                                            "frame_dummy", "__do_global_dtors_aux"};

// Some functions, and all the data that they refer to.
struct Reach {
  std::set<std::string> items;
  std::string difference;
  bool sets_rounding = false;
  bool has_thread_local_data = false;
};

Reach ReachOf(const CodePairs& files, const BothSides<Coverage>& coverage,
              std::set<std::string> Coverage::* functions) {
  std::set<std::string> open;
  for (const Coverage& side : coverage) {
    for (const std::string& function : side.*functions) {
      if (std::ranges::count(kCompilersFunctions, function) == 0) open.insert("code " + function);
    }
  }
  Reach reach;
  for (const auto& [base, now] : files) {
    if (base->DescribeThreadLocalData(open) != now->DescribeThreadLocalData(open))
      reach.difference = "thread-local data";
  }
  const bool has_threads = coverage[0].has_threads || coverage[1].has_threads;
  static const Pattern thread_local_data("fs:0x(0$|0\n|ff)|__tls_get_addr|fs:\\[");
  while (!open.empty()) {
    const std::string item = open.extract(open.begin()).value();
    if (!reach.items.insert(item).second) continue;
    for (const auto& [base, now] : files) {
      const std::string before = base->Describe(item, has_threads, open);
      const std::string after = now->Describe(item, has_threads, open);
      if (before != after && reach.difference.empty()) reach.difference = item;
      if (!item.starts_with("code ")) continue;
      reach.sets_rounding |= (before + after).find("ldmxcsr") != std::string::npos;
      reach.has_thread_local_data |= thread_local_data.Finds(before + after);
    }
  }
  return reach;
}

// Static constructors reach a benchmark through a variable that both use, through the object of a
// fixture or a lambda, or through the state of a system library.
bool MayStartUpMatter(const CodePairs& files, const Reach& start_up, const Reach& run) {
  static const Pattern runs_an_object("^code _Z.*(3RunE.*5State|5State.*3RunE|LambdaBenchmark)");
  static const Pattern librarys_variable(
      "^data (__dso_handle|__libc_single_threaded|_Z(GV)?[ZN]+9benchmark)");
  static const Pattern keeps_no_state(
      "^data (_Z[nd][wal]|_ZT|_ZN?K?(St|Ss|Sa|9benchmark)|__cxa_|_Unwind_|_ITM_|__gmon_start__|"
      "__assert_fail|abort$|__stack_chk_fail|__libc_start_main|_?_?(mem|str)|[cm]alloc$|realloc$|"
      "free$|getenv$|toupper$)");
  static const Pattern keeps_state("6locale6global|15sync_with_stdio|[0-9]set_");
  const auto is_defined = [&](const std::string& item, bool as_variable) {
    return std::ranges::any_of(files, [&](const BothSides<const MachineCode*>& sides) {
      return std::ranges::any_of(sides, [&](const MachineCode* code) {
        const ElfSymbol* symbol = code->SymbolOf(item);
        return symbol != nullptr && (!as_variable || code->IsVariable(*symbol));
      });
    });
  };
  const auto has_an_object = [&](const std::string& item) {
    return runs_an_object.Finds(item) && item.find("17FunctionBenchmark") == std::string::npos;
  };
  const auto leaves_something = [&](const std::string& item) {
    if (!is_defined(item, false)) return !keeps_no_state.Finds(item) || keeps_state.Finds(item);
    return run.items.contains(item) && is_defined(item, true) && !librarys_variable.Finds(item);
  };
  return start_up.sets_rounding || (start_up.has_thread_local_data && run.has_thread_local_data) ||
         std::ranges::any_of(run.items, has_an_object) ||
         std::ranges::any_of(start_up.items, leaves_something);
}

}  // namespace

std::string FirstDifference(const CodePairs& files, const BothSides<Coverage>& coverage) {
  const auto& [base, now] = coverage;
  const auto [left, right] = std::ranges::mismatch(
      base.files, now.files,
      [](const Path& a, const Path& b) { return a == b || HaveSameBytes(a, b); });
  if (left != base.files.end() || right != now.files.end())
    return "file " + (right == now.files.end() ? left : right)->filename().string();
  for (const auto& [before, after] : files) {
    if (before->Elf().symbols.empty() || after->Elf().symbols.empty())
      throw UserError("it has no symbols");
  }
  const Reach run = ReachOf(files, coverage, &Coverage::functions);
  if (!run.difference.empty()) return run.difference;
  // A registration or a resolver may have chosen another function. Only the library's own choice
  // of functions follows the times that it sees.
  static const Pattern of_the_library("^_ZNK?9benchmark");
  for (const size_t side : {0U, 1U}) {
    for (const std::string& function : coverage[side].functions) {
      if (!coverage[1 - side].functions.contains(function) && !of_the_library.Finds(function))
        return "code " + function;
    }
  }
  const Reach start_up = ReachOf(files, coverage, &Coverage::start_up);
  const bool matters =
      base.has_threads || now.has_threads || MayStartUpMatter(files, start_up, run);
  if (!matters) return "";
  // The same start-up code may also be run by one side alone.
  return start_up.difference.empty() && base.start_up != now.start_up ? "its start-up"
                                                                      : start_up.difference;
}

}  // namespace spikebench
