// What every kernel promises, whatever its back end.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "kernels/hash.h"
#include "kernels/simulation.h"
#include "kernels/workloads/step/settled_population.h"
#include "kernels/workloads/step/step_trial.h"
#include "support/error.h"
#include "tests/kernels/subjects.h"
#include "tests/kernels/textbook.h"

namespace spikebench {
namespace {

std::vector<Neuron> Settled(const Model& model, size_t count) {
  std::vector<Neuron> neurons(count);
  for (size_t i = 0; i < count; ++i) neurons[i] = SettledNeuron(model, i);
  return neurons;
}

// Settled neurons, with every seventh about to fire, so that a few steps show many spikes.
std::vector<Neuron> Lively(const Model& model, size_t count) {
  std::vector<Neuron> neurons = Settled(model, count);
  Neuron ready = StartNeuron(model, model.highest_current);
  for (Neuron next = ready; !textbook::Step(model.name, next);) ready = next;
  for (size_t i = 0; i < count; i += 7) neurons[count - 1 - i] = ready;
  return neurons;
}

double Tolerance(const KernelRecord& record) {
  if (IsApproximate(record)) return 5e-4;
  return record.id.precision == Precision::kFloat32 ? 2e-5 : 1e-12;
}

TEST_P(EveryModel, AgreesWithTheTextbookAtAwkwardSizes) {
  for (const Subject& subject : SubjectsOf(GetParam())) {
    const Model& model = *subject.record->model;
    for (const size_t size : {1U, 7U, 1000U, 1025U}) {
      SCOPED_TRACE(subject.name + " with " + std::to_string(size) + " neurons");
      std::vector<Neuron> expected = Lively(model, size);
      const auto kernel = subject.MakeWith(expected);
      kernel->Advance(1);
      const std::vector<Neuron> actual = ReadAll(*kernel, size);
      std::vector<uint64_t> spikes(SpikeWords(size), ~uint64_t{0});
      kernel->ReadSpikes(0, spikes);
      std::vector<uint64_t> expected_spikes(spikes.size());
      for (size_t i = 0; i < size; ++i) {
        const uint64_t fired = textbook::Step(model.name, expected[i]) ? 1 : 0;
        expected_spikes[i / 64] |= fired << (i % 64);
        for (size_t field = 0; field < model.variables.size(); ++field) {
          const double value = expected[i].state[field];
          ASSERT_NEAR(actual[i].state[field], value,
                      Tolerance(*subject.record) * std::max(1.0, std::abs(value)))
              << "neuron " << i << ", " << model.variables[field].name;
        }
      }
      ASSERT_NE(expected_spikes.back(), 0);
      ASSERT_EQ(spikes, expected_spikes);
    }
  }
}

TEST_P(EveryModel, PassesTheRunnersCheck) {
  for (const Subject& subject : SubjectsOf(GetParam())) {
    const auto kernel = subject.Make(1025);
    LoadSettledPopulation(*subject.record->model, *kernel, 1025);
    const Verification result = Verify(*subject.record, *kernel, subject.Setup(1025), 16);
    EXPECT_EQ(result.fault, "") << subject.name;
    EXPECT_LT(result.max_error_mv,
              subject.record->id.precision == Precision::kFloat32 || IsApproximate(*subject.record)
                  ? 2e-3
                  : 1e-11)
        << subject.name;
  }
}

TEST_P(EveryModel, GivesTheSameHoweverTheStepsAreGrouped) {
  uint64_t seed = 0;
  for (const Subject& subject : SubjectsOf(GetParam())) {
    const size_t size = 1 + HashIndex(++seed) % 200;
    const int split = 1 + static_cast<int>(HashIndex(++seed) % 15);
    SCOPED_TRACE(subject.name + " with " + std::to_string(size) + " neurons");
    const std::vector<Neuron> neurons = Lively(*subject.record->model, size);
    const auto at_once = subject.MakeWith(neurons);
    const auto in_two = subject.MakeWith(neurons);
    at_once->Advance(16);
    in_two->AdvanceInto(0, split);
    in_two->AdvanceInto(split, 16 - split);
    std::vector<uint64_t> a(SpikeWords(size));
    std::vector<uint64_t> b(SpikeWords(size));
    for (int row = 0; row < 16; ++row) {
      at_once->ReadSpikes(row, a);
      in_two->ReadSpikes(row, b);
      ASSERT_EQ(a, b) << "step " << row;
    }
    const std::vector<Neuron> expected = ReadAll(*at_once, size);
    const std::vector<Neuron> actual = ReadAll(*in_two, size);
    for (size_t i = 0; i < size; ++i) ASSERT_EQ(actual[i].state, expected[i].state);
  }
}

TEST_P(EveryModel, TakesNewCurrentsForOnlyTheNeuronsNamed) {
  for (const Subject& subject : SubjectsOf(GetParam())) {
    const Model& model = *subject.record->model;
    const auto kernel = subject.Make(200);
    kernel->Advance(1);
    kernel->SetCurrents(60, std::vector<double>(70, model.highest_current));
    kernel->Advance(2);
    const std::vector<Neuron> neurons = ReadAll(*kernel, 200);
    // A reduced form stores the current in other units, which rounds it. A `best` whose record
    // names pieces has them only with AVX-512, and steps the reduced form otherwise.
    const RateMethod rates = subject.record->rates;
    const bool rounds = rates == RateMethod::kReduced ||
                        (IsBest(subject.record->id) && rates >= RateMethod::kPiecewise);
    for (size_t i = 0; i < neurons.size(); ++i) {
      const bool driven = i >= 60 && i < 130;
      ASSERT_NEAR(neurons[i].current, driven ? model.highest_current : model.lowest_current,
                  rounds ? 1e-6 * model.highest_current : 0)
          << subject.name << ", neuron " << i;
      ASSERT_EQ(neurons[i].state[0] > neurons[0].state[0], driven) << subject.name;
    }
  }
}

TEST_P(EveryModel, KeepsANanSilentAndAwayFromItsNeighbours) {
  for (const Subject& subject : SubjectsOf(GetParam())) {
    std::vector<Neuron> neurons(3, StartNeuron(*subject.record->model, 0));
    neurons[1].state[0] = std::numeric_limits<double>::quiet_NaN();
    const auto kernel = subject.MakeWith(neurons);
    EXPECT_TRUE(SpikeTrains(*kernel, 3, 4)[1].empty()) << subject.name;
    EXPECT_EQ(FindUnhealthyNeuron(*kernel, 3), 1) << subject.name;
    EXPECT_TRUE(IsFinite(ReadAll(*kernel, 3)[2])) << subject.name;
  }
}

TEST(HodgkinHuxley, KeepsItsDigitsAtAndBesideTheSingularRates) {
  for (const Subject& subject : SubjectsOf("hodgkin_huxley")) {
    std::vector<Neuron> neurons;
    for (const float singular : {-40.0F, -55.0F}) {
      for (const float offset : {0.0F, 4e-6F, 1e-4F, 1e-2F, 0.039F, 0.041F, 1.99F, 2.01F}) {
        // With the gates shut, one step gives dt times alpha itself.
        neurons.push_back({.state = {static_cast<double>(singular + offset)}});
        neurons.push_back({.state = {static_cast<double>(singular - offset)}});
      }
    }
    const auto kernel = subject.MakeWith(neurons);
    kernel->Advance(1);
    const std::vector<Neuron> actual = ReadAll(*kernel, neurons.size());
    const double tolerance = std::max(5 * Tolerance(*subject.record), 1e-10);
    for (size_t i = 0; i < neurons.size(); ++i) {
      const double voltage = neurons[i].state[0];
      textbook::Step("hodgkin_huxley", neurons[i]);
      for (const size_t gate : {1U, 3U}) {
        EXPECT_NEAR(actual[i].state[gate] / neurons[i].state[gate], 1, tolerance)
            << subject.name << " at " << voltage << " mV";
      }
    }
  }
}

TEST(HodgkinHuxley, NamesDtWhenEulerIsUnstable) {
  for (const Subject& subject : SubjectsOf("hodgkin_huxley")) {
    Parameters parameters = DefaultParameters(*subject.record->model);
    parameters.dt_ms = 0.1;
    EXPECT_THAT([&] { Simulate(*subject.record, {parameters, {{0, 10}}, 2000}, subject.tuning); },
                testing::ThrowsMessage<UserError>(testing::HasSubstr("dt = 0.1 ms")))
        << subject.name;
  }
}

TEST(StrongInhibition, NeitherOverflowsNorLeavesATable) {
  for (const char* name : {"hodgkin_huxley", "morris_lecar"}) {
    for (const Subject& subject : SubjectsOf(name)) {
      std::vector<Neuron> neurons;
      for (const double voltage : {-130.0, -301.0, -450.0, -800.0, 130.0, 400.0}) {
        neurons.push_back(StartNeuron(*subject.record->model, -100));
        neurons.back().state[0] = voltage;
      }
      const auto kernel = subject.MakeWith(neurons);
      EXPECT_EQ(SpikeTrains(*kernel, neurons.size(), 1), std::vector<std::vector<size_t>>(6));
      for (const Neuron& neuron : ReadAll(*kernel, neurons.size())) {
        EXPECT_TRUE(IsFinite(neuron)) << subject.name << " at " << neuron.state[0] << " mV";
      }
    }
  }
}

}  // namespace
}  // namespace spikebench
