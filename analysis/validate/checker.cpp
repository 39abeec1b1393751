// Sends each event to its checks.
#include "analysis/validate/checker.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/config/policy_json.hpp"

namespace gmpsim {
namespace {

constexpr std::size_t kRecentEvents = 512;

// Whether a thread of the runtime writes such events, and not a client, the kernel or a recorder.
bool isWrittenByThread(Kind kind) {
  switch (kind) {
    case Kind::RunEnd:
    case Kind::Conn:
    case Kind::RequestStart:
    case Kind::RequestArrive:
    case Kind::RequestDone:
    case Kind::RequestWait:
    case Kind::RequestRetry:
    case Kind::RequestResume:
    case Kind::StreamEnd:
    case Kind::ReadyList:
    case Kind::Notice:
    case Kind::Descheduled:
    case Kind::CpuWait:
    case Kind::Throttle:
    case Kind::FdLevel:
    case Kind::Quiescent:
    case Kind::Tape:
      return false;
    default:
      return true;
  }
}

}  // namespace

void Checker::begin(const TraceHeader& header) {
  header_ = &header;
  state_.clear();
  totals_ = {};
  notesByG_.clear();
  notesByM_.clear();
  notesByP_.clear();
  notesByPd_.clear();
  toClose_.clear();
  openRequests_.clear();
  waitingRequests_.clear();
  levels_.clear();
  recent_.clear();
  findings_.clear();
  involved_ = {};
}

void Checker::write(std::span<const Event> events) {
  if (!findings_.empty()) return;
  const bool imported = header_->source == Source::Go;
  for (const Event& event : events) {
    const Slot slot = event.g == kNoG ? kNoSlot : state_.gs().slotOf(event.g);
    event_ = &event;
    g_ = slot == kNoSlot ? nullptr : &state_.gs()[slot];
    gNotes_ = slot == kNoSlot ? nullptr : &notesAt(notesByG_, slot);
    m_ = state_.m(event.m);
    if (imported) {
      checkImported(event);
    } else {
      check(event);
    }
    if (!findings_.empty()) [[unlikely]] {
      const std::vector<IndexedEvent> before = leadUp({events.data(), &event});
      for (Finding& finding : findings_) finding.leadUp = before;
      std::sort(findings_.begin(), findings_.end(),
                [](const auto& a, const auto& b) { return a.rule < b.rule; });
      return;
    }
    state_.apply(event, slot);
  }
  if (recent_.size() > 2 * kRecentEvents) recent_.erase(recent_.begin(), recent_.end() - kRecentEvents);
  if (events.size() > kRecentEvents) recent_.clear();
  const auto kept = events.last(std::min(events.size(), kRecentEvents));
  recent_.insert(recent_.end(), kept.begin(), kept.end());
}

void Checker::check(const Event& event) {
  require(!state_.end(), Violation::EventAfterEnd);
  if (!isWrittenByThread(event.kind())) return checkByKind(event);
  const bool threadIsSound = checkThread(event);
  if (!threadIsSound) return;
  checkByKind(event);
  // These two are parts of a poll, and come after the look at lastpoll that allowed it.
  if (!event.is<ev::Submission>() && !event.is<ev::PollSet>()) mNotes_->lastEvent = state_.applied();
  mNotes_->heldInjecting = event.is<ev::Hold>() && event.as<ev::Hold>().point == Point::AfterIdleCount;
  // wakep takes its P between its look at nmspinning and the start of the thread.
  if (!event.is<ev::PState>()) mNotes_->seen = totals_.changes;
}

// Whatever a thread does, it is awake, and it names the P that it holds.
bool Checker::checkThread(const Event& event) {
  static constexpr MInfo kUnborn{};
  if (event.m == kNoM) {
    fail(Violation::NoThreadNamed);
    return false;
  }
  if (m_ == nullptr) m_ = &kUnborn;
  mNotes_ = &notesAt(notesByM_, event.m);
  const Kind kind = event.kind();
  if (m_->status != MStatus::Active) [[unlikely]] {
    const bool wakesUp =
        kind == Kind::MState || (kind == Kind::MStart && event.as<ev::MStart>().target == event.m);
    require(wakesUp, Violation::InactiveThreadActs, event.m, m_->status);
    return wakesUp;
  }
  if (event.p == heldP() || kind == Kind::PState || kind == Kind::Preempt || kind == Kind::Retake)
    return true;
  const bool addsWork = kind == Kind::QueueMove && event.as<ev::QueueMove>().to != Queue::None;
  if (addsWork) fail(Violation::QueuesForOthersP, event.m);
  if (heldP() == kNoP && g_ != nullptr && !addsWork) {
    fail(Violation::GoroutineActsOnUnheldP, event.m, event.p);
  } else if (heldP() == kNoP) {
    fail(Violation::ActsOnUnheldP, event.m, event.p);
  } else {
    fail(Violation::ActsWithoutOwnP, event.m, heldP());
  }
  return false;
}

// With no default, so that a new kind of event stops the build until it is decided what it must obey.
void Checker::checkByKind(const Event& event) {
  switch (event.kind()) {
    case Kind::Procs:
      return checkProcs(event);
    case Kind::GCreate:
      return checkCreate(event);
    case Kind::GRun:
      return checkRun(event);
    case Kind::GYield:
    case Kind::GPark:
    case Kind::GExit:
      return checkStop(event);
    case Kind::GReady:
      return checkReady(event);
    case Kind::GSyscall:
      return checkCall(event);
    case Kind::GSysret:
      return checkReturn(event);
    case Kind::GExisting:
      return fail(Violation::GoroutineNeverCreated, event.g);
    case Kind::GLockThread:
    case Kind::Actor:
    case Kind::Step:
    case Kind::Mark:
    case Kind::SpanBegin:
    case Kind::SpanEnd:
    case Kind::Accepted:
    case Kind::Reply:
    case Kind::JobSubmit:
    case Kind::TaskBegin:
    case Kind::TaskFailed:
    case Kind::TaskEnd:
      requireUserCode();
      return;
    case Kind::Chan:
      return checkChannel(event);
    case Kind::Mutex:
      return checkMutex(event);
    case Kind::Pool:
      return checkPool(event);
    case Kind::JobBegin:
    case Kind::JobEnd:
      return checkJob(event);
    case Kind::QueueMove:
      return checkMove(event);
    case Kind::Batch:
      return checkBatch(event);
    case Kind::Steal:
      return checkSteal(event);
    case Kind::Find:
      return checkFind(event);
    case Kind::PState:
      return checkP(event);
    case Kind::MStart:
      return checkStart(event);
    case Kind::MState:
      return checkM(event);
    case Kind::MSpin:
      return checkSpin(event);
    case Kind::Sysmon:
      require(m_->sysmon, Violation::NotSysmon, event.m);
      requireNothingInHand(0);
      return settleWaiters();
    case Kind::Preempt:
      return checkPreempt(event);
    case Kind::Retake:
      return checkRetake(event);
    case Kind::Timer:
      return checkTimer(event);
    case Kind::PollInit:
      require(!state_.poller().exists, Violation::PollerCreatedTwice);
      return;
    case Kind::PollBlock:
      return checkPollBlock();
    case Kind::Poll:
      return checkPoll(event);
    case Kind::PollEvent:
      return checkPollEvent(event);
    case Kind::PdOpen:
      return checkOpen(event);
    case Kind::PdWord:
      return checkWord(event);
    case Kind::PdDeadline:
      return checkDeadline(event);
    case Kind::PdEvict:
      return checkEvict(event);
    case Kind::PdFree:
      return checkFree(event);
    case Kind::Stw:
      return checkWorld(event);
    case Kind::Gc:
      return checkGc(event);
    case Kind::GcWork:
      return checkGcWork(event);
    case Kind::RequestStart:
      return checkRequestStart(event);
    case Kind::RequestDone:
      return checkRequestEnd(event.as<ev::RequestDone>().connection, event.as<ev::RequestDone>().group);
    case Kind::RequestWait:
      ++waitingRequests_.obtain(static_cast<std::uint32_t>(event.as<ev::RequestWait>().group));
      return;
    case Kind::RequestRetry:
      return checkRequestRetry(event);
    case Kind::RequestResume:
      return checkRequestEnd(kAtClient, event.as<ev::RequestResume>().group);
    case Kind::ReadyList:
      return checkReadyList(event);
    case Kind::Notice:
      return checkNotice(event);
    case Kind::PollSet:
      return checkPollSet(event);
    case Kind::Operation:
      return checkOperation(event);
    case Kind::Submission:
      return checkSubmission(event);
    case Kind::Throttle:
      return checkThrottle(event);
    case Kind::FdLevel:
      levels_.push_back(event.as<ev::FdLevel>());
      return;
    case Kind::Quiescent:
      return checkQuiescent();
    case Kind::RunEnd:
    case Kind::GNamed:
    case Kind::GWaiting:
    case Kind::CpuSample:
    case Kind::WallClock:
    case Kind::ThreadId:
    case Kind::Unpolled:
    case Kind::ServedArrival:
    case Kind::ServedHandler:
    case Kind::Served:
    case Kind::GStack:
    case Kind::Hold:
    case Kind::PollBreak:
    case Kind::Heap:
    case Kind::Memory:
    case Kind::GcLimiter:
    case Kind::Conn:
    case Kind::RequestArrive:
    case Kind::StreamEnd:
    case Kind::Descheduled:
    case Kind::CpuWait:
    case Kind::Tape:
      return;  // no rule speaks of these
  }
}

// Asked only when a finding hangs on it, because it takes parsing the scenario.
bool Checker::isGo117() {
  if (header_->scenario.empty()) return header_->policy == presetOf(Profile::Go117);
  if (profiled_ != header_->scenario) {
    const auto scenario = nlohmann::json::parse(header_->scenario, nullptr, false);
    const nlohmann::json::json_pointer profile("/runtime/profile");
    profiledIsGo117_ = scenario.contains(profile) &&
                       scenario[profile] == profileNames()[static_cast<std::size_t>(Profile::Go117)];
    profiled_ = header_->scenario;
  }
  return profiledIsGo117_;
}

}  // namespace gmpsim
