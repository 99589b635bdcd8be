#include "kernels/workloads/trial.h"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace spikebench {
namespace {

class PlainTrial final : public Trial {
 public:
  explicit PlainTrial(TrialParts parts) : parts_(std::move(parts)) {
    parts_.iterate();
    parts_.check();
  }

  std::optional<double> Iterate() override { return parts_.iterate(); }
  void CheckAfterTiming() override { parts_.check(); }
  Tally TakeTally() override {
    if (parts_.take_clock) AddClock(parts_.tally, parts_.take_clock());
    return parts_.tally;
  }

 private:
  TrialParts parts_;
};

}  // namespace

std::unique_ptr<Trial> MakeTrial(TrialParts parts) {
  return std::make_unique<PlainTrial>(std::move(parts));
}

void RequireNear(double actual, double expected, double tolerance, std::string_view what) {
  if (std::abs(actual - expected) <= tolerance * std::abs(expected)) return;
  throw std::runtime_error(fmt::format("wrong result: {} is {}, not {}", what, actual, expected));
}

}  // namespace spikebench
