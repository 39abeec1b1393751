#include "study/compare/against.hpp"

#include <algorithm>
#include <set>

#include "study/compare/hang.hpp"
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

ComparedRun runOn(Side side) { return side == kTraceSide ? ComparedRun::Trace : ComparedRun::Recorded; }

class StepComparer {
 public:
  StepComparer(const ActorLog& trace, const ActorLog& recorded, const Scenario& scenario,
               const Scenario& other)
      : trace_(trace),
        recorded_(recorded),
        scenario_(scenario),
        timing_(scenario, other),
        hangs_{HangDetector(trace), HangDetector(recorded)} {}

  StepComparison run() {
    if (trace_.duplicate) differ(*trace_.duplicate, findingOf(Violation::ActorBeginsTwice));
    trusted_[kTraceSide].resize(trace_.actors.slots());
    trusted_[kRecordedSide].resize(recorded_.actors.slots());
    for (Slot slot = 0; slot < trace_.actors.slots(); ++slot) {
      const Slot twin = recorded_.actors.slotOf(trace_.actors[slot].id);
      if (twin == kNoSlot) {
        noteLone(kTraceSide, slot);
      } else {
        compareActors(slot, twin);
      }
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
    Omission omission;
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
    bool disturbed = timing_.routesByTiming(a.connection);
    for (; agreed < common && sameOutcome(a.steps[agreed], b.steps[agreed]); ++agreed) {
      const ActorStep& step = a.steps[agreed];
      disturbed |= step.error == IoError::Reset || step.error == IoError::BrokenPipe ||
                   (step.op == Op::Write && (step.peerGone || b.steps[agreed].peerGone));
    }
    result_.compared += static_cast<std::int64_t>(agreed);
    trusted_[kTraceSide][slot] = agreed + 1;
    trusted_[kRecordedSide][twin] = agreed + 1;
    noteDelays(kTraceSide, a, b, agreed);
    noteDelays(kRecordedSide, b, a, agreed);
    if (agreed < common) {
      divergedConnections_.insert(a.connection);
      divergeAt(agreed, a, b, disturbed);
    } else if (a.steps.size() != b.steps.size()) {
      fallsShort(a.steps.size() < b.steps.size() ? kTraceSide : kRecordedSide, a, b);
    }
  }

  void noteDelays(Side side, const ProgramActor& actor, const ProgramActor& twin, std::size_t agreed) {
    if (const auto due = dueToBegin(side, twin)) hangs_[side].noteDone(*due, actor.begun.event.t);
    for (std::size_t step = 0; step < agreed; ++step)
      hangs_[side].noteDone(dueTime(actor, twin, step), actor.steps[step].t);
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
  void divergeAt(std::size_t agreed, const ProgramActor& a, const ProgramActor& b, bool disturbed) {
    const ActorStep& mine = a.steps[agreed];
    const ActorStep& theirs = b.steps[agreed];
    const bool sameStep = mine.op == theirs.op && mine.pc == theirs.pc;
    if (timing_.goesByRow(mine) || timing_.goesByRow(theirs) ||
        (sameStep && timing_.mayDiffer(mine, theirs, a.serves, disturbed))) {
      ++result_.stopped;
      return;
    }
    const ActorName actor = nameIn(kTraceSide, a);
    const bool sameMarkStep = mine.op == Op::Mark && mine.pc == theirs.pc;
    differ(eventOf(a, mine),
           sameMarkStep ? findingOf(Violation::MarkDiffers, {std::uint64_t{agreed} + 1, actor})
                        : findingOf(Violation::StepDiffers,
                                    {std::uint64_t{agreed} + 1, actor, outcomeOf(mine), outcomeOf(theirs)}),
           &a, agreed);
  }

  void fallsShort(Side side, const ProgramActor& a, const ProgramActor& b) {
    const ProgramActor& shorter = side == kTraceSide ? a : b;
    const ProgramActor& longer = side == kTraceSide ? b : a;
    const std::span<const ActorStep> rest = std::span(longer.steps).subspan(shorter.steps.size());
    const ActorStep& next = rest.front();
    const bool needsClient =
        next.op == Op::Serve || (next.op == Op::Read && timing_.routesByTiming(a.connection));
    if (needsClient && shorter.exited.index == kNoEvent) {
      ++result_.stopped;
      return;
    }
    const Omission omission = StepNeverCompletes{nameIn(kTraceSide, a), outcomeOf(next)};
    if (shorter.exited.index != kNoEvent) {
      const Violation violation = side == kTraceSide ? Violation::ExitsEarly : Violation::RecordedExitsEarly;
      return differ(side == kTraceSide ? a.exited : eventOf(a, next), findingOf(violation, {omission}), &a,
                    shorter.steps.size());
    }
    noteShortfall(side, omission, &a);
    shortfalls_[side].stepsAfterEnd += stepsAfter(log(side).last.event.t, rest);
    hangs_[opposite(side)].noteAhead(shorter.program, std::ssize(rest));
    // An injected reset ends a read for which no bytes would ever have come.
    if (next.error == IoError::Reset && !next.peerGone) return;
    hangs_[side].noteUndone({&shorter, &longer, dueTime(shorter, longer, shorter.steps.size()),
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
    if (actor.serves && (timing_.abortsAccepts() || timing_.routesByTiming(actor.connection) ||
                         (client != nullptr && client->broken))) {
      ++result_.stopped;
      return;
    }
    noteShortfall(opposite(side), ActorNeverBegins{nameIn(side, actor)},
                  side == kTraceSide ? &actor : nullptr);
    // A client whose connection took another course may have had no reason to connect again.
    if (actor.serves && divergedConnections_.contains(actor.connection)) return;
    if (const auto due = dueToBegin(opposite(side), actor))
      hangs_[opposite(side)].noteUndone({nullptr, &actor, *due, actor.begun.event.is<ev::JobBegin>()});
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
    if (timing_.routesByTiming(id)) {
      if (left != mine.requests.end() || right != theirs.requests.end()) ++result_.stopped;
      return;
    }
    if (left != mine.requests.end() && right != theirs.requests.end()) {
      const auto recorded = right->event.as<ev::RequestArrive>();
      return differ(*left, findingOf(Violation::RequestDiffers,
                                     {agreed + 1, findingValue(id), recorded.bytes, recorded.reply}));
    }
    if (mine.requests.size() == theirs.requests.size()) return;
    const Side side = mine.requests.size() < theirs.requests.size() ? kTraceSide : kRecordedSide;
    // A client learns sooner or later that the server has closed.
    if ((side == kTraceSide ? mine : theirs).broken) {
      ++result_.stopped;
      return;
    }
    noteShortfall(side, RequestNeverSent{id, agreed + 1}, nullptr);
  }

  void noteShortfall(Side side, const Omission& omission, const ProgramActor* actor) {
    ++shortfalls_[side].actors;
    if (shortfalls_[side].actors > 1) return;
    shortfalls_[side].omission = omission;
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
        differ(trace_.last, earlyEnd(side, outcome), shortfall.actor, SIZE_MAX);
      }
    }
  }

  [[nodiscard]] Finding earlyEnd(Side side, Outcome outcome) const {
    const Omission& omission = shortfalls_[side].omission;
    if (outcome == Outcome::Interrupted)
      return findingOf(side == kTraceSide ? Violation::PartialRun : Violation::RecordedPartialRun,
                       {omission});
    return findingOf(side == kTraceSide ? Violation::EndsEarly : Violation::RecordedEndsEarly,
                     {omission, outcome});
  }

  [[nodiscard]] bool endsStuck(Side side) const {
    const std::optional<ev::RunEnd> ending = endingOf(log(side));
    return ending && (ending->outcome == Outcome::Deadlock || ending->outcome == Outcome::Stalled);
  }

  [[nodiscard]] std::optional<Finding> findHang(Side side, std::int64_t allSteps) const {
    if (endsStuck(side)) {
      if (endsStuck(opposite(side)) || shortfalls_[side].actors == 0) return std::nullopt;
      const Outcome outcome = log(side).last.event.as<ev::RunEnd>().outcome;
      return findingOf(Violation::OnlyOneRunStuck,
                       {runOn(side), outcome, runOn(opposite(side)), shortfalls_[side].omission});
    }
    const std::optional<Undone> undone = hangs_[side].find(allSteps);
    if (!undone) return std::nullopt;
    Omission omission = ActorNeverBegins{nameIn(opposite(side), *undone->twin)};
    if (undone->actor != nullptr)
      omission = StepNeverCompletes{nameIn(side, *undone->actor),
                                    outcomeOf(undone->twin->steps[undone->stepsDone()])};
    return findingOf(Violation::RunHangs,
                     {runOn(side), omission, runOn(opposite(side)), TimeValue{undone->due},
                      TimeValue{log(side).last.event.t - undone->due}});
  }

  // A run may be several times slower than the other, as on a machine with fewer CPUs, and still do the same
  // work. Its `duration` is the user's choice, so less is allowed for that.
  [[nodiscard]] std::optional<Finding> findTooLittle(const StepComparison& goroutines) const {
    if (goroutines.steps == 0) return findingOf(Violation::NoSteps);
    const CountValue compared{goroutines.compared};
    const CountValue steps{goroutines.steps};
    for (const Side side : {kTraceSide, kRecordedSide}) {
      const std::optional<ev::RunEnd> ending = endingOf(log(side));
      if (!ending || ending->reason != EndReason::Duration) continue;
      if (shortfalls_[side].stepsAfterEnd * 2 <= goroutines.steps) continue;
      return findingOf(Violation::DurationTooShort,
                       {compared, steps, runOn(side), TimeValue{log(side).last.event.t}});
    }
    if (goroutines.compared * 10 >= goroutines.steps) return std::nullopt;
    return findingOf(result_.stopped > 0 ? Violation::TimingDivergesEarly : Violation::OneRunEndsTooSoon,
                     {compared, steps});
  }

  // Keeps the earliest. The actor's steps before `step` are what led to it.
  void differ(const IndexedEvent& at, Finding finding, const ProgramActor* actor = nullptr,
              std::size_t step = 0) {
    constexpr std::size_t kLeadUpSteps = 8;
    if (result_.finding && result_.finding->at.index <= at.index) return;
    result_.finding = std::move(finding);
    result_.finding->at = at;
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

  [[nodiscard]] ActorName nameIn(Side side, const ProgramActor& actor) const {
    const std::string& program = log(side).header.names[actor.program];
    if (actor.serves) return {program, actor.connection};
    return {program, std::nullopt, side == kTraceSide ? actor.begun.event.g : kNoG};
  }

  [[nodiscard]] StepOutcome outcomeOf(const ActorStep& step) const {
    return {step.op, step.op == Op::Mark ? 0 : step.value, step.error,
            step.pc < scenario_.code.size() ? scenario_.code[step.pc].path : ""};
  }

  const ActorLog& trace_;
  const ActorLog& recorded_;
  const Scenario& scenario_;
  TimingModel timing_;
  // By side and slot: one more than the number of steps that agree, or 0 if the actor was not compared.
  std::array<std::vector<std::size_t>, 2> trusted_;
  std::array<Shortfall, 2> shortfalls_;
  std::array<HangDetector, 2> hangs_;
  std::set<ConnectionId> divergedConnections_;
  StepComparison result_;
};

}  // namespace

StepComparison compareSteps(const ActorLog& trace, const ActorLog& recorded) {
  if (trace.header.scenario.empty()) return {.finding = findingOf(Violation::TraceWithoutScenario)};
  if (recorded.header.scenario.empty()) return {.finding = findingOf(Violation::RecordedWithoutScenario)};
  const Scenario mine = parseScenario(trace.header.scenario, "the trace's scenario");
  const Scenario theirs = parseScenario(recorded.header.scenario, "the recorded trace's scenario");
  if (const auto path = firstDifference(demandOf(mine), demandOf(theirs)))
    return {.finding = findingOf(Violation::WorkloadsDiffer, {*path})};
  if (trace.header.seed != recorded.header.seed) {
    return {.finding = findingOf(Violation::SeedsDiffer, {trace.header.seed, recorded.header.seed})};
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
