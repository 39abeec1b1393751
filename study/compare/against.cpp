#include "study/compare/against.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/text.hpp"
#include "study/compare/standstill.hpp"
#include "study/compare/timing.hpp"
#include "workload/scenario/demand.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim {
namespace {

bool sameOutcome(const ActorStep& a, const ActorStep& b) {
  return a.op == b.op && a.pc == b.pc && a.error == b.error && a.value == b.value;
}

std::optional<ev::RunEnd> endingOf(const ActorLog& log) {
  const bool ended = log.last.index != kNoEvent && log.last.event.is<ev::RunEnd>();
  return ended ? std::optional(log.last.event.as<ev::RunEnd>()) : std::nullopt;
}

std::int64_t stepsAfter(Time time, std::span<const ActorStep> steps) {
  return std::count_if(steps.begin(), steps.end(), [time](const ActorStep& step) { return step.t > time; });
}

enum Side : std::uint8_t { kTraceSide, kRecordedSide };

constexpr Side opposite(Side side) { return side == kTraceSide ? kRecordedSide : kTraceSide; }

const char* nameOfSide(Side side) { return side == kTraceSide ? "the trace" : "the recorded trace"; }

class StepComparer {
 public:
  StepComparer(const ActorLog& trace, const ActorLog& recorded, const Scenario& scenario,
               const Scenario& other)
      : trace_(trace),
        recorded_(recorded),
        scenario_(scenario),
        timing_(scenario, other),
        standstills_{StandstillFinder(trace), StandstillFinder(recorded)} {}

  StepComparison run() {
    if (trace_.duplicate) differ(*trace_.duplicate, "an actor begins a second time");
    trusted_[kTraceSide].resize(trace_.actors.slots());
    trusted_[kRecordedSide].resize(recorded_.actors.slots());
    for (Slot slot = 0; slot < trace_.actors.slots(); ++slot) {
      const Slot twin = recorded_.actors.slotOf(trace_.actors[slot].id);
      twin == kNoSlot ? noteLone(kTraceSide, slot) : compareActors(slot, twin);
    }
    for (Slot slot = 0; slot < recorded_.actors.slots(); ++slot) {
      if (trace_.actors.slotOf(recorded_.actors[slot].id) == kNoSlot) noteLone(kRecordedSide, slot);
    }
    // Clients send their requests whatever the server does, so those are no evidence that it did the same.
    const StepComparison goroutines = result_;
    trace_.clients.forEach(
        [&](const ClientActor& client) { compareClients(&client, recorded_.clients.find(client.id)); });
    recorded_.clients.forEach([&](const ClientActor& client) {
      if (trace_.clients.find(client.id) == nullptr) compareClients(nullptr, &client);
    });
    judgeShortfalls();
    for (const Side side : {kTraceSide, kRecordedSide}) {
      if (!result_.finding) result_.finding = findHang(side, goroutines.steps);
    }
    if (!result_.finding) result_.finding = findTooLittle(goroutines);
    return result_;
  }

 private:
  // The first thing that one run has not done although the other has.
  struct Shortfall {
    std::int64_t actors = 0;
    std::string text;
    const ProgramActor* actor = nullptr;  // in the trace
    std::int64_t stepsAfterEnd = 0;       // not compared, and made by the other run when this one was over
  };

  [[nodiscard]] const ActorLog& log(Side side) const { return side == kTraceSide ? trace_ : recorded_; }

  // Whether the actor was started by steps that both runs agree on.
  [[nodiscard]] bool comparable(Side side, const ProgramActor& actor) const {
    return actor.parent == kNoSlot || actor.bornAfter < trusted_[side][actor.parent];
  }

  void compareActors(Slot slot, Slot twin) {
    const ProgramActor& a = trace_.actors[slot];
    const ProgramActor& b = recorded_.actors[twin];
    ++result_.actors;
    result_.steps += static_cast<std::int64_t>(std::max(a.steps.size(), b.steps.size()));
    // Of two goroutines that serve one listener, the first to get there wins.
    const bool sameParent = a.parent == kNoSlot || b.parent == kNoSlot ||
                            trace_.actors[a.parent].id == recorded_.actors[b.parent].id;
    if (!comparable(kTraceSide, a) || !comparable(kRecordedSide, b) || !sameParent) return;

    const std::size_t common = std::min(a.steps.size(), b.steps.size());
    std::size_t agreed = 0;
    bool disturbed = false;
    for (; agreed < common && sameOutcome(a.steps[agreed], b.steps[agreed]); ++agreed) {
      const ActorStep& step = a.steps[agreed];
      disturbed |= step.error == IoError::Reset || step.error == IoError::BrokenPipe ||
                   (step.op == Op::Write && (step.peerGone || b.steps[agreed].peerGone));
    }
    result_.compared += static_cast<std::int64_t>(agreed);
    trusted_[kTraceSide][slot] = trusted_[kRecordedSide][twin] = agreed + 1;
    noteDelays(kTraceSide, a, b, agreed);
    noteDelays(kRecordedSide, b, a, agreed);
    if (agreed < common) {
      partedConnections_.insert(a.connection);
      partAt(agreed, a, b, disturbed);
    } else if (a.steps.size() != b.steps.size()) {
      fallsShort(a.steps.size() < b.steps.size() ? kTraceSide : kRecordedSide, a, b);
    }
  }

