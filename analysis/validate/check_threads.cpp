// The checks on Ps and Ms: their states, spinning, and what sysmon may do to them.
#include "analysis/validate/checker.hpp"

namespace gmpsim {
namespace {

bool isPChange(PStatus from, PStatus to) {
  if (from == PStatus::Dead || to == PStatus::Dead) return from == PStatus::Stopped || to == PStatus::Stopped;
  return from != to;
}

MStatus statusBefore(const ev::MStart& start) {
  if (start.created) return MStatus::Exited;
  return start.cause == StartCause::LockedThread ? MStatus::LockedWait : MStatus::Parked;
}

std::uint64_t gap(std::uint64_t a, std::uint64_t b) { return a > b ? a - b : b - a; }

}  // namespace

void Checker::checkP(const Event& event) {
  const auto change = event.as<ev::PState>();
  const PInfo* p = state_.p(event.p);
  if (p == nullptr) return fail(Violation::UnknownP, event.p);
  if (p->status == PStatus::Running && change.to == PStatus::Running)
    fail(Violation::PHasThread, p->id, p->m);
  if (p->status != change.from) return fail(Violation::WrongPStatus, p->id, p->status, change.from);
  require(isPChange(change.from, change.to), Violation::ImpossiblePChange, change.from, change.to);
  require(p->id < state_.procs() ? change.to != PStatus::Dead : change.to == PStatus::Dead,
          Violation::PAgainstGomaxprocs, p->id, change.to, state_.procs());

  const StwPhase world = state_.world().phase;
  require(world != StwPhase::Stopped, Violation::PChangesInStoppedWorld, p->id);
  if (change.to == PStatus::Stopped && change.from != PStatus::Dead) {
    require(world == StwPhase::Requested, Violation::PStopsUnasked, p->id);
  }
  require(change.from != PStatus::Stopped || world == StwPhase::Restarted, Violation::PResumesEarly, p->id);

  if (change.to == PStatus::Idle || change.to == PStatus::Dead) {
    require(p->ring.empty() && p->runnext.empty(), Violation::PLeftWithWork, p->id, change.to,
            p->ring.size + p->runnext.size);
  }
  require(change.from != PStatus::Idle || state_.idlePs().head == p->id, Violation::IdleListOutOfOrder, p->id,
          state_.idlePs().head);
  totals_.changes.idle += change.from == PStatus::Idle || change.to == PStatus::Idle ? 1 : 0;
  checkPOwner(event, *p);
}

void Checker::checkPOwner(const Event& event, const PInfo& p) {
  const auto change = event.as<ev::PState>();
  PNotes& notes = notesAt(notesByP_, p.id);
  require(notes.promisedTo == kNoM || notes.promisedTo == event.m, Violation::PPromisedToOther, p.id,
          notes.promisedTo);
  notes = {here(), kNoM, change.to == PStatus::Idle && change.cause == PCause::Handoff};
  if (change.to == PStatus::Running) {
    require(m_->p == kNoP, Violation::ThreadHoldsP, event.m, m_->p);
    require(m_->given == kNoP || m_->given == p.id, Violation::TakesOtherThanGiven, event.m, m_->given, p.id);
    require(!m_->polling, Violation::TakesPWhilePolling, event.m);
    if (event.m == totals_.stopper) totals_.stopper = kNoM;
  }
  if (change.from != PStatus::Running) return;
  if (change.cause == PCause::Retake) {
    require(mNotes_->retaking == p.id, Violation::RetakeUnannounced, p.id);
    mNotes_->retaking = kNoP;
    return;
  }
  require(p.m == event.m, Violation::ReleaseOfOthersP, event.m, p.id, p.m);
  require(m_->g == kNoG || event.m == totals_.stopper, Violation::ReleaseWhileRunning, event.m, p.id, m_->g);
}

void Checker::checkStart(const Event& event) {
  const auto start = event.as<ev::MStart>();
  const MInfo* target = state_.m(start.target);
  const MStatus status = target != nullptr ? target->status : MStatus::Exited;
  const MStatus due = statusBefore(start);
  require(status == due && start.target != kNoM, Violation::WrongThreadStatus, start.target, status, due);
  require(start.target != event.m || start.cause == StartCause::LockedThread || state_.ms().empty(),
          Violation::ThreadStartsItself, event.m);
  if (start.given != kNoP) {
    const PInfo* p = state_.p(start.given);
    const PStatus given = p != nullptr ? p->status : PStatus::Dead;
    if (given == PStatus::Idle) fail(Violation::IdlePGiven, start.given, start.target);
    require(given == PStatus::Loose, Violation::UnavailablePGiven, start.given, start.target, given);
    if (given == PStatus::Loose) {
      const MId earlier = std::exchange(notesAt(notesByP_, start.given).promisedTo, start.target);
      require(earlier == kNoM, Violation::PGivenTwice, start.given, earlier);
    }
  }
  require(start.cause != StartCause::Wakep || start.spinning, Violation::WakepWithoutSpinning, start.target);
  if (!start.spinning) return;
  require(state_.spinning() <= totals_.changes.spinning - mNotes_->seen.spinning,
          Violation::WakepBesideSpinner, start.target, state_.spinning());
  ++totals_.changes.spinning;
  totals_.dumpUnnoticed = false;
}

void Checker::checkM(const Event& event) {
  const auto change = event.as<ev::MState>();
  if (m_->status != change.from) return fail(Violation::WrongThreadStatus, event.m, m_->status, change.from);
  const bool wakesUp = change.from == MStatus::Starting && change.to == MStatus::Active;
  const bool sleeps =
      change.from == MStatus::Active && change.to != MStatus::Active && change.to != MStatus::Starting;
  require(wakesUp || sleeps, Violation::ImpossibleThreadChange, change.from, change.to);
  settleWaiters();
  if (!sleeps) return;
  requireEmptyHanded(change.to == MStatus::Exited ? StopKind::Exit : StopKind::Park);
  const bool waitsForOwn = change.to == MStatus::LockedWait;
  require(waitsForOwn || m_->lockedTo == kNoG, Violation::LeavesLockedGoroutine, event.m, m_->lockedTo);
  require(!waitsForOwn || m_->lockedTo != kNoG, Violation::LockedWaitWithoutLock, event.m);
}

void Checker::requireEmptyHanded(StopKind how) {
  const MId m = event_->m;
  require(!m_->spinning, Violation::StopsWhileSpinning, ThreadStop{m, how});
  require(m_->p == kNoP && m_->given == kNoP, Violation::StopsWithP, ThreadStop{m, how},
          m_->p != kNoP ? m_->p : m_->given);
  require(m_->g == kNoG, Violation::StopsWhileRunning, ThreadStop{m, how}, m_->g);
  require(!m_->polling, Violation::StopsWhilePolling, ThreadStop{m, how});
  // Its own goroutine may have been passed to it already.
  const GInfo* locked = m_->lockedTo != kNoG ? state_.g(m_->lockedTo) : nullptr;
  requireNothingInHand(locked != nullptr && locked->m == m ? 1 : 0);
}

void Checker::checkSpin(const Event& event) {
  const auto spin = event.as<ev::MSpin>();
  const bool begins = beginsSpinning(spin.cause);
  require(!begins || !m_->spinning, Violation::SpinsTwice, event.m);
  require(begins || m_->spinning, Violation::NotSpinning, event.m);
  require(!begins || (event.p != kNoP && m_->g == kNoG), Violation::SpinsWithoutFreeP, event.m);
  const bool gaveUp = spin.cause == SpinCause::GaveUp;
  require(begins || gaveUp || event.p != kNoP, Violation::SpinEndsWithoutP, event.m);
  require(!gaveUp || event.p == kNoP, Violation::SpinEndsWithP, event.m);
  require(spin.cause != SpinCause::WorldStop || !state_.world().running(), Violation::SpinEndsForUnaskedStop,
          event.m);
  if (spin.cause == SpinCause::Search) {
    require(2 * spin.spinning + spin.idle < state_.procs(), Violation::TooManySpinners, event.m,
            spin.spinning, spin.idle, state_.procs());
    // wakep raises the count before it has a thread to show for it.
    const std::uint64_t slack =
        totals_.changes.spinning - mNotes_->seen.spinning + (spin.spinning > state_.spinning() ? 1 : 0);
    require(gap(spin.spinning, state_.spinning()) <= slack, Violation::WrongSpinningCount, event.m,
            spin.spinning, state_.spinning());
    checkIdleCount(spin.idle);
  }
  if (begins) totals_.dumpUnnoticed = false;
  ++totals_.changes.spinning;
}

// npidle is stored just after the list has changed, so it can be one change behind.
void Checker::checkIdleCount(std::uint64_t read) {
  require(gap(read, state_.idlePs().size) <= totals_.changes.idle - mNotes_->seen.idle + 1,
          Violation::WrongIdleCount, event_->m, read, state_.idlePs().size);
}

void Checker::checkPreempt(const Event& event) {
  const auto request = event.as<ev::Preempt>();
  if (request.by != Requester::Sysmon) return;
  require(m_->sysmon, Violation::NotSysmon, event.m);
  require(request.age >= header_->policy.timeSlice, Violation::EarlyPreemption, request.age,
          header_->policy.timeSlice);
}

void Checker::checkRetake(const Event& event) {
  constexpr Duration kSyscallGrace = 10 * kMillisecond;
  const auto retake = event.as<ev::Retake>();
  const PInfo* p = state_.p(event.p);
  require(p != nullptr && g_ != nullptr && g_->status == GStatus::Syscall && p->m == g_->m,
          Violation::RetakeOutsideCall, event.p, event.g);
  require(mNotes_->retaking == kNoP, Violation::RetakeOverlaps, event.m);
  mNotes_->retaking = event.p;
  if (retake.by != Requester::Sysmon) return;
  require(m_->sysmon, Violation::NotSysmon, event.m);
  require(retake.queued || retake.spare == 0 || retake.age >= kSyscallGrace, Violation::EarlyRetake, event.p,
          retake.age);
}

}  // namespace gmpsim
