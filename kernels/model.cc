#include "kernels/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "support/text.h"

namespace spikebench {

Parameters DefaultParameters(const Model& model) {
  return {model.dt_ms, model.parameter_sets.front().values};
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
  for (size_t i = 0; i < model.parameter_names.size(); ++i) {
    if (Slug(model.parameter_names[i]) == Slug(name)) {
      parameters.values[i] = value;
      return;
    }
  }
  throw UserError(fmt::format("{} has no parameter '{}'; it has {}", model.name, Printable(name),
                              Join(model.parameter_names, ", ")));
}

Neuron StartNeuron(const Model& model, double current) {
  Neuron neuron{.current = current};
  std::ranges::transform(model.variables, neuron.state.begin(), &StateVariable::start);
  return neuron;
}

bool IsFinite(const Neuron& neuron) {
  return std::ranges::all_of(neuron.state, [](double x) { return std::isfinite(x); });
}

}  // namespace spikebench
