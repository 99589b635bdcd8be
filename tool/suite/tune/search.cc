#include "tool/suite/tune/search.h"

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/stopwatch.h"
#include "support/terminal.h"
#include "tool/suite/profile/kernel_comparison.h"

namespace spikebench {
namespace {

constexpr size_t kPairsToConfirm = 24;
// A smaller gain is not worth a setting.
constexpr double kGainWorthASetting = 1.01;

struct OutOfTime {};

class Search {
 public:
  Search(Subject subject, SteadyClock::time_point deadline)
      : subject_(std::move(subject)), deadline_(deadline) {}

  // One knob at a time, from the best so far, until a whole pass changes nothing.
  void Climb(const std::vector<Knob>& knobs) {
    // Confirming gets no more than two fifths of the time.
    most_reserved_s_ = -0.4 * SecondsSince(deadline_);
    for (bool changed = true; changed;) {
      changed = false;
      for (const Knob& knob : knobs) {
        std::vector<Settings> challengers;
        for (const std::string& value : knob.values) {
          Settings settings = best_;
          settings[knob.name] = value;
          if (tried_.insert(settings).second) challengers.push_back(settings);
        }
        changed = Race(challengers, 3) || changed;
      }
    }
  }

  void TryAll(const std::vector<Knob>& knobs) {
    std::vector<Settings> all(1);
    for (const Knob& knob : knobs) {
      for (const Settings& partial : std::exchange(all, {})) {
        for (const std::string& value : knob.values) all.emplace_back(partial)[knob.name] = value;
      }
    }
    Race(all, kLeastPairsOfAGain);
  }

  // The search favours whatever was lucky, so only fresh pairs count.
  SearchResult Confirm() {
    SearchResult result{{subject_.kernel, subject_.neurons}, measured_, "nothing was faster"};
    if (best_.empty()) return result;
    most_reserved_s_ = 0;
    KernelComparison comparison({With({}), With(best_)});
    try {
      Reach(comparison, kPairsToConfirm);
    } catch (const OutOfTime&) {
      result.remark = "the budget ended before a gain was confirmed";
      result.finished = false;
    } catch (const KernelFailure& failure) {
      result.remark = Spell(best_) + " failed: " + failure.what();
      return result;
    }
    if (comparison.Pairs() < kLeastPairsOfAGain) return result;
    const Ratio gain = comparison.Gain();
    if (gain.low <= 1)
      return {result.tuned, measured_, "fresh pairs did not confirm " + Spell(best_)};
    return {{subject_.kernel, subject_.neurons, best_, gain}, measured_, ""};
  }

  // So that a later failure is the candidate's own.
  void RequireDefaultWorks() {
    KernelComparison({With({}), With({})}).Measure(1, 1, {.budget_s = SecondsLeft()});
  }

 private:
  struct Challenger {
    Settings settings;
    KernelComparison comparison;
    Ratio gain{};
  };

  [[nodiscard]] Subject With(const Settings& settings) const {
    Subject subject = subject_;
    if (!settings.empty()) subject.arguments.push_back("--tune=" + Spell(settings));
    return subject;
  }

  // What confirming needs is kept back.
  [[nodiscard]] double SecondsLeft() const {
    return -SecondsSince(deadline_) - std::min(most_reserved_s_, (kPairsToConfirm + 2) * pair_s_);
  }

  // Also learns what a pair costs.
  void Reach(KernelComparison& comparison, size_t pairs) {
    const size_t before = comparison.Pairs();
    if (before >= pairs) return;
    const Stopwatch watch;
    comparison.Measure(pairs, pairs, {.budget_s = SecondsLeft()});
    if (comparison.Pairs() < pairs) throw OutOfTime();
    pair_s_ = std::max(0.8 * pair_s_, watch.Seconds() / static_cast<double>(pairs - before));
  }

  // Each process checks its kernel against the reference before it times it.
  void Measure(Challenger& challenger, size_t pairs) {
    try {
      const bool is_new = challenger.comparison.Pairs() == 0;
      Reach(challenger.comparison, pairs);
      measured_ += is_new ? 1 : 0;
      challenger.gain = challenger.comparison.Gain();
    } catch (const KernelFailure& failure) {
      PrintMessage(fmt::format("Dropped {}: {}", Spell(challenger.settings), failure.what()));
      challenger.gain.value = 0;
    }
  }

  // Each round drops the losers and the slower half, and doubles the pairs of the rest. Returns
  // whether one beat the best so far.
  bool Race(const std::vector<Settings>& challengers, size_t pairs) {
    std::vector<Challenger> field;
    for (const Settings& settings : challengers)
      field.push_back({settings, KernelComparison({With(best_), With(settings)})});
    for (const size_t enough = 2 * pairs; !field.empty(); pairs *= 2) {
      for (Challenger& challenger : field) Measure(challenger, pairs);
      std::erase_if(field, [&](const Challenger& one) {
        return one.gain.value < (pairs < enough ? 1 : kGainWorthASetting);
      });
      std::ranges::sort(field, std::greater(),
                        [](const Challenger& one) { return one.gain.value; });
      if (field.size() == 1 && pairs >= enough && (field[0].gain.low > 1 || pairs > enough)) {
        best_ = field[0].settings;
        return true;
      }
      field.erase(field.begin() + static_cast<ptrdiff_t>(
                                      std::min(DivideRoundingUp(field.size(), 2), size_t{8})),
                  field.end());
    }
    return false;
  }

  Subject subject_;
  SteadyClock::time_point deadline_;
  double most_reserved_s_ = 0;
  double pair_s_ = 0;
  size_t measured_ = 0;
  Settings best_;
  std::set<Settings> tried_;
};

}  // namespace

SearchResult SearchSettings(const Subject& subject, const std::vector<Knob>& knobs,
                            SteadyClock::time_point deadline, bool exhaustive) {
  Search search(subject, exhaustive ? SecondsFromNow(1e9) : deadline);
  search.RequireDefaultWorks();
  bool finished = true;
  try {
    exhaustive ? search.TryAll(knobs) : search.Climb(knobs);
  } catch (const OutOfTime&) {
    finished = false;
  }
  SearchResult result = search.Confirm();
  result.finished = result.finished && finished;
  if (!finished && result.tuned.settings.empty())
    result.remark += ", in the part that the budget covered";
  if (result.candidates == 0) result.remark = "the budget covered no candidate";
  return result;
}

}  // namespace spikebench
