// Puts in the holds of a lock or a pool that the trace does not show.
//
// Go records a lock only when someone parks on it, or is woken by its release. So an episode may show both
// ends of a hold, either, or neither. A lock that some episodes of a kind show is taken by all that go the
// same way through the code.
#include <algorithm>
#include <cmath>
#include <map>

#include "study/derive/derivation.hpp"
#include "study/derive/placement.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// The holds of one resource by one kind of episode.
class HoldPlacer {
 public:
  HoldPlacer(Derivation& derivation, const EpisodeKind& kind, Index resource)
      : model_(derivation.model), code_(derivation.code), kind_(kind), resource_(resource) {}

  void run() {
    for (const Index episode : kind_.episodes) learn(model_.episodes[episode].steps);
    for (auto& [stack, site] : takes_) site.placement.settle();
    for (auto& [stack, site] : gives_) {
      site.placement.settle();
      site.places = median(site.woken);
    }
    pairSites();
    for (const Index episode : kind_.episodes) {
      std::vector<Step>& steps = model_.episodes[episode].steps;
      completeHolds(steps);
      addHiddenHolds(steps);
      completeHolds(steps);
      if (model_.resources[resource_].isPool) takeAllPlaces(steps);
    }
  }

 private:
  struct Line {
    Step step;
    Placement placement;
    NameId partner = 0;  // the other end of its hold, if the trace ever shows that
    // Of an acquisition: the holds that lay within one gap, as shares of its work, and their median.
    std::vector<double> shares;
    double share = -1;
    std::vector<std::size_t> woken;  // by each release
    std::size_t places = 1;
  };

  [[nodiscard]] bool is(const Step& step, StepKind kind) const {
    return step.kind == kind && step.object == resource_;
  }

  [[nodiscard]] bool isUse(const Step& step) const { return step.usesResource() && step.object == resource_; }

  // One Lock may park more than once, and one Unlock may wake many.
  void learn(std::vector<Step>& steps) {
    std::size_t previous = steps.size();
    for (std::size_t i = 0; i < steps.size(); ++i) {
      Step& step = steps[i];
      if (!isUse(step)) continue;
      const bool follows = previous < i && gapAround(steps, code_, previous).last > i;
      const bool repeats = follows && steps[previous].kind == step.kind &&
                           code_.siteOf(steps[previous].stack) == code_.siteOf(step.stack);
      if (repeats) {
        const bool takes = step.kind == StepKind::Acquire;
        if (!takes) ++gives_[steps[previous].stack].woken.back();
        Step& needless = takes ? steps[previous] : step;
        needless.kind = StepKind::Pass;
        needless.implied = true;
        if (takes) previous = i;
        continue;
      }
      Line& line = (step.kind == StepKind::Acquire ? takes_ : gives_)[step.stack];
      line.step = {.stack = step.stack, .object = resource_, .kind = step.kind, .shared = step.shared};
      line.placement.learn(steps, code_, i);
      line.woken.push_back(1);
      if (follows && step.kind == StepKind::Release && steps[previous].kind == StepKind::Acquire)
        takes_[steps[previous].stack].shares.push_back(
            shareOf(workOf(steps, previous + 1, i), gapAround(steps, code_, i).work));
      previous = i;
    }
  }

  // An end of a hold that was put in for want of a partner has the other end's stack, and nothing is known of
  // it.
  static const Line& lineAt(const std::map<NameId, Line>& lines, NameId stack) {
    static const Line kUnknown;
    const auto line = lines.find(stack);
    return line != lines.end() ? line->second : kUnknown;
  }

  // Each acquisition goes with the first release after it in the code.
  void pairSites() {
    for (auto& [take, line] : takes_) {
      if (!line.shares.empty()) line.share = median(line.shares);
      for (const auto& [give, other] : gives_) {
        const bool follows = code_.order(give, take) == Order::After && other.step.shared == line.step.shared;
        if (follows && (line.partner == 0 || code_.order(give, line.partner) == Order::Before))
          line.partner = give;
      }
    }
    for (auto& [give, line] : gives_) {
      for (const auto& [take, other] : takes_) {
        const bool precedes = code_.order(take, give) == Order::Before &&
                              other.step.shared == line.step.shared &&
                              (other.partner == give || code_.isInFunctionOf(take, give));
        if (precedes && (line.partner == 0 || code_.order(take, line.partner) == Order::After))
          line.partner = take;
      }
    }
  }

  void addHiddenHolds(std::vector<Step>& steps) {
    const auto shows = [&](const Line& line) {
      return std::any_of(steps.begin(), steps.end(), [&](const Step& step) {
        if (!isUse(step)) return false;
        const auto at = [&](NameId stack) {
          return stack != 0 && code_.order(step.stack, stack) == Order::Same;
        };
        return at(line.step.stack) || at(line.partner) || (step.implied && step.stack == line.step.stack);
      });
    };
    for (const auto* lines : {&takes_, &gives_}) {
      for (const auto& [stack, line] : *lines) {
        if ((lines == &gives_ && line.partner != 0) || shows(line)) continue;
        const Gap gap = gapFor(steps, code_, stack);
        if (line.placement.fits(steps, gap))
          insertStep(steps, code_, gap, line.placement.offsetIn(gap), line.step);
      }
    }
  }

