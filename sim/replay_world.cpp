#include "sim/replay_world.hpp"

#include <algorithm>

namespace gmpsim::sim {

using rt::M;

namespace {

ev::Tape inputIn(const Event* event) {
  return event != nullptr && event->is<ev::Tape>() ? event->as<ev::Tape>() : ev::Tape();
}

}  // namespace

ReplayWorld::ReplayWorld(const Machine& machine, const rt::Workload& workload, TracePuller& recorded,
                         Matcher& matcher, EventLog& log)
    : recorded_(recorded),
      matcher_(matcher),
      log_(log),
      poller_(*this, workload.spec().clientConnections),
      sockets_(*this, workload.spec().clientConnections),
      process_(workload, recordedHardware(machine), tape_.seams(), &log, nullptr) {}

// The tape's first input says what the runtime found on the machine that it was recorded on.
rt::Hardware ReplayWorld::recordedHardware(const Machine& machine) {
  const ev::Tape start = inputIn(nextOfRuntime());
  return {static_cast<std::uint32_t>(std::clamp<std::uint64_t>(start.extra, 1, limits::kCpus)),
          static_cast<std::uint32_t>(std::clamp<std::uint64_t>(start.value, 1, limits::kProcs)),
          machine.costs};
}

void ReplayWorld::run() { runFrom(nextToAct()); }

const Event* ReplayWorld::nextOfRuntime() {
  for (;; ++outsideAhead_) {
    const Event* event = recorded_.peek(outsideAhead_);
    if (event == nullptr || event->m != kNoM) return event;
  }
}

bool ReplayWorld::turnEndsHere(std::uint64_t sharedOps) {
  const Event* next = log_.failed() ? nullptr : nextOfRuntime();
  if (next == nullptr) return true;
  return sharedOps >= (tape::beginsTurn(*next) ? next->as<ev::Tape>().sharedOps : tape::kLongestTurn);
}

void ReplayWorld::RecordedTurns::offerSwitch(M& m) {
  if (!world_.turnEndsHere(sharedOps())) return countSharedOp();
  world_.awaitTurn();
  resume(m, TapeOp::SharedOp);
}

Fiber* ReplayWorld::nextToAct() {
  const auto going = [&] { return !matcher_.over() && !log_.failed(); };
  while (going() && recorded_.peek()->m == kNoM) log_.append(*recorded_.peek());
  outsideAhead_ = 0;
  if (!going()) return nullptr;
  const Event& next = *recorded_.peek();
  rt::Runtime& runtime = process_.runtime();
  const bool threadExists = next.m < runtime.ms.size();
  if (!threadExists || !tape::beginsTurn(next)) {
    matcher_.diverge(threadExists ? Divergence::Kind::TurnOver : Divergence::Kind::NoSuchThread);
    return nullptr;
  }
  turnBegan_ = next.t;
  return &fiberOf(runtime.ms[next.m]);
}

Fiber& ReplayWorld::fiberOf(M& m) {
  if (m.id >= fibers_.size()) fibers_.resize(m.id + 1U);
  if (fibers_[m.id] != nullptr) return *fibers_[m.id];
  const auto body = [](void* argument) {
    M& thread = *static_cast<M*>(argument);
    ReplayWorld& world = *static_cast<ReplayWorld*>(thread.osThread);
    world.turns_.runThread(thread);
    world.end(thread);
  };
  m.osThread = this;
  fibers_[m.id] = std::make_unique<Fiber>(body, &m);
  return *fibers_[m.id];
}

ev::Tape ReplayWorld::awaitTurn() {
  dispatch();
  return recorded_.peek()->as<ev::Tape>();
}

ev::Tape ReplayWorld::furtherInput(std::size_t index) { return inputIn(recorded_.peek(index + 1)); }

Duration ReplayWorld::compute(M& /*m*/, Duration duration, bool interruptible) {
  const std::uint64_t left = awaitTurn().value;
  return static_cast<Duration>(std::min(left, static_cast<std::uint64_t>(interruptible ? duration : 0)));
}

}  // namespace gmpsim::sim
