#include "tool/suite/profile/profile_output.h"

#include "support/table.h"
#include "tool/results/json.h"

namespace spikebench {
namespace {

std::string GainText(const Ratio& gain) { return fmt::format("{:.2f}x", gain.value); }

std::string IntervalOf(const Ratio& gain) {
  return fmt::format("{:.2f} to {:.2f}", gain.low, gain.high);
}

double IntensityOf(const Standing& standing) { return standing.flops / standing.bytes; }

std::string RoofText(const Standing& standing) {
  return standing.bound.empty()
             ? ""
             : fmt::format("{:.0f}% of {}", 100 * standing.share_of_roof, standing.bound);
}

std::string SizesTable(const Profile& profile) {
  std::vector<TableRow> rows = {{"neurons", "gain", "95% interval", "pairs", "ns/update before",
                                 "after", "roof before", "after"}};
  for (const Explanation& size : profile.sizes) {
    const auto& [before, after] = size.sides;
    rows.push_back({std::to_string(size.neurons), GainText(size.gain), IntervalOf(size.gain),
                    std::to_string(size.pairs), fmt::format("{:.3g}", before.time_ns),
                    fmt::format("{:.3g}", after.time_ns), RoofText(before), RoofText(after)});
  }
  return FormatTable(rows, "rrrrrrll") +
         "The times are each side's quickest. The gain comes from the pairs, and is the surer "
         "figure.\n";
}

std::string WorkTable(const Profile& profile) {
  std::vector<TableRow> rows = {{"per update", "before", "after"}};
  const auto add = [&](const std::string& name, double before, double after) {
    rows.push_back({name, fmt::format("{:.3g}", before), fmt::format("{:.3g}", after)});
  };
  const auto& [before, after] = profile.sizes.front().sides;
  add("FLOPs", before.flops, after.flops);
  add("bytes", before.bytes, after.bytes);
  add("FLOP/byte", IntensityOf(before), IntensityOf(after));
  if (before.tally.bytes_per_synapse + after.tally.bytes_per_synapse > 0)
    add("bytes stored, per synapse", before.tally.bytes_per_synapse, after.tally.bytes_per_synapse);
  if (before.instructions && after.instructions)
    add("instructions, counted", *before.instructions, *after.instructions);
  const std::map<std::string, double>& earlier = profile.loops[0].counts_per_update;
  for (const auto& [name, count] : profile.loops[1].counts_per_update) {
    if (earlier.contains(name)) add(name, earlier.at(name), count);
  }
  std::string text = FormatTable(rows, "lrr");
  if (before.drift_ms && after.drift_ms) {
    text += fmt::format(
        "A spike drifts from the reference's by {:.2g} ms before, and by {:.2g} ms after.\n",
        *before.drift_ms, *after.drift_ms);
  }
  const std::string& absence = profile.loops[1].no_counters;
  return absence.empty() ? text : text + "There are no hardware counters: " + absence + ".\n";
}

std::string LoopChange(const BothSides<HotLoop>& code) {
  for (const HotLoop& loop : code) {
    if (!loop.absence.empty()) return "A hot loop cannot be shown: " + loop.absence + ".\n";
  }
  BothSides<std::map<std::string, int>> mixes = {MixOf(code[0]), MixOf(code[1])};
  if (mixes[0] == mixes[1]) {
    return fmt::format("The hot loop has the same {} instructions.\n", code[0].instructions.size());
  }
  std::vector<TableRow> rows = {{"one trip of the hot loop", "before", "after"}};
  const auto add = [&](const std::string& name, auto before, auto after) {
    rows.push_back({name, fmt::to_string(before), fmt::to_string(after)});
  };
  if (code[0].updates > 0 && code[1].updates > 0) add("updates", code[0].updates, code[1].updates);
  add("all instructions", code[0].instructions.size(), code[1].instructions.size());
  if (code[0].Spills() + code[1].Spills() > 0)
    add("all spills", code[0].Spills(), code[1].Spills());
  for (const auto& [name, count] : mixes[1]) mixes[0].try_emplace(name, 0);
  for (const auto& [name, count] : mixes[0]) {
    if (count != mixes[1][name]) add(name, count, mixes[1][name]);
  }
  return FormatTable(rows, "lrr");
}

std::string PipelineText(const BothSides<HotLoop>& code) {
  if (!code[0].absence.empty() || !code[1].absence.empty()) return "";
  std::vector<TableRow> rows = {{"estimated by llvm-mca, for one trip"},
                                {"cycles"},
                                {"cycles that the ports allow"},
                                {"busiest port"}};
  std::string paths;
  for (const size_t side : {0U, 1U}) {
    const std::optional<PipelineEstimate>& pipeline = code[side].pipeline;
    if (!pipeline)
      return "There is no estimate of ports and latencies: " + code[side].no_pipeline + ".\n";
    rows[0].emplace_back(side == 0 ? "before" : "after");
    rows[1].push_back(fmt::format("{:.3g}", pipeline->cycles));
    rows[2].push_back(fmt::format("{:.3g}", pipeline->least_cycles));
    rows[3].push_back(pipeline->busiest_port);
    if (pipeline->WaitsForResults() && !pipeline->critical_path.empty())
      paths += fmt::format("The critical path {}: {}.\n", rows[0].back(),
                           Join(pipeline->critical_path, ", "));
  }
  return "\n" + FormatTable(rows, "lrr") + paths;
}

Json AsJson(const Standing& standing) {
  return {{"ns_per_update", standing.time_ns},
          {"flops", standing.flops},
          {"bytes", standing.bytes},
          {"intensity", IntensityOf(standing)},
          {"max_error", standing.tally.max_error},
          {"model_checksum", standing.tally.model_checksum},
          {"drift_ms", OrNull(standing.drift_ms)},
          {"instructions", OrNull(standing.instructions)},
          {"bound", standing.bound},
          {"share_of_roof", standing.share_of_roof},
          {"limit", standing.limit}};
}

Json AsJson(const BareLoop& loop, const HotLoop& code) {
  Json pipeline;
  if (const auto& estimate = code.pipeline) {
    pipeline = {{"cycles", estimate->cycles},
                {"least_cycles", estimate->least_cycles},
                {"busiest_port", estimate->busiest_port},
                {"critical_path", estimate->critical_path}};
  }
  return {{"pipeline", pipeline},
          {"updates_per_trip", code.updates},
          {"hardware_counters", loop.counts_per_update},
          {"no_counters", loop.no_counters},
          {"hot_loop", code.instructions}};
}

}  // namespace

std::string RenderProfile(const Profile& profile) {
  std::string text =
      fmt::format("{} against {}{}\n\n{}\n", Name(profile.kernel), Printable(profile.against),
                  profile.change.empty() ? "" : ": " + profile.change, SizesTable(profile));
  for (const Explanation& size : profile.sizes) {
    text += fmt::format("{}. {}\n", CountOf(size.neurons, "neuron"), size.sentence);
  }
  return text + "\n" + WorkTable(profile) + "\n" + LoopChange(profile.code) +
         PipelineText(profile.code);
}

std::string RenderLadder(const std::vector<Profile>& rungs) {
  std::string text;
  for (size_t i = 0; i < rungs.front().sizes.size(); ++i) {
    std::vector<TableRow> rows = {{"kernel", "parent", "gain", "95% interval", "M updates/s",
                                   "FLOP/byte", "drift ms", "roof"}};
    std::string sentences;
    for (const Profile& rung : rungs) {
      const Explanation& size = rung.sizes[i];
      const Standing& after = size.sides[1];
      rows.push_back(
          {Name(rung.kernel), rung.parent.backend + "/" + rung.parent.variant, GainText(size.gain),
           IntervalOf(size.gain), fmt::format("{:.0f}", 1e3 / after.time_ns),
           fmt::format("{:.2f}", IntensityOf(after)),
           after.drift_ms ? fmt::format("{:.2g}", *after.drift_ms) : "", RoofText(after)});
      sentences += fmt::format("{}, {}. {}\n", rung.kernel.variant, rung.change, size.sentence);
    }
    text += fmt::format("{}\n{}\n{}\n", CountOf(rungs.front().sizes[i].neurons, "neuron"),
                        FormatTable(rows, "llrrrrrl"), sentences);
  }
  return text;
}

std::string RenderListing(const std::string& title, const HotLoop& loop) {
  if (!loop.absence.empty())
    return "The hot loop of " + title + " cannot be shown: " + loop.absence + ".\n";
  return fmt::format("The hot loop of {}:\n  {}\n", Printable(title),
                     Join(loop.instructions, "\n  "));
}

Json ProfilesAsJson(const std::vector<Profile>& profiles) {
  Json all = Json::array();
  for (const Profile& profile : profiles) {
    Json sizes = Json::array();
    for (const Explanation& size : profile.sizes) {
      sizes.push_back({{"neurons", size.neurons},
                       {"gain", size.gain.value},
                       {"gain_low", size.gain.low},
                       {"gain_high", size.gain.high},
                       {"pairs", size.pairs},
                       {"before", AsJson(size.sides[0])},
                       {"after", AsJson(size.sides[1])},
                       {"why", size.sentence}});
    }
    all.push_back({{"kernel", Name(profile.kernel)},
                   {"against", profile.against},
                   {"change", profile.change},
                   {"sizes", sizes},
                   {"before", AsJson(profile.loops[0], profile.code[0])},
                   {"after", AsJson(profile.loops[1], profile.code[1])}});
  }
  return {{"schema", 1}, {"profiles", all}};
}

}  // namespace spikebench
