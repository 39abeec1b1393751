#include "real/recorder.hpp"

namespace gmpsim::real {
namespace {

template <class Fields>
Event postponed(const Event& event, Time time, Duration Fields::*sinceDue) {
  auto fields = event.as<Fields>();
  fields.*sinceDue += time - event.t;
  return Event::outside(time, fields);
}

// The same event at a later time. A request still began when it did.
Event postponed(Event event, Time time) {
  if (event.is<ev::RequestStart>()) return postponed(event, time, &ev::RequestStart::late);
  if (event.is<ev::RequestWait>()) return postponed(event, time, &ev::RequestWait::late);
  if (event.is<ev::RequestResume>()) return postponed(event, time, &ev::RequestResume::late);
  if (event.is<ev::RequestRetry>()) return postponed(event, time, &ev::RequestRetry::latency);
  if (event.is<ev::RequestDone>()) return postponed(event, time, &ev::RequestDone::latency);
  event.t = time;
  return event;
}

// Tells an M that is standing back from one that returns from a call.
thread_local bool standingBack = false;

}  // namespace

Recorder::Recorder(LinuxThreads& threads, TraceHeader header, TraceSink& sink)
    : Turns(threads), threads_(threads), sink_(sink), log_(std::move(header), sink_) {}

void Recorder::start(rt::M& first) {
  threads_.start(first, [this](rt::M& m) { runThread(m); });
}

void Recorder::report(const Event& event) {
  const std::lock_guard<std::mutex> locked(reportsMutex_);
  reports_.push_back(event);
  anyReports_ = true;
}

void Recorder::appendReports() {
  {
    const std::lock_guard<std::mutex> locked(reportsMutex_);
    taken_.swap(reports_);
    anyReports_ = false;
  }
  for (const Event& event : taken_) {
    log_.append(event.t >= latest_ ? event : postponed(event, latest_));
    latest_ = std::max(latest_, event.t);
  }
  taken_.clear();
}

Time Recorder::catchUpWithOutside() {
  if (anyReports_) appendReports();
  latest_ = std::max(latest_, threads_.now());
  return latest_;
}

void Recorder::flush() {
  const std::unique_lock<TurnLock> locked(lock_, std::try_to_lock);
  if (!locked.owns_lock()) return;
  catchUpWithOutside();
  log_.flush();
}

void Recorder::stop(rt::Runtime& runtime, Outcome why, EndReason reason) {
  const std::lock_guard<TurnLock> locked(lock_);
  runtime.stop(catchUpWithOutside(), why, reason);
  threads_.finish();
}

Time Recorder::regain(rt::M& /*m*/) {
  if (standingBack) {
    standingBack = false;
    lock_.lockAfterOthers();
  } else {
    lock_.lock();
  }
  return catchUpWithOutside();
}

// Stretches differ in length, so that a loop is not always interrupted at the same place.
void Recorder::offerSwitch(rt::M& m) {
  constexpr std::int64_t kShortestStretch = 128;
  constexpr std::int64_t kSpread = 251;  // a prime, so that a coarse clock still gives every length
  --opsLeft_;
  if (opsLeft_ > 0) return countSharedOp();
  opsLeft_ = kShortestStretch + latest_ % kSpread;
  standBack();
  letGo(m);
  resume(m, TapeOp::SharedOp);
}

void Recorder::standBack() { standingBack = true; }

}  // namespace gmpsim::real
