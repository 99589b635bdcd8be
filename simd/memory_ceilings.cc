// The CPU's ceilings of bandwidth and latency.
#include <algorithm>
#include <climits>
#include <cmath>
#include <functional>

#include "kernels/aligned_memory.h"
#include "kernels/scalar/sweep_kernel.h"
#include "simd/backend.h"
#include "simd/peak_loops.h"
#include "support/cores.h"
#include "support/host.h"

namespace spikebench {
namespace {

constexpr size_t kKilobyte = 1024;
constexpr size_t kWordsPerLine = 16;

std::string LevelOf(size_t bytes, int threads) {
  return CachesHere().LevelOf(static_cast<double>(bytes), threads);
}

// One thread's arrays, all of ones to begin with.
class Streams {
 public:
  Streams(const Mix& mix, size_t length)
      : mix_(mix),
        length_(length),
        // The arrays are staggered like the kernels' arrays, to avoid cache conflicts.
        stride_(length < kKilobyte ? length : RoundUp(length, kKilobyte) + 11 * kWordsPerLine),
        memory_(stride_ * mix.read * sizeof(uint32_t), true) {
    std::fill_n(memory_.At<uint32_t>(0), stride_ * mix.read, 1);
  }

  void Sweep(SweepLoop loop, size_t sweeps) {
    sum_ += loop(memory_.At<uint32_t>(0), stride_, length_, sweeps);
    sweeps_ += static_cast<uint32_t>(sweeps);
  }

  void SweepBackAndForth(SweepLoop loop, size_t sweeps) {
    const size_t stretch = StretchOf(length_, sizeof(uint32_t));
    for (size_t sweep = 0; sweep < sweeps; ++sweep, ++sweeps_) {
      for (size_t end = length_; end > 0;) {
        const size_t begin = sweeps_ % 2 == 0 ? 0 : end - std::min(end, stretch);
        sum_ += loop(memory_.At<uint32_t>(0) + begin, stride_, end - begin, 1);
        end = begin;
      }
    }
  }

  void Check() const {
    if (mix_.written == 0) RequireNear(sum_, sweeps_ * static_cast<uint32_t>(length_), 0, "a sum");
    for (size_t array = 0; array < mix_.written; ++array) {
      for (const size_t i : {size_t{0}, length_ / 2, length_ - 1}) {
        RequireNear(memory_.At<uint32_t>(0)[array * stride_ + i], 1 + sweeps_, 0, "a count");
      }
    }
  }

 private:
  Mix mix_;
  size_t length_;
  size_t stride_;
  AlignedMemory memory_;
  uint32_t sum_ = 0;
  uint32_t sweeps_ = 0;
};

std::unique_ptr<Trial> BandwidthTrial(size_t mix_index, size_t bytes, int threads,
                                      bool reverses_sweep = false) {
  const Mix& mix = kMixes.at(mix_index);
  const size_t own_bytes = bytes / static_cast<size_t>(threads);
  const size_t length = own_bytes / mix.read / sizeof(uint32_t) / kSweepUnit * kSweepUnit;
  // With only a few sweeps, one that goes back and forth stays up to a quarter below its speed.
  const size_t sweeps =
      DivideRoundingUp((reverses_sweep ? 64 : 8) * kKilobyte * kKilobyte, own_bytes);
  const auto all =
      std::make_shared<std::vector<std::optional<Streams>>>(static_cast<size_t>(threads));
  OnThreads(threads, [&](size_t i) { (*all)[i].emplace(mix, length); });
  Tally tally =
      CountSweeps(mix, static_cast<double>(length * mix.read * sizeof(uint32_t)) * threads,
                  static_cast<double>(sweeps));
  tally.threads_used = threads;
  const auto sweep = reverses_sweep ? &Streams::SweepBackAndForth : &Streams::Sweep;
  return MakeTrial({tally,
                    [=, loop = SweepLoopFor(mix_index)] {
                      OnThreads(threads,
                                [&](size_t i) { std::invoke(sweep, *(*all)[i], loop, sweeps); });
                      return std::nullopt;
                    },
                    [=] {
                      for (const auto& own : *all) own->Check();
                    }});
}

// Streams that take turns on one core, as a GPU's threads do. Each asks for its next line and
// leaves the core to the others, so `work` of theirs overlaps its wait.
class Walkers {
 public:
  Walkers(size_t bytes, size_t streams)
      : chase_(bytes / (kWordsPerLine * sizeof(uint32_t))),
        memory_(bytes, true),
        starts_(chase_.Starts(streams)),
        lines_(starts_) {
    chase_.Fill(memory_.At<uint32_t>(0), kWordsPerLine);
  }

