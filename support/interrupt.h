// Turns Ctrl-C into an exception, so that destructors stop children and remove what they made.
#pragma once

#include <chrono>

namespace spikebench {

using SteadyClock = std::chrono::steady_clock;

// This is not a std::exception, so that no handler for errors swallows it.
struct Interrupted {
  int signal = 0;
};

// From now on SIGINT, SIGTERM and SIGHUP are held until the next SleepUntilSignal().
void HoldInterrupts();

// Whether SleepUntilSignal() also returns when a child is stopped. At first it does not.
void WakeOnPauses(bool wakes);

// Returns at the deadline, or sooner if a child has ended. Throws Interrupted, once for each
// signal.
void SleepUntilSignal(SteadyClock::time_point deadline);

SteadyClock::time_point SecondsFromNow(double seconds);
double SecondsSince(SteadyClock::time_point start);

}  // namespace spikebench
