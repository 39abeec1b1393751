// Decides which goroutines and jobs an episode waits for, and where.
//
// An episode that comes late to its Wait finds all done, and does not park. So a wait that some episodes of a
// kind show is made by all that have started such work.
#include <algorithm>
#include <map>
#include <set>

#include "study/derive/derivation.hpp"
#include "study/derive/placement.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// Goroutines are started and joined, and jobs are submitted and awaited, in the same way.
class Joiner {
 public:
  Joiner(Derivation& derivation, const EpisodeKind& kind, StepKind start, StepKind wait)
      : d_(derivation), model_(derivation.model), kind_(kind), start_(start), wait_(wait) {}

  void run() {
    for (const Index episode : kind_.episodes) learn(model_.episodes[episode].steps);
    if (waits_.empty()) return;
    placement_.settle();
    for (const Index episode : kind_.episodes) place(model_.episodes[episode].steps);
  }

 private:
  struct Tally {
    std::int64_t inTime = 0, all = 0;
  };

  // When it and all that it set off had done their work.
  [[nodiscard]] Time doneAt(Index episode) const {
    const std::vector<Step>& steps = model_.episodes[episode].steps;
    const auto last =
        std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) { return step.stack != 0; });
    return last == steps.rend() ? steps.back().at : last->at;
  }

  void learn(const std::vector<Step>& steps) {
    const auto last =
        std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) { return step.kind == wait_; });
    if (last == steps.rend()) return;
    const auto index = static_cast<std::size_t>(steps.rend() - last - 1);
    ++waits_[last->stack];
    placement_.learn(steps, d_.code, index);
    for (std::size_t i = 0; i < index; ++i) {
      if (steps[i].kind == wait_) answering_.insert(steps[i].object);
      if (steps[i].kind != start_) continue;
      Tally& tally = started_[model_.episodes[steps[i].child].kind];
      ++tally.all;
      tally.inTime += int{doneAt(steps[i].child) <= steps[index + 1].at};
    }
    answering_.insert(last->object);
  }

  // Whether the job, or one that it passes its work on to, is of a queue whose workers answer this kind.
  // Marks the steps that pass it on.
  bool traceAnswer(Index job, Index queue) {
    if (answering_.contains(queue)) return true;
    for (Step& step : model_.episodes[job].steps) {
      if (step.kind != StepKind::Submit || step.awaited) continue;
      const bool answered = traceAnswer(step.child, step.object);
      if (!answered) continue;
      step.forwards = true;
      return true;
    }
    return false;
  }

  bool isJoined(const Step& step) {
    if (d_.roles.helps(d_.stretches[step.child].life)) return false;
    const Tally& tally = started_[model_.episodes[step.child].kind];
    return 2 * tally.inTime > tally.all;
  }

  // A step of a scenario waits for all at once, so of several in a row only the last is kept.
  void place(std::vector<Step>& steps) {
    std::size_t owedSince = steps.size(), latestWait = steps.size();
    for (std::size_t i = 0; i < steps.size(); ++i) {
      Step& step = steps[i];
      if (step.kind == wait_) {
        step.object = kNoIndex;
        const bool continues = latestWait < i;
        if (continues) steps[latestWait].kind = StepKind::Pass;
        if (!continues && owedSince > i) step.kind = StepKind::Pass;
        latestWait = step.kind == wait_ ? i : steps.size();
        owedSince = steps.size();
      } else if (step.kind == start_) {
        step.awaited = start_ == StepKind::Submit ? traceAnswer(step.child, step.object) : isJoined(step);
        if (!step.awaited) continue;
        owedSince = i;
        latestWait = steps.size();
      }
    }
    if (owedSince == steps.size()) return;
    const Step wait{.stack = commonest(waits_), .kind = wait_};
    const Gap gap = gapFor(steps, d_.code, wait.stack, owedSince + 1);
    insertStep(steps, d_.code, gap, placement_.offsetIn(gap), wait);
  }

  Derivation& d_;
  Model& model_;
  const EpisodeKind& kind_;
  const StepKind start_, wait_;
  std::map<NameId, int> waits_;
  std::map<Index, Tally> started_;  // by the kind of the child
  std::set<Index> answering_;       // queues
  Placement placement_;
};

// Gives whether the episode or one that it set off replies, and takes any further reply out.
bool keepFirstReply(Model& model, Index episode, bool replied) {
  for (Step& step : model.episodes[episode].steps) {
    if (step.kind == StepKind::Reply && replied) step.kind = StepKind::Pass;
    replied |= step.kind == StepKind::Reply;
    if (step.child == kNoIndex || !step.acts()) continue;
    const bool childReplied = keepFirstReply(model, step.child, replied);
    step.leadsToReply = childReplied && !replied;
    replied = childReplied;
  }
  return replied;
}

// Where another goroutine writes the reply, matching jobs in order may give a request two writes, or none.
void replyOnce(Model& model) {
  for (const EpisodeKind& kind : model.kinds) {
    if (!kind.isRoot()) continue;
    for (Index episode : kind.episodes) {
      if (keepFirstReply(model, episode, kind.drive != Drive::Request)) continue;
      while (true) {
        std::vector<Step>& steps = model.episodes[episode].steps;
        const auto passesOn = std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) {
          return step.kind == StepKind::Submit && !step.awaited;
        });
        if (passesOn == steps.rend()) break;
        passesOn->leadsToReply = true;
        episode = passesOn->child;
      }
      std::vector<Step>& steps = model.episodes[episode].steps;
      steps.back().kind = StepKind::Reply;
      steps.push_back({.at = steps.back().at});
    }
  }
}

}  // namespace

void placeJoins(Derivation& derivation) {
  for (const EpisodeKind& kind : derivation.model.kinds) {
    Joiner(derivation, kind, StepKind::Go, StepKind::Join).run();
    Joiner(derivation, kind, StepKind::Submit, StepKind::Await).run();
  }
  replyOnce(derivation.model);
}

}  // namespace gmpsim::derive
