#include "parallel/mpi/remote_trial.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <system_error>

#include "support/child.h"
#include "support/cores.h"
#include "support/text.h"

namespace spikebench {
namespace {

// A program whose three streams are one socket. It is to end when its input does.
class Conversation {
 public:
  explicit Conversation(std::vector<std::string> command) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "socketpair");
    }
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    const Descriptor theirs(ends[1]);
    socket_.number = ends[0];
    process_ =
        Spawn({.command = std::move(command), .leads_a_group = false}, {ends[1], ends[1], ends[1]});
  }

  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;

  ~Conversation() {
    send(socket_.number, &kRequestEnd, 1, MSG_NOSIGNAL);
    shutdown(socket_.number, SHUT_WR);
    constexpr int kPatienceMs = 10'000;
    pollfd reader{.fd = socket_.number, .events = POLLIN, .revents = 0};

    do {
      if (poll(&reader, 1, kPatienceMs) == 0) kill(process_, SIGTERM);
      if (poll(&reader, 1, kPatienceMs) == 0) kill(process_, SIGKILL);
    } while (Receive());
    waitpid(process_, nullptr, 0);
  }

  std::vector<double> Ask(char request) {
    send(socket_.number, &request, 1, MSG_NOSIGNAL);
    for (size_t start = 0;;) {
      const size_t end = printed_.find('\n', start);
      if (end == std::string::npos) {
        if (printed_.find(").", printed_.find(kLostRank)) != std::string::npos)
          throw std::runtime_error(CauseOfFailure(printed_, std::nullopt));
        if (!Receive()) throw std::runtime_error(CauseOfFailure(printed_, AwaitExitCode()));
      } else if (printed_[start] != kAnswerMark) {
        start = end + 1;
      } else {
        std::vector<double> numbers;
        for (const std::string& word : Split(printed_.substr(start + 1, end - start - 1), ' ')) {
          numbers.push_back(ParseNumber(word).value_or(0));
        }
        printed_.erase(0, end + 1);
        return numbers;
      }
    }
  }

 private:
  // The destructor reaps the process.
  [[nodiscard]] std::optional<int> AwaitExitCode() const {
    siginfo_t end{};
    waitid(P_PID, static_cast<id_t>(process_), &end, WEXITED | WNOWAIT);
    return end.si_code == CLD_EXITED ? std::optional(end.si_status) : std::nullopt;
  }

  bool Receive() {
    std::array<char, 4096> bytes{};
    const ssize_t count = read(socket_.number, bytes.data(), bytes.size());
    if (count > 0) printed_.append(bytes.data(), static_cast<size_t>(count));
    return count > 0 || (count < 0 && errno == EINTR);
  }

  pid_t process_ = -1;
  Descriptor socket_{-1};
  std::string printed_;
};

class RemoteTrial final : public Trial {
 public:
  explicit RemoteTrial(const RankGroup& group) : ranks_(MpirunCommand({group})) {
    ranks_.Ask(kRequestTimes);  // A warm-up.
    CheckAfterTiming();
  }

  std::optional<double> Iterate() override {
    if (times_.empty()) times_ = ranks_.Ask(kRequestTimes);
    const double seconds = times_.back();
    times_.pop_back();
    return seconds;
  }

  void CheckAfterTiming() override {
    times_.clear();
    const std::vector<double> values = ranks_.Ask(kRequestTally);
    size_t next = 0;
    for (const Counter& counter : kCounters) tally_.*counter.member = values.at(next++);
    for (double& time_ns : tally_.phases_ns) time_ns = values.at(next++);
  }

  Tally TakeTally() override { return tally_; }

 private:
  Conversation ranks_;
  std::vector<double> times_;
  Tally tally_;
};

}  // namespace

std::unique_ptr<Trial> MakeRemoteTrial(Job job, size_t ranks) {
  UnbindThisThread();
  job.serves = true;
  return std::make_unique<RemoteTrial>(RankGroup{std::move(job), ranks, "localhost"});
}

}  // namespace spikebench
