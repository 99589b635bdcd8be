#include "tool/suite/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "kernels/workloads/workload.h"
#include "support/table.h"
#include "support/text.h"
#include "tool/render/findings.h"

namespace spikebench {
namespace {

constexpr std::array kOverviewSizes = {kInCache, kOutOfCache};

// Some rungs exist only for some models, so each is put after the one that it follows there.
std::vector<std::string> RungsInOrder(const std::vector<RungResult>& steps) {
  std::vector<std::string> rungs;
  auto next = rungs.begin();
  for (const RungResult& step : steps) {
    const auto known = std::ranges::find(rungs, step.Rung());
    next = std::next(known != rungs.end() ? known : rungs.insert(next, step.Rung()));
  }
  return rungs;
}

std::string GainsTable(std::vector<RungResult> steps, const std::vector<std::string>& models) {
  std::erase_if(steps, [](const RungResult& step) { return !step.gain; });
  std::vector<TableRow> rows = {{"", ""}, {"optimisation", "parent"}};
  for (const std::string& model : models) {
    rows[0].push_back(model);
    rows[1].push_back(fmt::format("{:>5} {:>5}", "in", "out"));
  }
  for (const std::string& rung : RungsInOrder(steps)) {
    std::vector<RungResult> own = steps;
    std::erase_if(own, [&](const RungResult& step) { return step.Rung() != rung; });
    const std::string& parent = own.front().parent;
    const bool varies = std::ranges::count(own, parent, &RungResult::parent) < std::ssize(own);
    const std::string backend = own.front().id.kernel.backend + "/";
    rows.push_back({rung, varies
                              ? "varies"
                              : parent.substr(parent.starts_with(backend) ? backend.size() : 0)});
    for (const std::string& model : models) {
      std::array<std::string, 2> cells;
      for (const RungResult& step : own) {
        if (step.id.kernel.model == model)
          cells.at(step.id.neurons == kInCache ? 0 : 1) = FormatGain(step.gain.value_or(Ratio()));
      }
      rows.back().push_back(fmt::format("{:>5} {:>5}", cells[0], cells[1]));
    }
  }
  return FormatTable(rows, "ll" + std::string(models.size(), 'r'));
}

const RungResult* Fastest(const std::vector<RungResult>& steps, const std::string& model,
                          size_t neurons, std::string_view variant) {
  const RungResult* fastest = nullptr;
  for (const RungResult& step : steps) {
    const bool fits = step.id.kernel.model == model && step.id.neurons == neurons &&
                      step.id.kernel.variant == variant;
    if (fits && (fastest == nullptr || step.updates_per_ns > fastest->updates_per_ns))
      fastest = &step;
  }
  return fastest;
}

// The compute roof is loose, as few kernels consist of multiply-adds. So memory can have the nearer
// roof and yet not bind. It binds if the kernel is close to it, or if fusing steps helps.
std::string BinderOf(const RungResult& best, const RungResult* fused) {
  if (!best.roof) return "";
  const bool fusing_helps =
      fused != nullptr && fused->gain && IsRealGain(*fused->gain) && fused->gain->value > 1.25;
  return best.ShareOfRoof() >= 0.8 || fusing_helps ? best.roof->bound : "compute";
}

std::string BestTable(const std::vector<RungResult>& steps,
                      const std::vector<std::string>& models) {
  const auto speed = [](const RungResult* step) {
    return step == nullptr ? "" : fmt::format("{:.0f}", 1e3 * step->updates_per_ns);
  };
  std::vector<TableRow> rows = {{"model", "neurons", "best kernel", "M updates/s", "speed-up",
                                 "FLOP/byte", "its nearest roof", "bound by", "16 steps fused"}};
  for (const std::string& model : models) {
    for (const size_t neurons : kOverviewSizes) {
      const RungResult* best = Fastest(steps, model, neurons, "best");
      if (best == nullptr) continue;
      const RungResult* fused = Fastest(steps, model, neurons, "best_fused");
      rows.push_back(
          {model, std::to_string(neurons), best->Rung(), speed(best),
           best->speed_up ? FormatTimes(*best->speed_up) : "",
           fmt::format("{:.2f}", best->intensity),
           best->roof ? fmt::format("{:.0f}% of {:7}", 100 * best->ShareOfRoof(), best->roof->bound)
                      : "",
           BinderOf(*best, fused), speed(fused)});
    }
  }
  return rows.size() == 1 ? "" : FormatTable(rows, "lrlrrrrlr");
}

std::string CircuitsLine(const std::vector<RungResult>& rungs) {
  std::set<std::string> circuits;
  std::vector<std::string> parts;
  for (const RungResult& rung : rungs) {
    const Sample& sample = Quickest(*rung.benchmark);
    const double simulated_s = TallyOf(sample).simulated_s;
    const std::string& circuit = rung.id.kernel.model;
    if (simulated_s > 0 && rung.Rung() == "simd/best" && circuits.insert(circuit).second)
      parts.push_back(fmt::format("{} {:.2g}", circuit, sample.real_ns / 1e9 / simulated_s));
  }
  return parts.empty() ? ""
                       : "The circuits take these seconds for a simulated second, on one thread: " +
                             Join(parts, ", ") + ".\n";
}

}  // namespace

std::string RenderOverview(const Results& run) {
  const std::vector<RungResult> rungs = RungsOf(run, CeilingsOf(run));
  std::vector<RungResult> steps = MainSteps(rungs);
  std::erase_if(steps, [](const RungResult& step) {
    return std::ranges::count(kOverviewSizes, step.id.neurons) == 0;
  });
  if (std::ranges::none_of(steps, [](const RungResult& step) { return step.gain.has_value(); }))
    return "";
  std::vector<std::string> models;
  for (const RungResult& step : steps) AddOnce(models, step.id.kernel.model);
  return fmt::format(
      "Each optimisation's speed over its parent's, in cache ({}) and out of it ({}).\n"
      "\"none\" is within the noise, which for \"none?\" was over 20%. --ladders prints every row "
      "in full.\n{}\n"
      "The best kernels, with their speed-ups over scalar/naive:\n{}{}\n",
      FormatNeurons(kInCache), FormatNeurons(kOutOfCache), GainsTable(steps, models),
      BestTable(steps, models), CircuitsLine(rungs));
}

}  // namespace spikebench