  // Gives the index of the release.
  std::size_t addRelease(std::vector<Step>& steps, std::size_t take) {
    const Line& line = lineAt(takes_, steps[take].stack);
    Step give = steps[take];
    give.kind = StepKind::Release;
    if (line.partner == 0) {
      // It lasts as long as the call that took it, or for a lock, the function.
      std::size_t last = take;
      for (std::size_t i = take + 1; i < steps.size() && !is(steps[i], StepKind::Acquire); ++i) {
        const bool inside = model_.resources[resource_].isPool && code_.has(give.stack, Trait::Client)
                                ? code_.isInCallOf(steps[i].stack, give.stack)
                                : code_.isInFunctionOf(steps[i].stack, give.stack);
        if (inside && steps[i].takesTime()) last = i;
        if (!inside && steps[i].acts()) break;
      }
      return insertAfterWork(steps, last + 1, 0, give);
    }
    give.stack = line.partner;
    const Gap gap = gapFor(steps, code_, line.partner, take + 1);
    const Gap whole = gapAround(steps, code_, take);
    Duration after = lineAt(gives_, line.partner).placement.offsetIn(gap);
    if (gap.first == take + 1) {
      after = line.share >= 0
                  ? std::llround(line.share * static_cast<double>(whole.work))
                  : lineAt(gives_, line.partner).placement.offsetIn(whole) - (whole.work - gap.work);
    }
    return insertStep(steps, code_, gap, after, give);
  }

  void addAcquisition(std::vector<Step>& steps, std::size_t from, std::size_t give) {
    const Line& line = lineAt(gives_, steps[give].stack);
    Step take = steps[give];
    take.kind = StepKind::Acquire;
    if (line.partner == 0) {
      // It is taken at the top of the function that lets it go.
      std::size_t first = give;
      while (first > from && (code_.isInFunctionOf(steps[first - 1].stack, take.stack) ||
                              steps[first - 1].kind == StepKind::Sighting))
        --first;
      insertAfterWork(steps, first, 0, take);
      return;
    }
    const Line& taken = lineAt(takes_, line.partner);
    Gap gap = gapFor(steps, code_, line.partner, from);
    Duration after = taken.placement.offsetIn(gap);
    if (gap.last >= give) {
      const Duration whole = gap.work;
      gap = {std::min(gap.first, give), give};
      gap.work = workOf(steps, gap.first, give);
      if (taken.share >= 0) after = gap.work - std::llround(taken.share * static_cast<double>(whole));
    }
    const Duration since = workOf(steps, gap.first, give);
    insertStep(steps, code_, gap, gap.last == give ? std::min(after, since - steps[give].held) : after,
               taken.step);
  }

  bool closes(NameId take, NameId give) {
    return take == give || lineAt(takes_, take).partner == give || lineAt(gives_, give).partner == take ||
           (lineAt(takes_, take).partner == 0 && lineAt(gives_, give).partner == 0) ||
           (code_.isInFunctionOf(take, give) && code_.order(take, give) == Order::Before);
  }

  void completeHolds(std::vector<Step>& steps) {
    std::size_t from = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (is(steps[i], StepKind::Release)) {
        addAcquisition(steps, from, i);
        ++i;
        from = i + 1;
      } else if (is(steps[i], StepKind::Acquire)) {
        const auto next = std::find_if(steps.begin() + static_cast<std::ptrdiff_t>(i) + 1, steps.end(),
                                       [&](const Step& step) { return isUse(step); });
        const bool closed =
            next != steps.end() && next->kind == StepKind::Release && closes(steps[i].stack, next->stack);
        if (closed) {
          i = static_cast<std::size_t>(next - steps.begin());
        } else {
          const auto limit = static_cast<std::size_t>(next - steps.begin());
          i = keepBefore(steps, addRelease(steps, i), limit);
        }
        from = i + 1;
      }
    }
  }

  // Whoever lets several waiters into a pool at once had as many places in it.
  void takeAllPlaces(std::vector<Step>& steps) {
    std::size_t take = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (is(steps[i], StepKind::Acquire)) take = i;
      if (!is(steps[i], StepKind::Release)) continue;
      for (std::size_t place = 1, places = lineAt(gives_, steps[i].stack).places; place < places; ++place) {
        insertAfterWork(steps, i + 1, 0, steps[i]);
        insertAfterWork(steps, take + 1, 0, steps[take]);
        i += 2;
      }
    }
  }

  // A release must not pass the next use, which was at `limit`.
  static std::size_t keepBefore(std::vector<Step>& steps, std::size_t release, std::size_t limit) {
    if (release <= limit) return release;
    const Step give = steps[release];
    steps[release].kind = StepKind::Pass;
    return insertAfterWork(steps, limit, 0, give);
  }

  Model& model_;
  Code& code_;
  const EpisodeKind& kind_;
  const Index resource_;
  std::map<NameId, Line> takes_, gives_;
};

}  // namespace

void placeHolds(Derivation& derivation, const EpisodeKind& kind, Index resource) {
  HoldPlacer(derivation, kind, resource).run();
}

}  // namespace gmpsim::derive