  template <int kWork>
  void Walk(size_t rounds) {
    const uint32_t* words = memory_.At<uint32_t>(0);
    uint64_t product = product_;
    if (kWork == 0 && lines_.size() == 1) {
      // The line stays in a register, because storing it would double the latency of L1.
      size_t line = lines_[0];
      for (size_t round = 0; round < rounds; ++round) line = words[line * kWordsPerLine];
      lines_[0] = static_cast<uint32_t>(line);
    } else {
      for (size_t round = 0; round < rounds; ++round) {
        for (uint32_t& line : lines_) {
          line = words[line * kWordsPerLine];
          __builtin_prefetch(words + line * kWordsPerLine);
          product |= line;
          for (int i = 0; i < kWork; ++i) product *= product;
        }
      }
    }
    product_ = product;
    rounds_ += rounds;
  }

  void Check() const {
    for (size_t i = 0; i < lines_.size(); ++i) {
      RequireNear(lines_[i], chase_.After(starts_[i], rounds_), 0, "the end of a walk");
    }
  }

 private:
  Chase chase_;
  AlignedMemory memory_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> lines_;
  uint64_t rounds_ = 0;
  uint64_t product_ = 3;
};

template <int kWork>
BenchmarkCase WalkCeiling(const char* kind, size_t kilobytes, size_t streams) {
  const size_t bytes = kilobytes * kKilobyte;
  const auto make = [=](const Tuning&) {
    const size_t rounds = 8192 / streams;
    const auto walkers = std::make_shared<Walkers>(bytes, streams);
    if (LevelOf(bytes, 1) != "memory") walkers->Walk<0>(bytes / 16 / streams);  // Fills the cache.
    const auto accesses = static_cast<double>(rounds * streams);
    return MakeTrial({{.updates = accesses,
                       .bytes = accesses * kWordsPerLine * sizeof(uint32_t),
                       .footprint = static_cast<double>(bytes)},
                      [=] {
                        walkers->Walk<kWork>(rounds);
                        return std::nullopt;
                      },
                      [=] { walkers->Check(); }});
  };
  return MachineCase(kCeiling, kind, kProcessor, {LevelOf(bytes, 1)},
                     {Axis("kb", kilobytes), Axis("streams", streams)}, make, bytes);
}

}  // namespace

std::unique_ptr<Trial> MakeMemoryRoof(const Tally& kernel, bool reverses_sweep) {
  const auto distance = [&](const Mix& mix) {
    const Tally sweep = CountSweeps(mix, 1, 1);
    return std::abs(sweep.bytes_written / sweep.bytes - kernel.bytes_written / kernel.bytes);
  };
  const auto mix =
      static_cast<size_t>(std::ranges::min_element(kMixes, {}, distance) - kMixes.begin());
  // A step writes only one of the rows of spikes.
  const double bytes =
      std::max(kernel.footprint - kernel.updates / CHAR_BIT, 4 * kKilobyte * kernel.threads_used);
  return BandwidthTrial(mix, static_cast<size_t>(bytes), static_cast<int>(kernel.threads_used),
                        reverses_sweep);
}

std::vector<BenchmarkCase> CpuMemoryCeilings() {
  std::vector<BenchmarkCase> ceilings;
  for (const int threads : OneAndAllThreads()) {
    for (size_t mix = 0; mix < kMixes.size(); ++mix) {
      for (const size_t kilobytes : BandwidthKilobytes()) {
        const size_t bytes = kilobytes * kKilobyte;
        if (bytes / static_cast<size_t>(threads) < 4 * kKilobyte) continue;
        ceilings.push_back(MachineCase(
            kCeiling, "bandwidth", kProcessor, {kMixes[mix].name, LevelOf(bytes, threads)},
            {Axis("kb", kilobytes), Axis("t", threads)},
            [=](const Tuning&) { return BandwidthTrial(mix, bytes, threads); }, bytes));
      }
    }
  }
  constexpr size_t kPastEveryCache = 262144;
  constexpr int kWork = 16;
  for (const size_t kilobytes : {16, 128, 4096}) {
    ceilings.push_back(WalkCeiling<0>("latency", kilobytes, 1));
  }
  ceilings.push_back(WalkCeiling<kWork>("hiding", 16, 16));
  for (const size_t streams : {1, 2, 3, 4, 6, 8, 12, 16, 32}) {
    ceilings.push_back(WalkCeiling<0>("latency", kPastEveryCache, streams));
    ceilings.push_back(WalkCeiling<kWork>("hiding", kPastEveryCache, streams));
  }
  return ceilings;
}

}  // namespace spikebench
