// Sends each event to its checks, and puts a finding together.
#include "analysis/validate/checker.hpp"

#include <algorithm>

#include "workload/scenario/loader.hpp"

namespace gmpsim {
namespace {

constexpr std::size_t kRecentEvents = 512;
constexpr std::size_t kLeadUpEvents = 12;

bool comesFromOutside(Kind kind) { return kind >= Kind::Conn && kind <= Kind::Tape; }

PdId pdNamedBy(const Event& event) {
  switch (event.kind()) {
    case Kind::PollEvent:
      return static_cast<PdId>(event.as<ev::PollEvent>().pd);
    case Kind::PdOpen:
      return static_cast<PdId>(event.as<ev::PdOpen>().pd);
    case Kind::PdWord:
      return static_cast<PdId>(event.as<ev::PdWord>().pd);
    case Kind::PdDeadline:
      return static_cast<PdId>(event.as<ev::PdDeadline>().pd);
    case Kind::PdEvict:
      return static_cast<PdId>(event.as<ev::PdEvict>().pd);
    case Kind::PdFree:
      return static_cast<PdId>(event.as<ev::PdFree>().pd);
    default:
      return kNoPd;
  }
}

}  // namespace

void Checker::begin(const TraceHeader& header) {
  header_ = &header;
  state_.clear();
  totals_ = {};
  gNotes_.clear();
  mNotes_.clear();
  pNotes_.clear();
  pdNotes_.clear();
  toClose_.clear();
  openRequests_.clear();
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
    gn_ = slot == kNoSlot ? nullptr : &notesAt(gNotes_, slot);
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
  require(!state_.end(), Rule::StatusChanges, "the run has already ended");
  if (event.is<ev::RunEnd>()) return;
  if (comesFromOutside(event.kind())) return checkOutside(event);
  if (!checkThread(event)) return;
  checkByKind(event);
  mn_->lastEvent = state_.applied();
  // wakep takes its P between its look at nmspinning and the start of the thread.
  if (!event.is<ev::PState>()) mn_->seen = totals_.changes;
}

// Whatever a thread does, it is awake, and it names the P that it holds.
bool Checker::checkThread(const Event& event) {
  static constexpr MInfo kUnborn{};
  if (!require(event.m != kNoM, Rule::OneOwner, "no thread is named")) return false;
  if (m_ == nullptr) m_ = &kUnborn;
  mn_ = &notesAt(mNotes_, event.m);
  const Kind kind = event.kind();
  if (m_->status != MStatus::Active) [[unlikely]] {
    const bool wakesUp =
        kind == Kind::MState || (kind == Kind::MStart && event.as<ev::MStart>().target == event.m);
    return require(wakesUp, Rule::StatusChanges, "M{} acts, but it is {}", event.m, m_->status);
  }
  if (event.p == heldP() || kind == Kind::PState || kind == Kind::Preempt || kind == Kind::Retake)
    return true;
  const bool addsWork = kind == Kind::QueueMove && event.as<ev::QueueMove>().to != Queue::None;
  if (addsWork) fail(Rule::QueueOrder, "M{} queues a goroutine for a P that is not its own", event.m);
  if (heldP() == kNoP) {
    fail(g_ != nullptr && !addsWork ? Rule::CodeNeedsP : Rule::OneOwner, "M{} acts on P{}, but holds no P",
         event.m, event.p);
  } else {
    fail(Rule::OneOwner, "M{} acts without P{}, which it holds", event.m, heldP());
  }
  return false;
}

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
      return fail(Rule::StatusChanges, "G{} appears without having been created", event.g);
    case Kind::GLockThread:
    case Kind::Actor:
    case Kind::Step:
    case Kind::Mark:
    case Kind::SpanBegin:
    case Kind::SpanEnd:
    case Kind::Accepted:
    case Kind::Reply:
      requireUserCode();
      return;
    case Kind::Chan:
    case Kind::Mutex:
      return checkSync(event);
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
      require(m_->sysmon, Rule::Sysmon, "M{} is not sysmon", event.m);
      requireNothingInHand(0);
      return settleWaiters();
    case Kind::Preempt:
      return checkPreempt(event);
    case Kind::Retake:
      return checkRetake(event);
    case Kind::Timer:
      return checkTimer(event);
    case Kind::PollInit:
      require(!state_.poller().exists, Rule::OnePoller, "the poller is created twice");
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
    default:
      return;
  }
}