  void noteDelays(Side side, const ProgramActor& actor, const ProgramActor& twin, std::size_t agreed) {
    if (const auto due = dueToBegin(side, twin)) standstills_[side].noteDone(*due, actor.begun.event.t);
    for (std::size_t step = 0; step < agreed; ++step)
      standstills_[side].noteDone(dueTime(actor, twin, step), actor.steps[step].t);
  }

  // When the run on `side` should begin the actor that is `twin` in the other. Nothing if its parent has not
  // come that far.
  [[nodiscard]] std::optional<Time> dueToBegin(Side side, const ProgramActor& twin) const {
    if (twin.serves || twin.parent == kNoSlot) return twin.begun.event.t;
    const ProgramActor* parent = log(side).actors.find(log(opposite(side)).actors[twin.parent].id);
    if (parent == nullptr || twin.bornAfter >= parent->steps.size()) return std::nullopt;
    return std::max(twin.begun.event.t, parent->steps[twin.bornAfter].t);
  }

  // The first `agreed` steps have the same outcomes, and the next has not.
  void partAt(std::size_t agreed, const ProgramActor& a, const ProgramActor& b, bool disturbed) {
    const ActorStep& mine = a.steps[agreed];
    const ActorStep& theirs = b.steps[agreed];
    if (mine.op == theirs.op && mine.pc == theirs.pc &&
        timing_.mayDiffer(mine, theirs, a.serves, disturbed)) {
      ++result_.stopped;
      return;
    }
    const std::string both =
        mine.op == Op::Mark && mine.pc == theirs.pc
            ? "notes another label or index than in the recorded trace"
            : fmt::format("is {}, but in the recorded trace {}", describe(mine), describe(theirs));
    differ(eventOf(a, mine), fmt::format("step {} of {} {}", agreed + 1, describe(kTraceSide, a), both), &a,
           agreed);
  }

  void fallsShort(Side side, const ProgramActor& a, const ProgramActor& b) {
    const ProgramActor& shorter = side == kTraceSide ? a : b;
    const ProgramActor& longer = side == kTraceSide ? b : a;
    const std::span<const ActorStep> rest = std::span(longer.steps).subspan(shorter.steps.size());
    const ActorStep& next = rest.front();
    if (next.op == Op::Serve && shorter.exited.index == kNoEvent) {
      ++result_.stopped;
      return;
    }
    const auto text = [&] {
      return fmt::format("{} never completes {}", describe(kTraceSide, a), describe(next));
    };
    if (shorter.exited.index != kNoEvent) {
      return differ(side == kTraceSide ? a.exited : eventOf(a, next),
                    (side == kTraceSide ? "" : "in the recorded trace ") + text(), &a, shorter.steps.size());
    }
    noteShortfall(side, text, &a);
    shortfalls_[side].stepsAfterEnd += stepsAfter(log(side).last.event.t, rest);
    standstills_[opposite(side)].noteAhead(shorter.program, std::ssize(rest));
    // An injected reset ends a read for which no bytes would ever have come.
    if (next.error == IoError::Reset && !next.peerGone) return;
    standstills_[side].noteUndone({&shorter, &longer, dueTime(shorter, longer, shorter.steps.size()),
                                   timing_.waitsForOthers(next, shorter.serves)});
  }

  // An actor of one run that the other does not have.
  void noteLone(Side side, Slot slot) {
    const ProgramActor& actor = log(side).actors[slot];
    ++result_.actors;
    result_.steps += static_cast<std::int64_t>(actor.steps.size());
    shortfalls_[opposite(side)].stepsAfterEnd += stepsAfter(log(opposite(side)).last.event.t, actor.steps);
    if (!comparable(side, actor)) return;
    const ClientActor* client = log(opposite(side)).clients.find(actor.connection);
    if (actor.serves && (timing_.abortsAccepts() || (client != nullptr && client->broken))) {
      ++result_.stopped;
      return;
    }
    noteShortfall(
        opposite(side), [&] { return describe(side, actor) + " never begins"; },
        side == kTraceSide ? &actor : nullptr);
    // A client whose connection took another course may have had no reason to connect again.
    if (actor.serves && partedConnections_.contains(actor.connection)) return;
    if (const auto due = dueToBegin(opposite(side), actor))
      standstills_[opposite(side)].noteUndone({nullptr, &actor, *due});
  }

