// Renders a forecast as text and as JSON.
#include <fmt/format.h>

#include "support/table.h"
#include "support/text.h"
#include "tool/suite/predict/forecast.h"

namespace spikebench {
namespace {

std::string DurationIfAny(std::optional<double> ns) { return ns ? FormatDuration(*ns) : ""; }

std::string StepsTable(const std::vector<Forecast>& forecasts) {
  std::vector<TableRow> rows = {
      {"model", "neurons", "back end", "Roofline", "Fitness", "TMM", "measured", "largest cost"}};
  std::vector<std::string> all_unknowns;
  for (const Forecast& forecast : forecasts) {
    for (const BackendForecast& one : forecast.candidates) {
      const bool first = &one == forecast.candidates.data();
      const std::vector<std::string>& unknowns = one.predicted.unknowns;
      const auto time = [&](double time_ns) {
        return FormatDuration(time_ns) + (unknowns.empty() ? "" : "?");
      };
      for (const std::string& unknown : unknowns) AddOnce(all_unknowns, unknown);
      rows.push_back({first ? forecast.problem.model->name : "",
                      first ? std::to_string(forecast.problem.neurons) : "",
                      std::string(one.backend->name) + (first && forecast.IsDecided() ? " *" : ""),
                      FormatDuration(one.predicted.roofline_ns), time(one.predicted.fitness_ns),
                      time(one.predicted.many_core_ns), DurationIfAny(one.measured_ns),
                      unknowns.empty() ? LimitOf(one.predicted).resource : "unknown"});
    }
  }
  return FormatTable(rows, "lrlrrrrl") + "Times are of one step. * is the fastest by Fitness.\n" +
         (all_unknowns.empty() ? ""
                               : "A time with ? is not ranked, as nothing is known of " +
                                     Join(all_unknowns, ", or of ") + ".\n");
}

std::string AccuracyText(const Accuracy& accuracy) {
  if (accuracy.timings == 0) return "";
  std::string text =
      fmt::format("Median error over {}: Roofline {:.0f}%, Fitness {:.0f}%, TMM {:.0f}%.\n",
                  CountOf(accuracy.timings, "timing"), 100 * accuracy.roofline,
                  100 * accuracy.fitness, 100 * accuracy.many_core);
  if (accuracy.contests == 0) return text;
  return text + fmt::format("The fastest back end was named in {} of {}.\n", accuracy.named,
                            CountOf(accuracy.contests, "case"));
}

std::string ThreadsText(const std::vector<Forecast>& forecasts) {
  std::map<std::string, TableRow> largest;
  for (const Forecast& forecast : forecasts) {
    const Prediction& many = forecast.candidates.front().predicted;
    if (many.threads_needed == 0) continue;
    largest[forecast.problem.model->name] = {
        forecast.problem.model->name, std::string(forecast.candidates.front().backend->name),
        fmt::format("{:.0f}", std::min(many.threads_needed, many.threads_served)),
        many.threads_needed < many.threads_served ? "the work hides the wait"
                                                  : "memory is saturated"};
  }
  if (largest.empty()) return "";
  std::vector<TableRow> rows = {{"model", "back end", "per core", "then"}};
  for (const auto& [model, row] : largest) rows.push_back(row);
  return "\nMore threads, or lines in flight, stop hiding latency at:\n" +
         FormatTable(rows, "llrl");
}

std::string HidingText(const Processor& processor) {
  const std::optional<Hiding> hiding = TestHiding(processor);
  if (!hiding) return "";
  std::vector<TableRow> rows = {{"streams"}, {"TMM, ns"}, {"measured"}};
  for (const HidingPoint& point : hiding->points) {
    rows[0].push_back(fmt::format("{:.0f}", point.streams));
    rows[1].push_back(fmt::format("{:.1f}", point.predicted_ns));
    rows[2].push_back(fmt::format("{:.1f}", point.measured_ns));
  }
  return fmt::format(
      "\nTMM on {}, with {:.1f} ns of work for each access of {:.0f} ns: more streams should stop "
      "helping at {:.0f}, and do at {:.0f}.\n{}",
      processor.name, hiding->work_ns, hiding->latency_ns, hiding->latency_ns / hiding->work_ns,
      hiding->measured_knee, FormatTable(rows, "l" + std::string(hiding->points.size(), 'r')));
}

Json AsJson(const BackendForecast& one) {
  Json costs = Json::object();
  for (const Cost& cost : one.predicted.costs) costs[cost.resource] = cost.time_ns;
  return {{"backend", std::string(one.backend->name)},
          {"threads", one.demand.threads},
          {"roofline_ns", one.predicted.roofline_ns},
          {"fitness_ns", one.predicted.fitness_ns},
          {"tmm_ns", one.predicted.many_core_ns},
          {"measured_ns", OrNull(one.measured_ns)},
          {"costs_ns", costs},
          {"unknown_costs", one.predicted.unknowns},
          {"threads_needed", one.predicted.threads_needed},
          {"threads_served", one.predicted.threads_served}};
}

Json HidingAsJson(const Ceilings& ceilings) {
  Json all = Json::object();
  for (const auto& [name, processor] : ceilings.processors) {
    const std::optional<Hiding> hiding = TestHiding(processor);
    if (!hiding) continue;
    all[name] = {{"predicted_knee", hiding->latency_ns / hiding->work_ns},
                 {"measured_knee", hiding->measured_knee}};
    for (const HidingPoint& p : hiding->points) {
      all[name]["points"].push_back(
          {{"streams", p.streams}, {"tmm_ns", p.predicted_ns}, {"measured_ns", p.measured_ns}});
    }
  }
  return all;
}

}  // namespace

std::string RenderForecast(const MachineForecast& machine) {
  std::string text =
      fmt::format("{} ({})\n\n{}{}{}", Printable(machine.ceilings.machine),
                  Printable(machine.ceilings.origin), StepsTable(machine.forecasts),
                  AccuracyText(AccuracyOf(machine.forecasts)), ThreadsText(machine.forecasts));
  for (const auto& [name, processor] : machine.ceilings.processors) text += HidingText(processor);
  return text;
}

Json AsJson(const MachineForecast& machine) {
  Json predictions = Json::array();
  for (const Forecast& forecast : machine.forecasts) {
    Json candidates = Json::array();
    for (const BackendForecast& one : forecast.candidates) candidates.push_back(AsJson(one));
    predictions.push_back(
        {{"model", forecast.problem.model->name},
         {"neurons", forecast.problem.neurons},
         {"best_backend",
          forecast.IsDecided() ? Json(forecast.candidates.front().backend->name) : Json()},
         {"backends", candidates}});
  }
  Json all = {{"machine", machine.ceilings.machine},
              {"ceilings", machine.ceilings.origin},
              {"predictions", predictions},
              {"latency_hiding", HidingAsJson(machine.ceilings)}};
  if (const Accuracy accuracy = AccuracyOf(machine.forecasts); accuracy.timings > 0) {
    all["median_error"] = {{"roofline", accuracy.roofline},
                           {"fitness", accuracy.fitness},
                           {"tmm", accuracy.many_core}};
    all["fastest_named"] = {{"right", accuracy.named}, {"of", accuracy.contests}};
  }
  return all;
}

}  // namespace spikebench
