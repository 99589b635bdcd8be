#include "support/interrupt.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace spikebench {
namespace {

// A signal handler can reach nothing but a global. It writes the signal's number to this pipe.
std::array<int, 2> signal_pipe = {-1, -1};

void NoteSignal(int signal) {
  const int saved_errno = errno;
  const auto byte = static_cast<char>(signal);
  [[maybe_unused]] const ssize_t written = write(signal_pipe[1], &byte, 1);
  errno = saved_errno;
}

}  // namespace

void HoldInterrupts() {
  if (signal_pipe[0] >= 0) return;
  if (pipe(signal_pipe.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "pipe");
  for (const int end : signal_pipe) {
    fcntl(end, F_SETFD, FD_CLOEXEC);
    fcntl(end, F_SETFL, O_NONBLOCK);
  }
  struct sigaction action{};
  action.sa_handler = NoteSignal;
  action.sa_flags = SA_RESTART;
  WakeOnPauses(false);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    const bool under_nohup = signal == SIGHUP && before.sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(signal, &action, nullptr);
  }
}

void WakeOnPauses(bool wakes) {
  HoldInterrupts();
  struct sigaction action{};
  action.sa_handler = NoteSignal;
  action.sa_flags = SA_RESTART | (wakes ? 0 : SA_NOCLDSTOP);
  sigaction(SIGCHLD, &action, nullptr);
}

void SleepUntilSignal(SteadyClock::time_point deadline) {
  pollfd reader{.fd = signal_pipe[0], .events = POLLIN, .revents = 0};
  poll(&reader, 1, static_cast<int>(std::clamp(1 - 1000 * SecondsSince(deadline), 0.0, 1e9)));
  char signal = 0;
  while (read(signal_pipe[0], &signal, 1) == 1) {
    if (signal != SIGCHLD) throw Interrupted{signal};
  }
}

SteadyClock::time_point SecondsFromNow(double seconds) {
  constexpr double kYear = 365 * 86400.0;
  return SteadyClock::now() + std::chrono::duration_cast<SteadyClock::duration>(
                                  std::chrono::duration<double>(std::min(seconds, kYear)));
}

double SecondsSince(SteadyClock::time_point start) {
  return std::chrono::duration<double>(SteadyClock::now() - start).count();
}

}  // namespace spikebench