  void compareClients(const ClientActor* a, const ClientActor* b) {
    static const ClientActor kNone;
    const ClientActor& mine = a != nullptr ? *a : kNone;
    const ClientActor& theirs = b != nullptr ? *b : kNone;
    const ConnectionId id = a != nullptr ? mine.id : theirs.id;
    ++result_.actors;
    result_.steps += static_cast<std::int64_t>(std::max(mine.requests.size(), theirs.requests.size()));
    const auto [left, right] = std::mismatch(
        mine.requests.begin(), mine.requests.end(), theirs.requests.begin(), theirs.requests.end(),
        [](const IndexedEvent& x, const IndexedEvent& y) { return x.event.bits() == y.event.bits(); });
    const std::int64_t agreed = left - mine.requests.begin();
    result_.compared += agreed;
    if (left != mine.requests.end() && right != theirs.requests.end()) {
      const auto recorded = right->event.as<ev::RequestArrive>();
      return differ(*left,
                    fmt::format("request {} of connection {} sends {} bytes for {} in the recorded trace",
                                agreed + 1, id, recorded.bytes, recorded.reply));
    }
    if (mine.requests.size() == theirs.requests.size()) return;
    const Side side = mine.requests.size() < theirs.requests.size() ? kTraceSide : kRecordedSide;
    // A client learns sooner or later that the server has closed.
    if ((side == kTraceSide ? mine : theirs).broken) {
      ++result_.stopped;
      return;
    }
    noteShortfall(
        side, [&] { return fmt::format("connection {} never sends request {}", id, agreed + 1); }, nullptr);
  }

  template <class Text>
  void noteShortfall(Side side, Text text, const ProgramActor* actor) {
    if (shortfalls_[side].actors++ > 0) return;
    shortfalls_[side].text = text();
    shortfalls_[side].actor = actor;
  }

  void judgeShortfalls() {
    for (const Side side : {kTraceSide, kRecordedSide}) {
      const Shortfall& shortfall = shortfalls_[side];
      if (shortfall.actors == 0) continue;
      const std::optional<ev::RunEnd> ending = endingOf(log(side));
      const std::optional<ev::RunEnd> other = endingOf(log(opposite(side)));
      const Outcome outcome = ending ? ending->outcome : Outcome::Interrupted;
      if (outcome == Outcome::Finished || (outcome == Outcome::Panic && other && other->outcome == outcome)) {
        result_.cutOff += shortfall.actors;
      } else if (endsStuck(side) && (timing_.orderMatters() || result_.stopped > 0)) {
        result_.stopped += shortfall.actors;
      } else {
        differ(trace_.last,
               fmt::format("{}{}, and the run {}", side == kTraceSide ? "" : "in the recorded trace ",
                           shortfall.text,
                           outcome == Outcome::Interrupted ? "is partial" : "ends as " + nameOf(outcome)),
               shortfall.actor, SIZE_MAX);
      }
    }
  }

  [[nodiscard]] bool endsStuck(Side side) const {
    const std::optional<ev::RunEnd> ending = endingOf(log(side));
    return ending && (ending->outcome == Outcome::Deadlock || ending->outcome == Outcome::Stalled);
  }

  [[nodiscard]] std::optional<Finding> findHang(Side side, std::int64_t allSteps) const {
    if (endsStuck(side)) {
      if (endsStuck(opposite(side)) || shortfalls_[side].actors == 0) return std::nullopt;
      return Finding{Rule::NoHang, fmt::format("{} ends as {}, and {} does not: {}", nameOfSide(side),
                                               nameOf(log(side).last.event.as<ev::RunEnd>().outcome),
                                               nameOfSide(opposite(side)), shortfalls_[side].text)};
    }
    const std::optional<Undone> undone = standstills_[side].find(allSteps);
    if (!undone) return std::nullopt;
    const std::string what = undone->actor == nullptr
                                 ? describe(opposite(side), *undone->twin) + " never begins"
                                 : fmt::format("{} never completes {}", describe(side, *undone->actor),
                                               describe(undone->twin->steps[undone->stepsDone()]));
    return Finding{
        Rule::NoHang,
        fmt::format("{} hangs: {}, which going by {} was due at {}, {} before the end", nameOfSide(side),
                    what, nameOfSide(opposite(side)), formatDuration(undone->due),
                    formatDuration(log(side).last.event.t - undone->due))};
  }

