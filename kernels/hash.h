#pragma once

#include <cstdint>

namespace spikebench {

// SplitMix64's output function. Unlike <random>'s distributions it is the same on every platform.
constexpr uint64_t HashIndex(uint64_t index) {
  uint64_t x = (index + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

}  // namespace spikebench
