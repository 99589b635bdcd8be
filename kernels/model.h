// A neuron model as run-time data. The equations themselves are in kernels/models/.
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/work.h"

namespace spikebench {

inline constexpr size_t kMaxVariables = 6;
inline constexpr size_t kMaxConstants = 24;

// A neuron outside any kernel. The first state variable is the voltage.
struct Neuron {
  std::array<double, kMaxVariables> state{};
  double current = 0;
};

struct StateVariable {
  std::string name;
  double start = 0;
};

struct ParameterSet {
  std::string name;
  std::string abbreviation;
  std::vector<double> values;
};

// The facts that a model's file states.
struct ModelFacts {
  std::string name;
  double dt_ms = 0;
  std::vector<StateVariable> variables;
  double lowest_current = 0;
  double highest_current = 0;
  double threshold = 0;
  double millivolts_per_unit = 1;
  double synaptic_gain = 0;  // In the network: half the least one-step current that fires.
  int step_budget = 0;       // Of one recognition. With 0 the model has no network.
  std::vector<std::string> parameter_names;
  std::vector<ParameterSet> parameter_sets;  // The first is the default.
  std::vector<std::string> positive{};       // Parameters that must be above 0.
  std::vector<std::string> not_negative{};
};

struct Parameters {
  double dt_ms = 0;
  std::vector<double> values;  // In the order of ModelFacts::parameter_names.
};

// What a model folds its parameters into, once before the loop.
using FoldedConstants = std::array<double, kMaxConstants>;

// How a kernel stores a variable or the current: as (value - zero) * scale.
struct Unit {
  double zero = 0;
  double scale = 1;

  [[nodiscard]] constexpr double Of(double value) const { return (value - zero) * scale; }
  [[nodiscard]] constexpr double ValueOf(double stored) const { return stored / scale + zero; }
};

// The units of the state variables, and then that of the current.
using Units = std::array<Unit, kMaxVariables + 1>;

// What a kernel needs to know of the parameters.
struct Form {
  FoldedConstants constants{};
  Units units{};
  // The voltages in mV for which it is right.
  std::pair<double, double> range_mv{-HUGE_VAL, HUGE_VAL};
};

struct StepOutcome {
  bool fired = false;
  double voltage_before_reset = 0;
};

// What decides which rungs a model has.
struct ModelTraits {
  size_t variable_count = 0;
  size_t rate_count = 0;
  bool has_fast_math = false;  // It has exponentials, and leaves their method to the kernel.
  bool has_reduced_form = false;
  size_t reduced_rate_count = 0;
};

struct Model : ModelFacts, ModelTraits {
  FoldedConstants (*fold)(const Parameters&) = nullptr;
  Form (*reduce)(const Parameters&) = nullptr;  // Null if the model has no reduced form.
  // The reference: the model's text in float64, with exact rates.
  StepOutcome (*step)(const FoldedConstants&, Neuron&) = nullptr;
  void (*rates)(const FoldedConstants&, double voltage, std::span<double> out) = nullptr;
  Operations (*count)(RateMethod, Precision) = nullptr;
  std::span<const Neuron> settled_pool{};
};

Parameters DefaultParameters(const Model& model);

Form FormFor(const Model& model, const Parameters& parameters, RateMethod method);

// Finds a set by name or abbreviation, whatever the case. Throws UserError.
Parameters NamedParameters(const Model& model, std::string_view set);

// Throws UserError if the model has no such parameter.
void SetParameter(const Model& model, Parameters& parameters, std::string_view name, double value);

// Throws UserError for a value that no neuron could have.
void RequirePossible(const Model& model, const Parameters& parameters);

// Throws UserError if the lists disagree with each other, or with the size of the state.
void RequireConsistent(const ModelFacts& facts, size_t variables);

// The checksum changes with the equations and the parameters, but hardly with rounding.
double ChecksumOf(const Model& model);

Neuron StartNeuron(const Model& model, double current);

bool HasExponentials(const Model& model);

bool IsFinite(const Neuron& neuron);

}  // namespace spikebench