  // A run may be several times slower than the other, as on a machine with fewer CPUs, and still do the same
  // work. Its `duration` is the user's choice, so less is allowed for that.
  [[nodiscard]] std::optional<Finding> findTooLittle(const StepComparison& goroutines) const {
    const auto tooLittle = [&](const std::string& cause) {
      return Finding{Rule::SomethingCompared,
                     fmt::format("only {} of the goroutines' {} steps could be compared: {}",
                                 formatCount(goroutines.compared), formatCount(goroutines.steps), cause)};
    };
    if (goroutines.steps == 0)
      return Finding{Rule::SomethingCompared,
                     "no goroutine completes a step, so there is nothing to compare"};
    for (const Side side : {kTraceSide, kRecordedSide}) {
      const std::optional<ev::RunEnd> ending = endingOf(log(side));
      if (!ending || ending->reason != EndReason::Duration) continue;
      if (shortfalls_[side].stepsAfterEnd * 2 <= goroutines.steps) continue;
      return tooLittle(
          fmt::format("{} ends at {}, and most of them come later; give both runs the same duration",
                      nameOfSide(side), formatDuration(log(side).last.event.t)));
    }
    if (goroutines.compared * 10 >= goroutines.steps) return std::nullopt;
    return tooLittle(result_.stopped > 0
                         ? "a match needs a tenth, and timing sent the runs different ways before that"
                         : "a match needs a tenth, and one run ended before it had come that far");
  }

  // Keeps the earliest. The actor's steps before `step` are what led to it.
  void differ(const IndexedEvent& at, std::string message, const ProgramActor* actor = nullptr,
              std::size_t step = 0) {
    constexpr std::size_t kLeadUpSteps = 8;
    if (result_.finding && result_.finding->at.index <= at.index) return;
    result_.finding = {Rule::SameSteps, std::move(message), at};
    if (actor == nullptr) return;
    result_.finding->leadUp.push_back(actor->begun);
    step = std::min(step, actor->steps.size());
    for (std::size_t i = step - std::min(step, kLeadUpSteps); i < step; ++i) {
      result_.finding->leadUp.push_back(eventOf(*actor, actor->steps[i]));
    }
  }

  static IndexedEvent eventOf(const ProgramActor& actor, const ActorStep& step) {
    const ev::Step fields{step.op, step.error, step.pc, step.op == Op::Mark ? 0 : step.value};
    return {step.event, Event::make(step.t, kNoM, kNoP, actor.begun.event.g, fields)};
  }

  [[nodiscard]] std::string describe(Side side, const ProgramActor& actor) const {
    const std::string name = fmt::format("`{}`", log(side).header.names[actor.program]);
    if (actor.serves) return fmt::format("{} for connection {}", name, actor.connection);
    return side == kTraceSide ? fmt::format("G{} {}", actor.begun.event.g, name) : name;
  }

  [[nodiscard]] std::string describe(const ActorStep& step) const {
    std::string text = nameOf(step.op);
    if (step.op == Op::Read || step.op == Op::Write) {
      text += fmt::format(" of {} bytes", step.value);
    } else if (step.value != 0 && step.op != Op::Mark) {
      text += fmt::format(" {}", step.value);
    }
    if (step.error != IoError::None) text += " with " + nameOf(step.error);
    const bool known = step.pc < scenario_.code.size() && !scenario_.code[step.pc].path.empty();
    return known ? fmt::format("{} ({})", text, scenario_.code[step.pc].path) : text;
  }

  const ActorLog& trace_;
  const ActorLog& recorded_;
  const Scenario& scenario_;
  TimingModel timing_;
  // By side and slot: one more than the number of steps that agree, or 0 if the actor was not compared.
  std::array<std::vector<std::size_t>, 2> trusted_;
  std::array<Shortfall, 2> shortfalls_;
  std::array<StandstillFinder, 2> standstills_;
  std::set<ConnectionId> partedConnections_;
  StepComparison result_;
};

}  // namespace

StepComparison compareSteps(const ActorLog& trace, const ActorLog& recorded) {
  const auto refuse = [](std::string message) {
    return StepComparison{.finding = Finding{Rule::SameWorkload, std::move(message)}};
  };
  if (trace.header.scenario.empty())
    return refuse("the trace carries no scenario, so it has no steps to compare");
  if (recorded.header.scenario.empty())
    return refuse("the recorded trace carries no scenario, so it has no steps to compare");
  const Scenario mine = parseScenario(trace.header.scenario, "the trace's scenario");
  const Scenario theirs = parseScenario(recorded.header.scenario, "the recorded trace's scenario");
  if (const auto path = firstDifference(demandOf(mine), demandOf(theirs)))
    return refuse("the workloads differ at " + *path);
  if (trace.header.seed != recorded.header.seed) {
    return refuse(
        fmt::format("the seed is {}, but {} in the recorded trace", trace.header.seed, recorded.header.seed));
  }
  return StepComparer(trace, recorded, mine, theirs).run();
}

StepComparison compareSteps(const Trace& trace, const Trace& recorded) {
  ActorLog mine;
  ActorLog theirs;
  trace.sendTo(mine);
  recorded.sendTo(theirs);
  return compareSteps(mine, theirs);
}

}  // namespace gmpsim
