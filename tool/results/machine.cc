#include "tool/results/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "support/files.h"
#include "support/text.h"

namespace spikebench {
namespace {

constexpr std::string_view kDevicePrefix = "device_";

std::string ListDifferences(const Context& base, const Context& now,
                            const std::vector<std::string>& keys) {
  std::vector<std::string> differences;
  for (const std::string& key : keys) {
    const std::string before = WithoutHome(TextOf(base, key));
    const std::string after = WithoutHome(TextOf(now, key));
    if (before.empty() || after.empty() || before == after) continue;
    const bool unshown = key == "caches" || key == "host_name";
    differences.push_back(unshown ? key : fmt::format("{} {} -> {}", key, before, after));
  }
  return Join(differences, "; ");
}

int LibraryVersion(const Context& context) {
  const std::string text = TextOf(context, "library_version");
  // The library has written its version since 1.8.4, and the number of CPUs from the start.
  if (text.empty()) return context.contains("num_cpus") ? 10803 : 0;
  std::vector<std::string> parts = Split(text.substr(text[0] == 'v' ? 1 : 0), '.');
  parts.resize(3);
  long version = 0;
  for (const std::string& part : parts)
    version = 100 * version + std::clamp(std::strtol(part.c_str(), nullptr, 10), 0L, 99L);
  // A build from sources without tags calls itself 0.0.0.
  return version < 10000 ? 0 : static_cast<int>(version);
}

// A baseline has the suite's counters once for each benchmark.
void ShareCounters(Benchmark& benchmark) {
  const auto full = std::ranges::find_if(benchmark.samples,
                                         [](const Sample& one) { return !one.counters.empty(); });
  if (full == benchmark.samples.end()) return;
  for (Sample& sample : benchmark.samples) {
    if (sample.counters.empty()) sample.counters = full->counters;
  }
}

}  // namespace

std::string DescribeMachine(const Context& context) {
  const std::string model = TextOf(context, "cpu_model");
  const std::string sets = TextOf(context, "instruction_sets");
  const std::string cores = TextOf(context, "usable_cores");
  if (model.empty() || sets.empty() || cores.empty()) return "";
  return Printable(
      fmt::format("{}, {}, {} {}", model, sets, cores, cores == "1" ? "core" : "cores"));
}

// Other programs do not name the CPU, and a CI runner's host name changes with every run. The core
// count and the caches tell most machines apart.
std::string FolderName(const Context& context) {
  if (DescribeMachine(context).empty()) {
    return Slug(fmt::format("cpus-{}-{}", TextOf(context, "num_cpus"),
                            ShortHash(TextOf(context, "caches"))));
  }
  return Slug(fmt::format("{} {} {}c", TextOf(context, "cpu_model"),
                          Split(TextOf(context, "instruction_sets"), ',').front(),
                          TextOf(context, "usable_cores")));
}

std::string MachineName(const Context& context) {
  std::string name = FolderName(context);
  for (const auto& [backend, model] : DevicesOf(context)) name += " " + model;
  return Slug(name);
}

std::string WithoutHome(std::string text) {
  const char* variable = std::getenv("HOME");
  const std::string own = (Path(variable == nullptr ? "/" : variable) / "").string();
  // The file may come from another user's machine.
  for (const std::string& start : {own, std::string("/home/"), std::string("/Users/")}) {
    for (size_t at = 0; start != "/" && (at = text.find(start, at)) != std::string::npos; ++at) {
      // It may be the middle of another path or of a benchmark's name, but -I/home/x is not.
      const size_t word = at == 0 ? 0 : text.find_last_of(" \"'=/", at - 1) + 1;
      if (at > 0 && std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0 &&
          text[word] != '-')
        continue;
      const size_t end = at + start.size();
      text.replace(at, (start == own ? end - 1 : text.find_first_of("/ :\"\\", end)) - at, "~");
    }
  }
  return text;
}

Results WithoutPrivateNames(Results results) {
  const std::string host = TextOf(results.context, "host_name");
  std::erase_if(results.context, [&](const auto& member) {
    return member.first == "executable" ||
           (Slug(member.first).find("host") != std::string::npos && member.second.text == host);
  });
  for (auto& [key, value] : results.context) value.text = WithoutHome(value.text);
  for (Benchmark& benchmark : results.benchmarks) {
    benchmark.label = WithoutHome(benchmark.label);
    benchmark.message = WithoutHome(benchmark.message);
  }
  return results;
}

std::map<std::string, std::string> DevicesOf(const Context& context) {
  std::map<std::string, std::string> devices;
  for (const auto& [key, value] : context) {
    if (key.starts_with(kDevicePrefix)) devices[key.substr(kDevicePrefix.size())] = value.text;
  }
  return devices;
}

bool DeclaresSuite(const Context& context) { return context.contains("workload_version"); }

void Identify(Results& results) {
  const int library_version = LibraryVersion(results.context);
  for (Benchmark& row : results.benchmarks) row.library_version = library_version;
  if (!DeclaresSuite(results.context)) return;
  const std::map<std::string, std::string> devices = DevicesOf(results.context);
  for (Benchmark& row : results.benchmarks) {
    row.id = ParseBenchmarkId(row.name);
    if (row.id && devices.contains(row.id->Backend())) row.device = row.id->Backend();
    ShareCounters(row);
  }
}

std::vector<std::string> DescribeDifferences(const Context& base, const Context& now) {
  std::vector<std::string> machine_keys = {"cpu_model", "instruction_sets", "usable_cores"};
  if (DescribeMachine(base).empty() || DescribeMachine(now).empty()) {
    // Not mhz_per_cpu, which is the clock of the moment.
    machine_keys.insert(machine_keys.end(), {"host_name", "num_cpus", "caches"});
  }
  for (const auto& [backend, model] : DevicesOf(now)) {
    machine_keys.push_back(std::string(kDevicePrefix) + backend);
  }
  const std::string machines = ListDifferences(base, now, machine_keys);
  const std::string builds =
      ListDifferences(base, now,
                      {"compiler", "compiler_flags", "libraries", "library_version",
                       "library_build_type", "openmp_settings", "cuda_driver", "cuda_runtime",
                       "cuda_clocks", "opencl_driver", "flush_l2", "cpu_scaling_enabled"});
  std::vector<std::string> lines;
  if (!machines.empty()) lines.push_back("The results come from different machines: " + machines);
  if (!builds.empty()) lines.push_back("The builds or settings differ: " + builds);
  return lines;
}

std::string WorkloadMismatch(const Context& base, const Context& now) {
  const std::string difference = ListDifferences(base, now, {"workload_version"});
  return difference.empty() ? "" : "the same names stand for other work (" + difference + ")";
}

std::string TuningMismatch(const Context& base, const Context& now) {
  const auto tuning = [](const Context& context) {
    const std::string text = WithoutHome(TextOf(context, "tuning"));
    return text.empty() ? "none" : text;
  };
  if (tuning(base) == tuning(now)) return "";
  return fmt::format("the tunings differ ({} -> {})", tuning(base), tuning(now));
}

}  // namespace spikebench