void Checker::checkOutside(const Event& event) {
  switch (event.kind()) {
    case Kind::RequestStart:
      ++openRequests_.obtain(static_cast<ConnectionId>(event.as<ev::RequestStart>().connection));
      return;
    case Kind::RequestDone: {
      const auto connection = static_cast<ConnectionId>(event.as<ev::RequestDone>().connection);
      require(openRequests_.obtain(connection)-- > 0, Rule::Bookkeeping,
              "a request ends on connection {}, which has none under way", connection);
      return;
    }
    case Kind::ReadyList: {
      const auto change = event.as<ev::ReadyList>();
      const FdInfo* fd = state_.fd(change.fd);
      const bool listed = fd != nullptr && fd->listed;
      require(listed != (change.op == ReadyListOp::Queued), Rule::Bookkeeping,
              listed ? "fd{} is in the ready list already" : "fd{} is not in the ready list", change.fd);
      return;
    }
    case Kind::Throttle:
      require(event.as<ev::Throttle>().on != state_.throttled(), Rule::Bookkeeping,
              state_.throttled() ? "the process is throttled already" : "the process is not throttled");
      return;
    case Kind::FdLevel:
      return levels_.push_back(event.as<ev::FdLevel>());
    case Kind::Quiescent:
      return checkQuiescent();
    default:
      return;
  }
}

// Go records who runs where, and little of why.
void Checker::checkImported(const Event& event) {
  const PId held = m_ != nullptr ? m_->p : kNoP;
  const GId current = m_ != nullptr ? m_->g : kNoG;
  switch (event.kind()) {
    case Kind::GCreate:
    case Kind::GExisting:
      require(g_ == nullptr, Rule::StatusChanges, "G{} exists already", event.g);
      return;
    case Kind::GRun:
      requireStatus(GStatus::Runnable);
      require(current == kNoG, Rule::OneOwner, "M{} is still running G{}", event.m, current);
      require(held != kNoP && held == event.p, Rule::CodeNeedsP, "M{} runs G{} without holding that P",
              event.m, event.g);
      return;
    case Kind::GYield:
    case Kind::GPark:
    case Kind::GExit:
    case Kind::GSyscall:
      requireOnThread(GStatus::Running);
      return;
    case Kind::GSysret:
      requireOnThread(GStatus::Syscall);
      return;
    case Kind::GReady:
      requireStatus(GStatus::Waiting);
      return;
    case Kind::PState: {
      const auto change = event.as<ev::PState>();
      const PStatus status = state_.p(event.p) != nullptr ? state_.p(event.p)->status : PStatus::Dead;
      require(status == change.from, Rule::StatusChanges, "P{} is {}, not {}", event.p, status, change.from);
      require(change.to != PStatus::Running || held == kNoP, Rule::OneOwner, "M{} holds P{} already", event.m,
              held);
      return;
    }
    case Kind::Stw:
      return checkStopOrder(event);
    default:
      return;
  }
}

void Checker::report(Rule rule, std::string message) {
  const auto sameRule = [rule](const Finding& finding) { return finding.rule == rule; };
  if (std::none_of(findings_.begin(), findings_.end(), sameRule))
    findings_.push_back({rule, std::move(message), here(), {}});
}

// The latest events of what is involved, and however old they are, those that last changed its state.
std::vector<IndexedEvent> Checker::leadUp(std::span<const Event> earlier) const {
  const GId g = involved_.g != kNoG ? involved_.g : event_->g;
  const PdId pd = involved_.pd != kNoPd ? involved_.pd : pdNamedBy(*event_);
  const auto related = [&](const Event& event) {
    if (event.is<ev::Tape>() || event.is<ev::Sysmon>()) return false;
    if (event.m == kNoM) return event.kind() == event_->kind() && !event.is<ev::Quiescent>();
    return involved_.everyThread || event.m == event_->m || (g != kNoG && event.g == g) ||
           (event.p != kNoP && event.p == event_->p) || (pd != kNoPd && pdNamedBy(event) == pd);
  };
  std::vector<IndexedEvent> found;
  EventIndex index = state_.applied();
  for (const std::span<const Event> part : {earlier, std::span<const Event>(recent_)}) {
    for (auto event = part.rbegin(); event != part.rend() && found.size() < kLeadUpEvents; ++event) {
      --index;
      if (related(*event)) found.push_back({index, *event});
    }
  }
  if (const Slot slot = state_.gs().slotOf(g); slot < gNotes_.size()) found.push_back(gNotes_[slot].last);
  if (event_->p < pNotes_.size()) found.push_back(pNotes_[event_->p].last);
  if (const Slot slot = state_.pds().slotOf(pd); slot < pdNotes_.size()) {
    found.insert(found.end(), {pdNotes_[slot].last[0], pdNotes_[slot].last[1], pdNotes_[slot].lastError});
  }
  std::erase_if(found, [&](const IndexedEvent& each) { return each.index >= state_.applied(); });
  std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.index < b.index; });
  found.erase(std::unique(found.begin(), found.end(),
                          [](const auto& a, const auto& b) { return a.index == b.index; }),
              found.end());
  return found;
}

// Asked only when a finding hangs on it, because it takes loading the scenario.
bool Checker::isGo117() {
  if (header_->scenario.empty()) return header_->policy == presetOf(Profile::Go117);
  if (profiled_ != header_->scenario) {
    profiledIsGo117_ = parseScenario(header_->scenario, "the trace's scenario").profile == Profile::Go117;
    profiled_ = header_->scenario;
  }
  return profiledIsGo117_;
}

}  // namespace gmpsim
