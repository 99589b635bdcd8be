#include "kernels/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/rate_table.h"
#include "support/error.h"
#include "support/text.h"

namespace spikebench {

Parameters DefaultParameters(const Model& model) {
  return {model.dt_ms, model.parameter_sets.front().values};
}

Form FormFor(const Model& model, const Parameters& parameters, RateMethod method) {
  if (method == RateMethod::kReduced) return model.reduce(parameters);
  Form form{model.fold(parameters)};
  constexpr double kEndOfTable = kTablePointOfZeroMv / kTablePointsPerMv;
  if (method == RateMethod::kTable) form.range_mv = {-kEndOfTable, kEndOfTable};
  if (method == RateMethod::kPiecewise || method == RateMethod::kPacked)
    form.range_mv = {kPiecesLowestMv, kPiecesHighestMv};
  return form;
}

Parameters NamedParameters(const Model& model, std::string_view set) {
  const std::string wanted = Slug(set);
  if (wanted == "default") return DefaultParameters(model);
  std::vector<std::string> known;
  for (const ParameterSet& candidate : model.parameter_sets) {
    if (wanted == Slug(candidate.name) || wanted == Slug(candidate.abbreviation)) {
      return {model.dt_ms, candidate.values};
    }
    known.push_back(fmt::format("{} ({})", candidate.name, candidate.abbreviation));
  }
  throw UserError(fmt::format("{} has no parameter set '{}'; it has {}", model.name, Printable(set),
                              Join(known, ", ")));
}

void SetParameter(const Model& model, Parameters& parameters, std::string_view name, double value) {
  const std::vector<std::string>& names = model.parameter_names;
  auto found = std::ranges::find(names, name);  // A model may have both c and C.
  if (found == names.end()) found = std::ranges::find(names, Slug(name), Slug);
  if (found != names.end()) {
    parameters.values[static_cast<size_t>(found - names.begin())] = value;
    return;
  }
  throw UserError(fmt::format("{} has no parameter '{}'; it has {}", model.name, Printable(name),
                              Join(model.parameter_names, ", ")));
}

void RequirePossible(const Model& model, const Parameters& parameters) {
  if (!std::isfinite(parameters.dt_ms) || parameters.dt_ms <= 0) {
    throw UserError(fmt::format("dt must be a positive number of ms, not {}", parameters.dt_ms));
  }
  // The values change one by one, so that the message can name the first that goes wrong.
  Parameters tried = DefaultParameters(model);
  std::vector<std::string> changed;
  for (size_t i = 0; i < tried.values.size(); ++i) {
    const std::string& name = model.parameter_names[i];
    const double value = parameters.values[i];
    if (std::exchange(tried.values[i], value) != value)
      changed.push_back(fmt::format("{} = {}", name, value));
    const auto require = [&](bool holds, std::string_view cause) {
      if (!holds) throw UserError(fmt::format("{} cannot be {}: {}", name, value, cause));
    };
    require(value > 0 || std::ranges::count(model.positive, name) == 0, "it must be above 0");
    require(value >= 0 || std::ranges::count(model.not_negative, name) == 0,
            "it must be 0 or more");
    // Some kernels would clamp an infinity, and give a trace that looks right.
    require(std::ranges::all_of(model.fold(tried), [](double x) { return std::isfinite(x); }),
            "the equations of " + model.name + " divide by it, or overflow");
  }
  // In a step that takes no time, only a reset changes the state.
  tried.dt_ms = 1e-12;
  Neuron neuron = StartNeuron(model, 0);
  neuron.state[0] = 1e3;
  const FoldedConstants constants = model.fold(tried);
  const bool resets = model.step(constants, neuron).fired;
  if (!changed.empty() && resets && model.step(constants, neuron).fired) {
    throw UserError(fmt::format(
        "with {}, the reset leaves {} above its threshold, so it would fire on every step",
        Join(changed, " and "), model.name));
  }
}

void RequireConsistent(const ModelFacts& facts, size_t variables) {
  const auto require = [&](bool holds, const std::string& fault) {
    if (!holds) throw UserError(fmt::format("the model '{}' {}", facts.name, fault));
  };
  require(facts.dt_ms > 0, "needs a dt_ms above 0");
  require(facts.variables.size() == variables,
          fmt::format("lists {}, but its kVariables is {}",
                      CountOf(facts.variables.size(), "variable"), variables));
  require(!facts.parameter_sets.empty(), "needs one of parameter_sets, even an empty one");
  for (const ParameterSet& set : facts.parameter_sets) {
    require(
        set.values.size() == facts.parameter_names.size(),
        fmt::format("has {} parameter_names, but {} in the set '{}'", facts.parameter_names.size(),
                    CountOf(set.values.size(), "value"), set.name));
  }
}

double ChecksumOf(const Model& model) {
  constexpr int kSteps = 2000;
  const FoldedConstants constants = model.fold(DefaultParameters(model));
  Neuron neuron = StartNeuron(model, model.highest_current);
  double sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    sum += model.step(constants, neuron).fired ? 1 : 0;
    for (const double value : neuron.state) sum += std::abs(value);
  }
  return sum / kSteps;
}

Neuron StartNeuron(const Model& model, double current) {
  Neuron neuron{.current = current};
  std::ranges::transform(model.variables, neuron.state.begin(), &StateVariable::start);
  return neuron;
}

bool HasExponentials(const Model& model) {
  return model.count(RateMethod::kExact, Precision::kFloat32).exponentials > 0;
}

bool IsFinite(const Neuron& neuron) {
  double zero = 0;
  for (const double x : neuron.state) zero += 0 * x;  // Infinity and NaN both give NaN.
  return zero == 0;
}

}  // namespace spikebench
