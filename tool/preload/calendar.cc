// Is loaded into each process whose instructions are counted. Its calendar then starts at a moment
// that depends only on SPIKEBENCH_LAYOUT. It must not need the C++ library.
#include <dlfcn.h>
#include <sys/time.h>

#include <ctime>

#include "tool/preload/layout_number.h"

namespace {

constexpr long long kBillion = 1'000'000'000;
constexpr long long kFirstSecond = 1'600'000'000;
constexpr long long kSecondsBetweenLayouts = 8'765'432;  // Changes the month, the day and the hour.

decltype(&clock_gettime) systems_clock = nullptr;
long long shift_ns = 0;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* moment) noexcept {
  if (systems_clock == nullptr)
    systems_clock = reinterpret_cast<decltype(systems_clock)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const int status = systems_clock(clock, moment);
  if (status != 0 || (clock != CLOCK_REALTIME && clock != CLOCK_REALTIME_COARSE)) return status;
  long long now_ns = moment->tv_sec * kBillion + moment->tv_nsec;
  if (shift_ns == 0)
    shift_ns = (kFirstSecond + kSecondsBetweenLayouts * LayoutOfThisProcess()) * kBillion - now_ns;
  now_ns += shift_ns;
  *moment = {now_ns / kBillion, now_ns % kBillion};
  return 0;
}

extern "C" int gettimeofday(timeval* moment, void* /*zone*/) noexcept {
  timespec now{};
  const int status = clock_gettime(CLOCK_REALTIME, &now);
  *moment = {now.tv_sec, now.tv_nsec / 1000};
  return status;
}

extern "C" time_t time(time_t* seconds) noexcept {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  if (seconds != nullptr) *seconds = now.tv_sec;
  return now.tv_sec;
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
