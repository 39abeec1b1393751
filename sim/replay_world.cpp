#include "sim/replay_world.hpp"

#include <algorithm>

#include "workload/run/peers.hpp"

namespace gmpsim::sim {

using rt::IoResult;
using rt::M;

ReplayWorld::ReplayWorld(const Scenario& scenario, TracePuller& recorded, Matcher& matcher)
    : scenario_(scenario),
      recorded_(recorded),
      matcher_(matcher),
      log_(rt::headerFor(scenario, recorded.header().source), matcher, 1) {}

void ReplayWorld::run() {
  const Event* first = nextOfRuntime();
  const ev::Tape start = first != nullptr && first->is<ev::Tape>() ? first->as<ev::Tape>() : ev::Tape();
  const auto cpus = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(start.extra, 1, limits::kCpus));
  const auto procs = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(start.value, 1, limits::kProcs));
  interpreter_.emplace(scenario_, tape_, &log_, rt::Hardware{cpus, procs}, nullptr);
  driver_.run([this] { return nextToAct(); });
  if (!matcher_.over()) log_.finish();  // throws what the matcher's own sink threw
}

const Event* ReplayWorld::nextOfRuntime() {
  const Event* event = recorded_.peek(outsideAhead_);
  while (event != nullptr && event->m == kNoM) event = recorded_.peek(++outsideAhead_);
  return event;
}

bool ReplayWorld::turnEndsHere(std::uint64_t sharedOps) {
  const Event* next = log_.failed() ? nullptr : nextOfRuntime();
  if (next == nullptr) return true;
  return sharedOps >= (tape::beginsTurn(*next) ? next->as<ev::Tape>().sharedOps : tape::kLongestTurn);
}

void ReplayWorld::Tape::offerSwitch(M& m) {
  if (!world_.turnEndsHere(sharedOps())) return countSharedOp();
  world_.await(m);
  resume(m, TapeOp::SharedOp);
}

// Null once the replay is over.
Fiber* ReplayWorld::nextToAct() {
  const auto going = [&] { return !matcher_.over() && !log_.failed(); };
  while (going() && recorded_.peek()->m == kNoM) log_.append(*recorded_.peek());
  outsideAhead_ = 0;
  if (!going()) return nullptr;
  const Event& next = *recorded_.peek();
  rt::Runtime& runtime = interpreter_->runtime();
  if (!tape::beginsTurn(next) || next.m >= runtime.ms.size()) {
    matcher_.part(next.m >= runtime.ms.size() ? "there is no such thread" : "the thread's turn is over");
    return nullptr;
  }
  turnBegan_ = next.t;
  fibers_.resize(runtime.ms.size());
  if (fibers_[next.m] == nullptr) {
    const auto body = [](void* thread) {
      M& m = *static_cast<M*>(thread);
      static_cast<Tape&>(m.world).runThread(m);
      m.world.end(m);
    };
    fibers_[next.m] = std::make_unique<Fiber>(body, &runtime.ms[next.m]);
  }
  return fibers_[next.m].get();
}

ev::Tape ReplayWorld::await(M& m) {
  driver_.dispatch(*fibers_[m.id], [this] { return nextToAct(); });
  return recorded_.peek()->as<ev::Tape>();
}

IoResult ReplayWorld::awaitIo(M& m, std::uint64_t largest) {
  const IoResult result = tape::decode(await(m));
  const bool possible = result.error <= IoError::Other && static_cast<std::uint64_t>(result.value) <= largest;
  return possible ? result : IoResult{0, IoError::Interrupted};
}

Duration ReplayWorld::compute(M& m, Duration duration, bool interruptible) {
  return static_cast<Duration>(
      std::min(await(m).value, static_cast<std::uint64_t>(interruptible ? duration : 0)));
}

IoError ReplayWorld::pollAdd(M& m, Fd /*fd*/, std::uint64_t data, Trigger /*trigger*/) {
  descriptors_ = std::max(descriptors_, std::uint64_t{rt::PollDesc::indexIn(data)} + 1);
  return awaitIo(m, 0).error;
}

IoResult ReplayWorld::pollWait(M& m, std::span<rt::KernelEvent> events, int /*timeoutMs*/) {
  const IoResult result = awaitIo(m, events.size());
  for (std::size_t i = 0; i < static_cast<std::size_t>(result.value); ++i) {
    const Event* next = recorded_.peek(i + 1);
    const ev::Tape input = next != nullptr && next->is<ev::Tape>() ? next->as<ev::Tape>() : ev::Tape();
    const bool known = rt::PollDesc::indexIn(input.value) < descriptors_;
    events[i] = {known ? input.value : rt::KernelEvent::kBreak, static_cast<std::uint32_t>(input.extra)};
  }
  return result;
}

IoResult ReplayWorld::accept(M& m, Fd /*listener*/) {
  const IoResult result = awaitIo(m, limits::kDescriptors);
  const bool known = result.peer < rt::connectionCount(scenario_);
  return known || result.error != IoError::None ? result : IoResult{0, IoError::Interrupted};
}

}  // namespace gmpsim::sim
