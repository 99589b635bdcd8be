// Compares a kernel with the float64 reference.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/workloads/step/step_trial.h"

namespace spikebench {
namespace {

constexpr size_t kSampleWords = 64;
// Rounding may rightly move a spike by a step when the voltage lands this near the threshold.
constexpr double kUndecidedMv = 0.1;

struct Tracked {
  size_t index = 0;
  Neuron neuron;
  Neuron start = neuron;
  uint32_t expected_spikes = 0;  // A bit for each step.
  bool undecided = false;
};

class Verifier {
 public:
  Verifier(const KernelRecord& record, Kernel& kernel, const KernelSetup& setup)
      : record_(record),
        model_(*record.model),
        kernel_(kernel),
        neurons_(setup.neurons),
        constants_(model_.fold(setup.parameters)) {}

  Verification Compare(int steps) {
    std::vector<Tracked> sample = ReadSample();
    for (Tracked& tracked : sample) Predict(tracked, steps);
    kernel_.Advance(steps);
    const std::vector<Tracked> actual = ReadSample();
    for (size_t i = 0; i < sample.size(); ++i) AllowForRounding(sample[i], actual[i].neuron, steps);
    Verification result = CompareStates(sample, actual, steps);
    if (result.fault.empty()) result.fault = CompareSpikes(sample, steps);
    return result;
  }

 private:
  // Reads whole words of neurons, spread from the first to the last.
  std::vector<Tracked> ReadSample() {
    const size_t words = SpikeWords(neurons_);
    const size_t taken = std::min(words, kSampleWords);
    std::vector<Tracked> sample;
    for (size_t i = 0; i < taken; ++i) {
      size_t index = kNeuronsPerWord * (taken == 1 ? 0 : i * (words - 1) / (taken - 1));
      std::vector<Neuron> word(std::min(kNeuronsPerWord, neurons_ - index));
      kernel_.Read(index, word);
      for (const Neuron& neuron : word) sample.push_back({index++, neuron});
    }
    return sample;
  }

  // Takes the neuron through the steps with the reference.
  // Before each, every value but 0 moves by `nudge` times the variable's largest.
  void Predict(Tracked& tracked, int steps, double nudge = 0) const {
    for (int step = 0; step < steps; ++step) {
      for (size_t i = 0; i < kMaxVariables && nudge != 0; ++i) {
        if (tracked.neuron.state[i] != 0) tracked.neuron.state[i] += nudge * scale_.largest[i];
      }
      const StepOutcome outcome = model_.step(constants_, tracked.neuron);
      tracked.expected_spikes |= static_cast<uint32_t>(outcome.fired) << step;
      const double distance = std::abs(outcome.voltage_before_reset - model_.threshold);
      tracked.undecided |= distance * model_.millivolts_per_unit < kUndecidedMv;
    }
  }

  [[nodiscard]] bool Agrees(const Neuron& expected, const Neuron& actual, int steps) const {
    for (size_t i = 0; i < model_.variables.size(); ++i) {
      if (std::abs(actual.state[i] - expected.state[i]) > Tolerance(i, steps)) return false;
    }
    return true;
  }

  // Rounding may rightly tip any comparison in a model, as when a timer runs out a step later.
  void AllowForRounding(Tracked& tracked, const Neuron& actual, int steps) const {
    for (const double sign : {1.0, -1.0}) {
      if (Agrees(tracked.neuron, actual, steps)) return;
      Tracked nudged{tracked.index, tracked.start};
      Predict(nudged, steps, 2 * sign * Epsilon());
      if (Agrees(nudged.neuron, actual, steps)) tracked = nudged;
    }
  }

  [[nodiscard]] double Epsilon() const {
    return record_.id.precision == Precision::kFloat32
               ? static_cast<double>(std::numeric_limits<float>::epsilon())
               : std::numeric_limits<double>::epsilon();
  }

  // Rounding of the variable's largest value, and a small share of its largest change in one step
  // of the settled pool. Errors grow faster than the step count during a spike's upstroke.
  [[nodiscard]] double Tolerance(size_t variable, int steps) const {
    const bool single = record_.id.precision == Precision::kFloat32;
    const double exact_share = single ? 5e-5 : 1e-11;
    const bool is_coarse = record_.is_rough || record_.rates >= RateMethod::kTable;
    const double share = is_coarse                ? 2e-3
                         : IsApproximate(record_) ? std::max(exact_share, 1e-7)
                                                  : exact_share;
    constexpr double kFlushedToZero = 1e-30;
    return kFlushedToZero +
           steps * steps *
               (8 * Epsilon() * scale_.largest[variable] + share * scale_.largest_change[variable]);
  }

  struct Scale {
    std::array<double, kMaxVariables> largest{};
    std::array<double, kMaxVariables> largest_change{};
  };

  [[nodiscard]] Scale MeasureScale() const {
    Scale scale;
    for (const Neuron& neuron : model_.settled_pool) {
      Neuron next = neuron;
      if (model_.step(constants_, next).fired) continue;  // A reset is no measure of the rates.
      for (size_t i = 0; i < kMaxVariables; ++i) {
        scale.largest[i] = std::max(scale.largest[i], std::abs(next.state[i]));
        scale.largest_change[i] =
            std::max(scale.largest_change[i], std::abs(next.state[i] - neuron.state[i]));
      }
    }
    return scale;
  }

  [[nodiscard]] Verification CompareStates(const std::vector<Tracked>& sample,
                                           const std::vector<Tracked>& actual, int steps) const {
    Verification result;
    for (size_t variable = 0; variable < model_.variables.size(); ++variable) {
      const double tolerance = Tolerance(variable, steps);
      for (size_t i = 0; i < sample.size(); ++i) {
        if (sample[i].undecided) continue;
        const double expected = sample[i].neuron.state[variable];
        const double error = std::abs(actual[i].neuron.state[variable] - expected);
        if (std::isnan(error) || error > tolerance) {
          result.fault = fmt::format("after {} step(s) neuron {} has {} = {}; the reference has {}",
                                     steps, sample[i].index, model_.variables[variable].name,
                                     actual[i].neuron.state[variable], expected);
          return result;
        }
        if (variable == 0) {
          result.max_error_mv = std::max(result.max_error_mv, error * model_.millivolts_per_unit);
        }
      }
    }
    return result;
  }

  std::string CompareSpikes(const std::vector<Tracked>& sample, int steps) {
    std::vector<uint64_t> words(SpikeWords(neurons_));
    for (int step = 0; step < steps; ++step) {
      kernel_.ReadSpikes(step, words);
      for (const Tracked& neuron : sample) {
        const bool expected = ((neuron.expected_spikes >> step) & 1) != 0;
        if (!neuron.undecided && Fired(words, neuron.index) != expected) {
          return fmt::format("neuron {} has {} spike in step {} of {}", neuron.index,
                             expected ? "a missing" : "a false", step, steps);
        }
      }
    }
    return "";
  }

  const KernelRecord& record_;
  const Model& model_;
  Kernel& kernel_;
  size_t neurons_;
  FoldedConstants constants_;
  Scale scale_ = MeasureScale();
};

}  // namespace

Verification Verify(const KernelRecord& record, Kernel& kernel, const KernelSetup& setup,
                    int steps) {
  Verifier verifier(record, kernel, setup);
  Verification result = verifier.Compare(1);
  if (result.fault.empty()) result.fault = verifier.Compare(steps).fault;
  return result;
}

}  // namespace spikebench
