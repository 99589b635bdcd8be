#include "tool/render/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace spikebench {
namespace {

constexpr double kGainWorthASentence = 1.2;
constexpr size_t kMostSentencesOnGains = 9;
constexpr size_t kLeastTypicalSize = 5000;  // Below this, starting the threads decides all.

using RungGroup = std::vector<const RungResult*>;

// In the order of their first rows.
template <class KeyOf>
std::vector<RungGroup> GroupRungs(const std::vector<RungResult>& rungs, const KeyOf& key_of) {
  std::vector<RungGroup> groups;
  std::map<std::string, size_t> places;
  for (const RungResult& rung : rungs) {
    const size_t place = places.try_emplace(key_of(rung), groups.size()).first->second;
    groups.resize(std::max(groups.size(), place + 1));
    groups[place].push_back(&rung);
  }
  return groups;
}

std::string InWords(std::vector<std::string> items) {
  if (items.size() < 2) return Join(items, "");
  const std::string last = items.back();
  items.pop_back();
  return Join(items, ", ") + " and " + last;
}

double RealGain(const RungResult* rung) {
  return rung->gain && IsRealGain(*rung->gain) ? rung->gain->value : 1;
}

double MostGain(const RungGroup& group) { return RealGain(std::ranges::max(group, {}, RealGain)); }

std::string OnFastest(const std::vector<RungResult>& steps) {
  std::vector<std::string> parts;
  for (const RungGroup& model :
       GroupRungs(steps, [](const auto& rung) { return rung.id.kernel.model; })) {
    const RungResult& fastest = *std::ranges::max(model, {}, &RungResult::speed_up);
    if (fastest.speed_up && *fastest.speed_up > 1) {
      parts.push_back(fmt::format("{} for {} ({})", FormatTimes(*fastest.speed_up),
                                  fastest.id.kernel.model, fastest.Rung()));
    }
  }
  return parts.empty() ? "" : "The largest speed-up over scalar/naive is " + InWords(parts) + ".";
}

// Says from which size on it pays for the model that gains most, if it does not below that.
std::string OnGain(const RungGroup& group) {
  const RungResult& most = *std::ranges::max(group, {}, RealGain);
  size_t from = most.id.neurons;
  size_t smallest = from;
  std::map<std::string, double> by_model;
  for (const RungResult* rung : group) {
    double& gain = by_model[rung->id.kernel.model];
    gain = std::max(gain, RealGain(rung));
    if (rung->id.kernel.model != most.id.kernel.model) continue;
    smallest = std::min(smallest, rung->id.neurons);
    if (RealGain(rung) >= kGainWorthASentence) from = std::min(from, rung->id.neurons);
  }
  std::string text = fmt::format("{} ({}) gains up to {} over {}, for {}", most.Rung(), most.change,
                                 FormatTimes(RealGain(&most)), most.parent, most.id.kernel.model);
  text += from > smallest ? ", but only from " + FormatNeurons(from) + " on"
                          : " at " + FormatNeurons(most.id.neurons);
  std::vector<std::string> idle;
  for (const auto& [model, gain] : by_model) {
    if (gain <= 1) idle.push_back(model);
  }
  return text + (idle.empty() ? "." : ". No gain was seen for " + InWords(idle) + ".");
}

void AddGains(std::vector<std::string>& sentences, std::vector<RungResult> steps) {
  std::erase_if(steps, [](const RungResult& rung) { return !rung.gain; });
  const auto is_tiny = [](const RungResult& rung) { return rung.id.neurons < kLeastTypicalSize; };
  if (!std::ranges::all_of(steps, is_tiny)) std::erase_if(steps, is_tiny);
  std::vector<RungGroup> rungs = GroupRungs(steps, std::mem_fn(&RungResult::Rung));
  std::ranges::stable_sort(rungs, std::greater(), MostGain);
  std::vector<std::string> idle;
  std::vector<std::string> losses;
  for (size_t i = 0; i < rungs.size(); ++i) {
    const RungResult& worst = *std::ranges::min(rungs[i], {}, RealGain);
    const bool gains = MostGain(rungs[i]) >= kGainWorthASentence;
    if (gains && i < kMostSentencesOnGains) sentences.push_back(OnGain(rungs[i]));
    if (RealGain(&worst) > 1 / kGainWorthASentence) {
      if (!gains) idle.push_back(worst.Rung());
    } else {
      losses.push_back(fmt::format("{} ({} for {})", worst.Rung(), FormatTimes(RealGain(&worst)),
                                   worst.id.kernel.model));
    }
  }
  if (!idle.empty())
    sentences.push_back("These were never seen to change the speed by a fifth: " + InWords(idle) +
                        ".");
  if (!losses.empty())
    sentences.push_back("These can lose a fifth or more: " + InWords(losses) + ".");
}

std::string OnBounds(std::vector<RungResult> steps) {
  std::erase_if(steps,
                [](const RungResult& rung) { return rung.Rung() != "simd/best" || !rung.roof; });
  if (steps.empty()) return "";
  const size_t largest =
      std::ranges::max(steps, {}, [](const auto& rung) { return rung.id.neurons; }).id.neurons;
  std::erase_if(steps, [&](const RungResult& rung) { return rung.id.neurons != largest; });
  std::vector<std::string> parts;
  for (const RungGroup& group :
       GroupRungs(steps, [](const auto& rung) { return rung.roof->bound; })) {
    std::vector<std::string> models;
    for (const RungResult* rung : group)
      models.push_back(
          fmt::format("{} ({:.0f}%)", rung->id.kernel.model, 100 * rung->ShareOfRoof()));
    if (const auto& roof = group.front()->roof)
      parts.push_back(fmt::format("the {} roof for {}", roof->bound, InWords(models)));
  }
  return fmt::format("At {}, simd/best comes nearest to {}.", FormatNeurons(largest),
                     Join(parts, ", and to "));
}

std::string OnDrift(const std::vector<RungResult>& steps) {
  if (steps.empty()) return "";
  const RungResult worst = std::ranges::max(steps, {}, &RungResult::drift_ms);
  if (worst.drift_ms.value_or(0) <= 0) return "";
  return fmt::format(
      "The least accurate kernel is {} for {}, whose spikes drift by {:.2g} ms on average.",
      worst.Rung(), worst.id.kernel.model, worst.drift_ms.value_or(0));
}

}  // namespace

std::string FormatTimes(double ratio) {
  return fmt::format("{:.{}f}x", ratio, ratio < 9.995 ? 2 : (ratio < 99.95 ? 1 : 0));
}

std::string FormatGain(const Ratio& gain) {
  if (IsRealGain(gain)) return FormatTimes(gain.value);
  return NoiseOf(gain) > kGainWorthASentence - 1 ? "none?" : "none";
}

std::string FormatNeurons(size_t neurons) {
  return neurons < 1'000'000
             ? CountOf(neurons, "neuron")
             : fmt::format("{:.4g} million neurons", static_cast<double>(neurons) / 1e6);
}

std::vector<std::string> StateFindings(const std::vector<RungResult>& rungs) {
  const std::vector<RungResult> steps = MainSteps(rungs);
  std::vector<std::string> sentences = {OnFastest(steps)};
  AddGains(sentences, steps);
  sentences.insert(sentences.end(), {OnBounds(steps), OnDrift(steps)});
  std::erase(sentences, "");
  return sentences;
}

}  // namespace spikebench
