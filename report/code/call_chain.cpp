#include "report/code/call_chain.hpp"

#include <algorithm>

#include "report/code/chain_builder.hpp"
#include "report/code/go_text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "report/poller_words.hpp"

namespace gmpsim {
namespace {

// "poll.(*FD).Read" is FD.Read, and "poll_runtime_pollOpen" is runtime_pollOpen, as its caller knows it.
std::string shortName(std::string_view function) {
  if (function.starts_with("poll_")) return std::string(function.substr(function.find('_') + 1));
  const std::size_t open = function.find("(*"), close = function.find(')');
  if (open == std::string_view::npos) return std::string(function);
  return std::string(function.substr(open + 2, close - open - 2)) + std::string(function.substr(close + 1));
}

}  // namespace

void ChainBuilder::add(std::string_view functions) {
  std::vector<std::string>& frames = chain_.frames;
  for (const std::string_view function : spacedWords(functions)) {
    const auto own = frames.begin() + static_cast<std::ptrdiff_t>(chain_.ownFrames);
    frames.erase(std::find(own, frames.end(), function), frames.end());
    frames.emplace_back(function);
  }
}

void ChainBuilder::addBelow(std::string_view callers, const Event& event, std::string_view callees) {
  add(callers);
  add(shortName(goFunction(event)));
  add(callees);
}

void ChainBuilder::addWord(std::size_t index, const Event& event) {
  const ev::PdWord change = event.as<ev::PdWord>();
  switch (change.cause) {
    case WordCause::Open:
      addFirstOfLine();
      return addBelow("FD.Init pollDesc.init", event);
    case WordCause::Reset:
      addLine();
      if (completes()) return addBelow("FD.execIO pollDesc.prepare", event);
      return addBelow(change.direction == Direction::Write ? "pollDesc.prepareWrite" : "pollDesc.prepareRead",
                      event);
    case WordCause::Consume:
    case WordCause::Announce:
    case WordCause::Resume:
      return addPollWait(change.direction, change.fd);
    case WordCause::Commit:
      return addBelow("park_m", event);
    case WordCause::Io:
      addLatestPollSite(index);
      return addBelow("netpoll netpollready", event);
    case WordCause::Deadline:
      addDeadline(index);
      return addBelow("", event);
    case WordCause::Close:
      addFirstOfLine();
      return addBelow("FD.Close runtime_pollUnblock", event);
  }
  unknownEnumerator();
}

void ChainBuilder::addWait(WaitReason reason, Fd fd) {
  addFirstOfLine();
  switch (reason) {
    case WaitReason::NetRead:
    case WaitReason::NetWrite:
      return addPollWait(reason == WaitReason::NetRead ? Direction::Read : Direction::Write, fd);
    case WaitReason::Mutex:
      return add(lineHas("RWMutex") ? "semacquire1" : "Mutex.lockSlow semacquire1");
    case WaitReason::WaitGroup:
      addLine();
      return add(lineHas("selectgo") ? "" : "semacquire1");
    case WaitReason::FdLock:
      addLine();
      return add("fdMutex.rwlock semacquire1");
    case WaitReason::FdClose:
      return add("FD.Close semacquire1");
    case WaitReason::GcAssist:
      return add("mallocgc gcAssistAlloc gcParkAssist");
    case WaitReason::GcCycle:
      return add("gcWaitOnMark");
    case WaitReason::WorldLock:
      addLine();
      return add("gcStart semacquire1");
    case WaitReason::System:
      addLine();
      return add(lineCalls_.empty() ? "" : "gcStart gcBgMarkStartWorkers");
    case WaitReason::Pool:
      return add("selectgo");
    case WaitReason::Sleep:
    case WaitReason::ChanSend:
    case WaitReason::ChanRecv:
    case WaitReason::Select:
    case WaitReason::Answer:
    case WaitReason::GcWorkerIdle:
    case WaitReason::Network:
    case WaitReason::Sync:
    case WaitReason::Unknown:
    case WaitReason::Preempted:
      return addLine();
  }
  unknownEnumerator();
}

// Only computing is interrupted by a signal. Elsewhere the request is noticed as the next function begins.
void ChainBuilder::addYield(const Event& event) {
  switch (event.as<ev::GYield>().cause) {
    case YieldCause::Gosched:
      addFirstOfLine();
      return addBelow("runtime.Gosched", event);
    case YieldCause::Preempted: {
      const bool bySignal = signalsPreempt && (lineCalls_ == "compute" || lineHas("computeAndAllocate"));
      if (bySignal) addFirstOfLine();
      return addBelow(bySignal ? "asyncPreempt" : "morestack newstack", event);
    }
    case YieldCause::Handoff:
      addLine();
      return addBelow("semrelease1", event);
    case YieldCause::SyscallExit:
      addLine();
      return addBelow("exitsyscall", event);
  }
  unknownEnumerator();
}

void ChainBuilder::addDestroy() {
  const bool writes = lineHas("FD.Write");
  if (!writes && !lineHas("FD.Read") && !lineHas("FD.Accept")) return add("FD.Close FD.destroy");
  addLine();
  add(writes ? "FD.writeUnlock FD.destroy" : "FD.readUnlock FD.destroy");
}

void ChainBuilder::addCall(Call call, bool inside) {
  addFirstOfLine();
  if (call != Call::Close) addLine();
  if (call == Call::Close) addDestroy();
  if (completes() && !windowsCall(call).empty()) {
    add(call == Call::Cancel ? "FD.execIO FD.waitIO" : "FD.execIO");
    return add(inside ? windowsCall(call) : "");
  }
  if (!inside) return;
  switch (call) {
    case Call::Read:
      return add("syscall.Read");
    case Call::Write:
      return add("syscall.Write");
    case Call::Accept:
      return add("syscall.Accept4");
    case Call::Connect:
      return add("syscall.Connect");
    case Call::Listen:
      return add("syscall.Listen");
    case Call::Close:
      return add("syscall.Close");
    case Call::WaitFd:
      // The model waits in a call of its own, where a blocking socket has the thread sleep in this one.
      if (lineHas("Read")) return add("syscall.Read");
      if (lineHas("Write")) return add("syscall.Write");
      return add(lineHas("Accept") ? "syscall.Accept4" : "syscall.Connect");
    case Call::Blocking:
    case Call::Cgo:
    case Call::Cancel:
    case Call::Shutdown:
    case Call::Unknown:
      return;
  }
  unknownEnumerator();
}

void ChainBuilder::addStop(const Event& event) {
  const StwReason reason = event.as<ev::Stw>().reason;
  addLine();
  if (reason == StwReason::SweepTermination) add("gcStart");
  if (reason == StwReason::MarkTermination) add("gcMarkDone");
  addBelow("", event);
}

void ChainBuilder::addGcWork(const Event& event) {
  const ev::GcWork work = event.as<ev::GcWork>();
  addLine();
  if (!work.begin) return;
  addBelow("", event);
  if (work.role != GcRole::Sweep) add(work.role == GcRole::Assist ? "gcDrainN" : "gcDrain");
}

void ChainBuilder::addReturn(const ev::GSysret& result) {
  if (result.error == IoError::Again) chain_.result = "EAGAIN";
  if (result.error == IoError::InProgress)
    chain_.result = completes() && result.fd != kNoFd ? "IO_PENDING" : "EINPROGRESS";
  if (result.error == IoError::Eof) chain_.result = "EOF";
  addCall(result.call, false);
}

void ChainBuilder::addEvent(std::size_t index) {
  const Event event = moment_.events[index];
  switch (event.kind()) {
    case Kind::GRun:
      return addBelow("schedule", event);
    case Kind::GYield:
      return addYield(event);
    case Kind::GPark:
      addWait(event.as<ev::GPark>().reason, event.as<ev::GPark>().fd);
      return addBelow("", event);
    case Kind::GWaiting:
      addWait(event.as<ev::GWaiting>().reason, kNoFd);
      return add("gopark");
    case Kind::GReady:
      return addReady(index, event);
    case Kind::GSyscall:
      return addCall(event.as<ev::GSyscall>().call, true);
    case Kind::GSysret:
      return addReturn(event.as<ev::GSysret>());
    case Kind::QueueMove:
      return addMove(index, event, event.as<ev::QueueMove>().cause);
    case Kind::Batch:
      return addMove(index, event, event.as<ev::Batch>().cause);
    case Kind::Steal:
    case Kind::Find:
      return addBelow(loopOf(event), event);
    case Kind::PState:
      return addPChange(index, event);
    case Kind::MStart:
      return addStart(index, event);
    case Kind::MState:
      return addThreadChange(index, event);
    case Kind::MSpin:
      return addBelow(event.as<ev::MSpin>().cause == SpinCause::FoundWork ? "schedule" : loopOf(event),
                      event);
    case Kind::Preempt:
    case Kind::Retake:
      addFirstOfLine();
      return addBelow(bySysmon(event) ? "sysmon retake" : "", event);
    case Kind::Timer:
      return addTimer(index, event);
    case Kind::PollInit:
    case Kind::PollBlock:
    case Kind::Poll:
    case Kind::PdOpen:
    case Kind::PdFree:
    case Kind::PollSet:
    case Kind::Operation:
    case Kind::Submission:
      return addPollerEvent(index, event);
    case Kind::PollEvent:
      addLatestPollSite(index);
      return addBelow("", event);
    case Kind::PollBreak:
      addCause(index);
      return addBelow("", event);
    case Kind::PdWord:
      return addWord(index, event);
    case Kind::PdDeadline:
      return addDeadline(index);
    case Kind::PdEvict:
      addFirstOfLine();
      return addBelow("FD.Close", event);
    case Kind::Hold:
      if (event.as<ev::Hold>().point != Point::BeforeCancel) return;
      addLine();
      return add("FD.execIO FD.waitIO");
    case Kind::Stw:
      return addStop(event);
    case Kind::GcWork:
      return addGcWork(event);
    case Kind::Chan:
    case Kind::Pool:
    case Kind::JobSubmit:
    case Kind::Accepted:
      return addLine();
    case Kind::GCreate:
    case Kind::Mutex:
    case Kind::Gc:
    case Kind::Heap:
    case Kind::Memory:
    case Kind::GcLimiter:
      addLine();
      // Whoever sweeps the last span ends the phase, and need not be the sweeper.
      return event.is<ev::Gc>() && event.as<ev::Gc>().phase == GcPhase::Swept ? add("sweepone")
                                                                              : addBelow("", event);
    default:
      return addBelow("", event);
  }
}

GId doerOf(const Moment& moment) {
  const Event event = moment.events[moment.index];
  if (event.is<ev::GPark>() || event.is<ev::GYield>()) return event.g;
  const MInfo* m = moment.state.m(event.m);
  return m == nullptr || event.is<ev::GRun>() ? kNoG : m->g;
}

CallChain goroutineChain(const CodeMap& map, const CodePosition& position, const Moment& moment) {
  CallChain chain;
  if (position.work != kNoPc)
    chain.frames.push_back(map.listing.functions[map.programOf(position.work)].name);
  chain.frames.push_back(map.listing.functions[position.program].name);
  chain.ownFrames = chain.frames.size();
  if (position.line == kNoLine) return chain;
  ChainBuilder builder(moment, chain, true, map.listing.lines[position.line].calls);
  builder.signalsPreempt = map.scenario.policy.asyncPreemption;
  if (doerOf(moment) == position.id) builder.addEvent(moment.index);
  if (chain.frames.size() > chain.ownFrames) return chain;
  if (position.latest == CodePosition::kNone) {
    builder.addFirstOfLine();
    return chain;
  }
  builder.addEvent(position.latest);
  // A goroutine goes on from where it gave up its thread.
  const Event latest = moment.events[position.latest];
  if (position.resumed && latest.is<ev::GYield>()) {
    chain.frames.resize(chain.ownFrames);
    builder.addFirstOfLine();
  } else if (position.resumed && chain.frames.back() == "gopark") {
    chain.frames.pop_back();
  } else if (latest.is<ev::Stw>() && latest.as<ev::Stw>().phase == StwPhase::Restarted) {
    chain.frames.resize(chain.ownFrames);
    builder.addFirstOfLine();
  }
  return chain;
}

CallChain runtimeGoroutineChain(const GInfo& g, std::string_view name, const Moment& moment) {
  CallChain chain;
  ChainBuilder builder(moment, chain, true);
  if (g.role == GRole::GcWorker) builder.add("gcBgMarkWorker");
  if (name == "GC sweeper") builder.add("bgsweep");
  if (name == "forced GC") builder.add("forcegchelper");
  if (doerOf(moment) == g.id) {
    builder.addEvent(moment.index);
  } else if (g.status == GStatus::Waiting) {
    builder.add("gopark");
  } else if (g.working) {
    builder.add(g.gcRole == GcRole::Sweep ? "sweepone" : "gcDrain");
  }
  return chain;
}

ThreadChain threadChain(const Moment& moment) {
  ThreadChain thread{moment.events[moment.index].m};
  ChainBuilder builder(moment, thread.chain, false);
  if (thread.m == kNoM) {
    thread.m = moment.state.poller().blocked;
    if (thread.m != kNoM)
      builder.add("schedule findRunnable netpoll " + std::string(pollerCall(moment.policy.poller)));
  } else if (doerOf(moment) == kNoG) {
    builder.addEvent(moment.index);
  }
  return thread.chain.frames.empty() ? ThreadChain() : thread;
}

}  // namespace gmpsim
