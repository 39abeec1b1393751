// The checks on Ps and Ms: their states, spinning, and what sysmon may do to them.
#include "analysis/validate/checker.hpp"

namespace gmpsim {
namespace {

bool isPChange(PStatus from, PStatus to) {
  if (from == PStatus::Dead || to == PStatus::Dead) return from == PStatus::Stopped || to == PStatus::Stopped;
  return from != to;
}

std::uint64_t gap(std::uint64_t a, std::uint64_t b) { return a > b ? a - b : b - a; }

}  // namespace

void Checker::checkP(const Event& event) {
  const auto change = event.as<ev::PState>();
  const PInfo* p = state_.p(event.p);
  if (!require(p != nullptr, Rule::StatusChanges, "P{} does not exist", event.p)) return;
  if (p->status == PStatus::Running && change.to == PStatus::Running)
    fail(Rule::OneOwner, "P{} has M{} already", p->id, p->m);
  if (!require(p->status == change.from, Rule::StatusChanges, "P{} is {}, not {}", p->id, p->status,
               change.from))
    return;
  require(isPChange(change.from, change.to), Rule::StatusChanges, "a P never goes from {} to {}", change.from,
          change.to);
  require(p->id < state_.procs() ? change.to != PStatus::Dead : change.to == PStatus::Dead,
          Rule::StatusChanges, "P{} becomes {} with GOMAXPROCS at {}", p->id, change.to, state_.procs());

  const StwPhase world = state_.world().phase;
  require(world != StwPhase::Stopped, Rule::StoppedWorld, "P{} changes while the world is stopped", p->id);
  if (change.to == PStatus::Stopped && change.from != PStatus::Dead) {
    require(world == StwPhase::Requested, Rule::StoppedWorld, "P{} stops, but nobody is stopping the world",
            p->id);
  }
  require(change.from != PStatus::Stopped || world == StwPhase::Restarted, Rule::StoppedWorld,
          "P{} goes on before the world is restarted", p->id);

  if (change.to == PStatus::Idle || change.to == PStatus::Dead) {
    require(p->ring.empty() && p->runnext.empty(), Rule::IdlePs, "P{} becomes {} with {} goroutines queued",
            p->id, change.to, p->ring.size + p->runnext.size);
  }
  require(change.from != PStatus::Idle || state_.idlePs().head == p->id, Rule::IdlePs,
          "P{} leaves the idle list, but P{} is on top", p->id, state_.idlePs().head);
  totals_.changes.idle += change.from == PStatus::Idle || change.to == PStatus::Idle ? 1 : 0;
  checkPOwner(event, *p);
}

void Checker::checkPOwner(const Event& event, const PInfo& p) {
  const auto change = event.as<ev::PState>();
  PNotes& notes = notesAt(pNotes_, p.id);
  require(notes.promisedTo == kNoM || notes.promisedTo == event.m, Rule::OneOwner,
          "P{} has been left for M{}", p.id, notes.promisedTo);
  notes = {here(), kNoM, change.to == PStatus::Idle && change.cause == PCause::Handoff};
  if (change.to == PStatus::Running) {
    require(m_->p == kNoP, Rule::OneOwner, "M{} holds P{} already", event.m, m_->p);
    require(m_->given == kNoP || m_->given == p.id, Rule::OneOwner, "M{} was left P{}, not P{}", event.m,
            m_->given, p.id);
    require(!m_->polling, Rule::SpinningStates, "M{} takes a P while it is blocked in the poller", event.m);
    if (event.m == totals_.stopper) totals_.stopper = kNoM;
  }
  if (change.from != PStatus::Running) return;
  if (change.cause == PCause::Retake) {
    require(std::exchange(mn_->retaking, kNoP) == p.id, Rule::Sysmon,
            "P{} is taken without a look at its system call", p.id);
    return;
  }
  require(p.m == event.m, Rule::OneOwner, "M{} gives up P{}, which is held by M{}", event.m, p.id, p.m);
  require(m_->g == kNoG || event.m == totals_.stopper, Rule::CodeNeedsP,
          "M{} gives up P{} while it is running G{}", event.m, p.id, m_->g);
}

void Checker::checkStart(const Event& event) {
  const auto start = event.as<ev::MStart>();
  const MInfo* target = state_.m(start.target);
  const MStatus status = target != nullptr ? target->status : MStatus::Exited;
  const MStatus due = start.created                             ? MStatus::Exited
                      : start.cause == StartCause::LockedThread ? MStatus::LockedWait
                                                                : MStatus::Parked;
  require(status == due && start.target != kNoM, Rule::StatusChanges, "M{} is {}, not {}", start.target,
          status, due);
  require(start.target != event.m || start.cause == StartCause::LockedThread || state_.ms().empty(),
          Rule::StatusChanges, "M{} starts itself", event.m);
  if (start.given != kNoP) {
    const PInfo* p = state_.p(start.given);
    const PStatus given = p != nullptr ? p->status : PStatus::Dead;
    if (given == PStatus::Idle)
      fail(Rule::IdlePs, "P{} is given to M{} while it is on the idle list", start.given, start.target);
    if (require(given == PStatus::Loose, Rule::OneOwner, "P{} is given to M{}, but it is {}", start.given,
                start.target, given)) {
      const MId earlier = std::exchange(notesAt(pNotes_, start.given).promisedTo, start.target);
      require(earlier == kNoM, Rule::OneOwner, "P{} has been left for M{} already", start.given, earlier);
    }
  }
  require(start.cause != StartCause::Wakep || start.spinning, Rule::SpinningGuard,
          "wakep starts M{} without its spinning", start.target);
  if (!start.spinning) return;
  require(state_.spinning() <= totals_.changes.spinning - mn_->seen.spinning, Rule::SpinningGuard,
          "M{} is started spinning, but nmspinning was not 0: {} spin", start.target, state_.spinning());
  ++totals_.changes.spinning;
  totals_.dumpUnnoticed = false;
}

void Checker::checkM(const Event& event) {
  const auto change = event.as<ev::MState>();
  if (!require(m_->status == change.from, Rule::StatusChanges, "M{} is {}, not {}", event.m, m_->status,
               change.from))
    return;
  const bool wakesUp = change.from == MStatus::Starting && change.to == MStatus::Active;
  const bool sleeps =
      change.from == MStatus::Active && change.to != MStatus::Active && change.to != MStatus::Starting;
  require(wakesUp || sleeps, Rule::StatusChanges, "an M never goes from {} to {}", change.from, change.to);
  settleWaiters();
  if (!sleeps) return;
  requireEmptyHanded(change.to == MStatus::Exited ? "exits" : "parks");
  require((change.to == MStatus::LockedWait) == (m_->lockedTo != kNoG), Rule::LockedThreads,
          m_->lockedTo != kNoG ? "M{} leaves G{}, to which it is locked"
                               : "M{} waits for a goroutine, but is locked to none",
          event.m, m_->lockedTo);
}

void Checker::requireEmptyHanded(const char* doing) {
  const MId m = event_->m;
  require(!m_->spinning, Rule::SpinningStates, "M{} {} while it counts as spinning", m, doing);
  require(m_->p == kNoP && m_->given == kNoP, Rule::SpinningStates, "M{} {} with P{}", m, doing,
          m_->p != kNoP ? m_->p : m_->given);
  require(m_->g == kNoG, Rule::OneOwner, "M{} {} while it is running G{}", m, doing, m_->g);
  require(!m_->polling, Rule::OnePoller, "M{} {} while it is blocked in the poller", m, doing);
  // Its own goroutine may have been passed to it already.
  const GInfo* locked = m_->lockedTo != kNoG ? state_.g(m_->lockedTo) : nullptr;
  requireNothingInHand(locked != nullptr && locked->m == m ? 1 : 0);
}

void Checker::checkSpin(const Event& event) {
  const auto spin = event.as<ev::MSpin>();
  const bool begins = beginsSpinning(spin.cause);
  require(begins != m_->spinning, Rule::SpinningStates,
          begins ? "M{} is spinning already" : "M{} is not spinning", event.m);
  require(!begins || (event.p != kNoP && m_->g == kNoG), Rule::SpinningStates,
          "M{} begins to spin without a P, or while it runs a goroutine", event.m);
  require(begins || (event.p == kNoP) == (spin.cause == SpinCause::GaveUp), Rule::SpinningStates,
          "M{} stops spinning {} a P, which does not fit its cause", event.m,
          event.p == kNoP ? "without" : "with");
  require(spin.cause != SpinCause::WorldStop || !state_.world().running(), Rule::SpinningStates,
          "M{} stops spinning for a stop of the world that nobody has asked for", event.m);
  if (spin.cause == SpinCause::Search) {
    require(2 * spin.spinning + spin.idle < state_.procs(), Rule::SpinningGuard,
            "M{} begins to spin, having read {} spinning and {} of {} Ps idle", event.m, spin.spinning,
            spin.idle, state_.procs());
    // wakep raises the count before it has a thread to show for it.
    const std::uint64_t slack =
        totals_.changes.spinning - mn_->seen.spinning + (spin.spinning > state_.spinning() ? 1 : 0);
    require(gap(spin.spinning, state_.spinning()) <= slack, Rule::SpinningCount,
            "M{} reads nmspinning as {}, but {} Ms are spinning", event.m, spin.spinning, state_.spinning());
    checkIdleCount(spin.idle);
  }
  if (begins) totals_.dumpUnnoticed = false;
  ++totals_.changes.spinning;
}

// npidle is stored just after the list has changed, so it can be one change behind.
void Checker::checkIdleCount(std::uint64_t read) {
  require(gap(read, state_.idlePs().size) <= totals_.changes.idle - mn_->seen.idle + 1, Rule::IdlePs,
          "M{} reads npidle as {}, but {} Ps are idle", event_->m, read, state_.idlePs().size);
}

void Checker::checkPreempt(const Event& event) {
  const auto request = event.as<ev::Preempt>();
  if (request.by != Requester::Sysmon) return;
  require(m_->sysmon, Rule::Sysmon, "M{} is not sysmon", event.m);
  require(request.age >= header_->policy.timeSlice, Rule::Sysmon,
          "sysmon asks for preemption after {} ns, but the time slice is {} ns", request.age,
          header_->policy.timeSlice);
}

void Checker::checkRetake(const Event& event) {
  constexpr Duration kSyscallGrace = 10 * kMillisecond;
  const auto retake = event.as<ev::Retake>();
  const PInfo* p = state_.p(event.p);
  require(p != nullptr && g_ != nullptr && g_->status == GStatus::Syscall && p->m == g_->m, Rule::Sysmon,
          "P{} is taken, but is not held by G{} in a system call", event.p, event.g);
  require(std::exchange(mn_->retaking, event.p) == kNoP, Rule::Sysmon, "M{} has not taken the P before",
          event.m);
  if (retake.by != Requester::Sysmon) return;
  require(m_->sysmon, Rule::Sysmon, "M{} is not sysmon", event.m);
  require(retake.queued || retake.spare == 0 || retake.age >= kSyscallGrace, Rule::Sysmon,
          "sysmon takes P{} after {} ns, with nothing queued on it and others to spare", event.p, retake.age);
}

}  // namespace gmpsim
