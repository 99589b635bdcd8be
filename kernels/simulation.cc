#include "kernels/simulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/rate_table.h"
#include "support/error.h"

namespace spikebench {
namespace {

constexpr size_t kFinerSteps = 4;

[[noreturn]] void BlameTheStep(const Model& model, const Protocol& protocol,
                               const std::string& symptom) {
  throw UserError(fmt::format(
      "{}: forward Euler cannot follow this run at dt = {} ms. Use a smaller dt ({} uses {} ms for "
      "currents from {} to {}){}",
      symptom, protocol.parameters.dt_ms, model.name, model.dt_ms, model.lowest_current,
      model.highest_current,
      protocol.parameters.values == DefaultParameters(model).values
          ? ""
          : ", or check the parameters that were changed"));
}

// A reset can keep an unstable run finite, but its voltage still turns round on every step.
void RequireNoRinging(const Model& model, const Protocol& protocol,
                      const std::vector<double>& voltage_mv) {
  constexpr int kTurnsInARow = 8;
  constexpr double kLeastSwingMv = 1;
  int turns = 0;
  for (size_t step = 2; step < voltage_mv.size(); ++step) {
    const double change = voltage_mv[step] - voltage_mv[step - 1];
    const bool turned = change * (voltage_mv[step - 1] - voltage_mv[step - 2]) < 0;
    turns = turned && std::abs(change) > kLeastSwingMv ? turns + 1 : 0;
    if (turns == kTurnsInARow)
      BlameTheStep(model, protocol,
                   fmt::format("by step {} the voltage swings up and down on every step", step));
  }
}

// The reference's spikes with a finer step, and with `offset` added to the current.
double FinerSpikes(const Model& model, const Protocol& protocol, double offset) {
  Parameters finer = protocol.parameters;
  finer.dt_ms /= kFinerSteps;
  const FoldedConstants constants = model.fold(finer);
  Neuron neuron = StartNeuron(model, 0);
  double spikes = 0;
  for (size_t step = 0; step < protocol.steps; ++step) {
    neuron.current =
        offset + protocol.CurrentAt(static_cast<double>(step) * protocol.parameters.dt_ms);
    for (size_t part = 0; part < kFinerSteps; ++part)
      spikes += model.step(constants, neuron).fired ? 1 : 0;
  }
  return spikes;
}

// Any step size moves the point where firing starts a little, so nearby currents count too.
void RequireSpikesOfFinerSteps(const Model& model, const Protocol& protocol, size_t count) {
  const auto spikes = static_cast<double>(count);
  const double nearby = 0.01 * (model.highest_current - model.lowest_current);
  std::vector<double> finer;
  for (const double offset : {0.0, -nearby, nearby}) {
    finer.push_back(FinerSpikes(model, protocol, offset));
    if (spikes >= 0.75 * std::ranges::min(finer) - 1 &&
        0.75 * spikes - 1 <= std::ranges::max(finer))
      return;
  }
  BlameTheStep(model, protocol,
               fmt::format("this run has {} spikes, and with a quarter of the step it has {}",
                           count, finer[0]));
}

// Outside its range a kernel must stay as near to the reference as it does inside.
void RequireRightBeyondRange(const KernelRecord& record, const Protocol& protocol,
                             const Trace& trace) {
  const Model& model = *record.model;
  const auto range = FormFor(model, protocol.parameters, record.rates).range_mv;
  const std::vector<double>& voltage = trace.variables.front();
  const auto is_outside = [&](double mv) { return mv < range.first || mv > range.second; };
  const auto first = std::ranges::find_if(voltage, is_outside);
  if (first == voltage.end()) return;
  const FoldedConstants constants = model.fold(protocol.parameters);
  Neuron neuron = StartNeuron(model, 0);
  std::vector<size_t> spikes;
  bool agrees = true;
  for (size_t step = 0; step < protocol.steps; ++step) {
    neuron.current = protocol.CurrentAt(static_cast<double>(step) * protocol.parameters.dt_ms);
    if (model.step(constants, neuron).fired) spikes.push_back(step);
    for (size_t i = 0; i < trace.variables.size() && is_outside(voltage[step]); ++i) {
      const double expected = neuron.state[i] * (i == 0 ? model.millivolts_per_unit : 1);
      agrees = agrees && std::abs(trace.variables[i][step] - expected) <=
                             0.01 * std::max(std::abs(expected), 1.0);
    }
  }
  const auto is_near = [](size_t a, size_t b) {
    return std::max(a, b) - std::min(a, b) <= std::max<size_t>(a / 500, 1);
  };
  if (agrees && std::ranges::equal(spikes, trace.spike_steps, is_near)) return;
  throw UserError(fmt::format(
      "at step {} the voltage leaves the {} of {}, which reaches from {:.0f} to {:.0f} mV, "
      "and the result is no longer right. Use an exact kernel, such as {}/simd/vector/{}",
      first - voltage.begin(), record.rates == RateMethod::kReduced ? "reduced form" : "rate table",
      record.name, range.first, range.second, model.name, Name(record.id.precision)));
}

}  // namespace

double Protocol::CurrentAt(double time_ms) const {
  // Rounding must not move a change that falls on the start of a step.
  const auto next = std::ranges::upper_bound(currents, time_ms + 1e-6 * parameters.dt_ms, {},
                                             &CurrentStep::from_ms);
  return next == currents.begin() ? 0 : std::prev(next)->current;
}

Trace Simulate(const KernelRecord& record, const Protocol& protocol, const Tuning& tuning) {
  const Model& model = *record.model;
  RequirePossible(model, protocol.parameters);
  const auto kernel =
      record.make({.parameters = protocol.parameters, .neurons = 1, .tuning = tuning});
  Trace trace{{}, std::vector<std::vector<double>>(model.variables.size())};
  std::optional<double> input;
  for (size_t step = 0; step < protocol.steps; ++step) {
    const double current =
        protocol.CurrentAt(static_cast<double>(step) * protocol.parameters.dt_ms);
    if (std::exchange(input, current) != current) kernel->SetCurrents(0, {&current, 1});
    kernel->Advance(1);
    Neuron neuron;
    kernel->Read(0, {&neuron, 1});
    if (!IsFinite(neuron))
      BlameTheStep(model, protocol, fmt::format("the state is not finite after step {}", step));
    uint64_t spikes = 0;
    kernel->ReadSpikes(0, {&spikes, 1});
    if (spikes != 0) trace.spike_steps.push_back(step);
    neuron.state[0] *= model.millivolts_per_unit;
    for (size_t i = 0; i < trace.variables.size(); ++i)
      trace.variables[i].push_back(neuron.state[i]);
  }
  return trace;
}

void RequireBelievable(const KernelRecord& record, const Protocol& protocol, const Trace& trace) {
  RequireNoRinging(*record.model, protocol, trace.variables.front());
  RequireRightBeyondRange(record, protocol, trace);
  RequireSpikesOfFinerSteps(*record.model, protocol, trace.spike_steps.size());
}

}  // namespace spikebench
