// What the runner times: one benchmark, set up and checked.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "kernels/kernel.h"
#include "support/tally.h"

namespace spikebench {

// A wrong result throws, in the constructor or in any call.
class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  virtual ~Trial() = default;

  // Returns the seconds by the trial's own timer, if it has one.
  virtual std::optional<double> Iterate() = 0;

  virtual void CheckAfterTiming() {}

  // Counters that the trial measures itself are means since the last call.
  virtual Tally TakeTally() = 0;

  // The facts of the kernel that has the hot loop, if one alone has.
  virtual KernelFacts HotKernel() { return {}; }
};

using TrialFactory = std::function<std::unique_ptr<Trial>(const Tuning&)>;

struct TrialParts {
  Tally tally;
  std::function<std::optional<double>()> iterate;
  std::function<void()> check;
  std::function<DeviceClock()> take_clock{};
};

inline void AddClock(Tally& tally, const DeviceClock& clock) {
  tally.clock_mhz = clock.mhz;
  tally.throttled = clock.throttled ? 1 : 0;
}

// Runs one iteration and checks it before returning the trial.
std::unique_ptr<Trial> MakeTrial(TrialParts parts);

// Throws unless they agree within a share of the expected value.
void RequireNear(double actual, double expected, double tolerance, std::string_view what);

}  // namespace spikebench
