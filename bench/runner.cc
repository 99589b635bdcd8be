#include "bench/runner.h"

#include <fmt/format.h>

#include <chrono>
#include <stdexcept>

#include "kernels/population.h"
#include "kernels/verify.h"

namespace spikebench {

namespace {

// The GPU idles during each check, and then takes tens of milliseconds to reach its clocks.
void WarmUp(Kernel& kernel, int steps) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  while (std::chrono::steady_clock::now() < end) kernel.AdvanceTimed(steps);
  kernel.Facts();  // Forgets any throttling so far.
}

}  // namespace

void Runner::Register(const BenchmarkCase& benchmark) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it.
  auto* registered = benchmark::RegisterBenchmark(
      benchmark.registered_name.c_str(),
      [this, &benchmark](benchmark::State& state) { Run(state, benchmark); });
  if (benchmark.timer == Timer::kReal) registered->UseRealTime();
  if (benchmark.timer == Timer::kManual) registered->UseManualTime();
}

void Runner::Run(benchmark::State& state, const BenchmarkCase& benchmark) {
  try {
    if (prepared_.benchmark != &benchmark) Prepare(benchmark);
    Time(state, benchmark);
    if (const auto neuron = FindUnhealthyNeuron(*prepared_.kernel, benchmark.neurons,
                                                benchmark.kernel->precision)) {
      throw std::runtime_error(fmt::format("neuron {} is not finite, or denormal, at dt = {} ms",
                                           *neuron, benchmark.kernel->model->dt_ms));
    }
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
    any_failed_ = true;
    prepared_ = {};
  }
  Report(state, benchmark);
}

void Runner::Prepare(const BenchmarkCase& benchmark) {
  const KernelRecord& record = *benchmark.kernel;
  const KernelSetup setup{.parameters = DefaultParameters(*record.model),
                          .neurons = benchmark.neurons,
                          .tuning = benchmark.tuning};
  prepared_ = {};
  auto kernel = record.make(setup);
  LoadSettledPopulation(*record.model, *kernel, setup.neurons);
  // The check ends with a whole iteration, which is also the warm-up.
  const int steps = StepsPerIteration(record);
  const Verification verified = Verify(record, *kernel, setup, steps);
  if (!verified.fault.empty()) throw std::runtime_error("wrong result: " + verified.fault);
  const size_t spikes = CountSpikes(*kernel, setup.neurons, steps);
  prepared_ = {&benchmark, std::move(kernel), verified.max_error_mv, spikes};
}

void Runner::Time(benchmark::State& state, const BenchmarkCase& benchmark) const {
  Kernel& kernel = *prepared_.kernel;
  const int steps = StepsPerIteration(*benchmark.kernel);
  if (benchmark.kernel->on_device) WarmUp(kernel, steps);
  for ([[maybe_unused]] auto iteration : state) {
    if (const auto seconds = kernel.AdvanceTimed(steps)) state.SetIterationTime(*seconds);
  }
}

// Every row gets every counter, a failed one too, or the library's CSV writer aborts.
void Runner::Report(benchmark::State& state, const BenchmarkCase& benchmark) const {
  const Work work = WorkPerUpdate(*benchmark.kernel);
  const double updates =
      static_cast<double>(benchmark.neurons) * StepsPerIteration(*benchmark.kernel);
  const KernelFacts facts = prepared_.kernel ? prepared_.kernel->Facts() : KernelFacts();
  state.counters = {
      {"items_per_second", {updates, benchmark::Counter::kIsIterationInvariantRate}},
      {"updates", updates},
      {"spikes", static_cast<double>(prepared_.spikes)},
      {"flops", updates * work.flops},
      {"bytes", updates * work.bytes},
      {"intensity", work.flops / work.bytes},
      {"max_error", prepared_.max_error_mv},
      {"threads_used", facts.threads},
      {"occupancy", facts.occupancy},
      {"registers", facts.registers},
      {"transfers", facts.transfers ? 1 : 0},
      {"throttled", facts.throttled ? 1 : 0},
  };
}

}  // namespace spikebench
