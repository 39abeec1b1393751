#include "study/derive/observation.hpp"

#include <algorithm>
#include <optional>

#include "analysis/activity/g_spans.hpp"
#include "analysis/stacks/stacks.hpp"
#include "core/base/error.hpp"
#include "core/config/costs.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// What Go's tracer costs a program with cold caches, for the two events of an act and for each frame of its
// stack (docs/predict.md).
constexpr Duration kTracedAct = 250;
constexpr Duration kTracedFrame = 1;
// An idle runtime sleeps in the poller, which counts in milliseconds.
constexpr Duration kLatestIdleTimer = kMillisecond;

class Observer final : public TraceSink {
 public:
  struct Notes {
    Index life = kNoIndex;
    Time counted = 0;  // until when its work has been
    Duration work = 0;
    Duration whileMarking = 0;
    std::int64_t allocated = 0;
    bool stopsWorld = false;
    bool open = false;  // its last act is a wait or a call that has not ended
  };
  using Stream = GSpanStream<Notes>;

  Observer(std::string origin, std::size_t mostActs) : origin_(std::move(origin)), mostActs_(mostActs) {}

  void begin(const TraceHeader& header) override {
    if (header.source != Source::Go) {
      throw Error(origin_ +
                  ": this is not a trace of a Go program. If it has a scenario, `gmpsim run --set` and "
                  "`gmpsim sweep` change that");
    }
    header_ = &header;
    stacks_.emplace(header.names);
    work_.emplace(header);
  }

  void write(std::span<const Event> events) override {
    for (Event event : events) {
      seen_.shortened |= acts_ >= mostActs_ || seen_.requests.size() >= Observation::kMostRequests;
      if (seen_.shortened) return;
      event.t -= header_->range.from;
      take(event);
    }
  }

  void end() override {
    for (Stream::Goroutine* g : goroutines_.live()) {
      count(g->span, g->notes, seen_.length);
      add(g->notes, ActKind::End, seen_.length);
    }
    std::stable_sort(seen_.requests.begin(), seen_.requests.end(),
                     [](const Work& a, const Work& b) { return a.start < b.start; });
    seen_.handlers = work_->requestGroups();
    seen_.heap = heap_.facts();
    seen_.names.catchUpWith(header_->names);
    seen_.notes = header_->notes;
  }

  Observation take() { return std::move(seen_); }

  // As the reader of the goroutines' spans.
  void endSpan(const Event& event, const GSpan& span, Notes& notes) {
    count(span, notes, event.t);
    if (span.status == GStatus::Running) --running_;
    if (span.activity == Activity::GcWork) heap_.addWork(span.gcRole, event.t - span.from);
    if (span.activity == Activity::Running && isSweeper(span.name))
      heap_.addWork(GcRole::Sweep, event.t - span.from);
    if (!notes.open) return;
    Act& act = seen_.lives[notes.life].acts.back();
    if (act.kind == ActKind::Wait && span.reason != WaitReason::Unknown) act.reason = span.reason;
    if (event.is<ev::GWaiting>()) return;
    notes.open = false;
    act.to = event.t;
    // The simulator's sysmon needs waking too. A call that was much quicker than that found it awake.
    const Duration toWake = Costs().futexWakeCall;
    if (act.kind == ActKind::Call && act.wakesThread && act.to - act.from > toWake / 2)
      act.to = std::max(act.to - toWake, act.from);
    if (act.kind == ActKind::Wait && event.is<ev::GReady>()) endWait(event, notes);
  }

  void beginSpan(const Event& event, const GSpan& span, Notes& notes) {
    if (notes.life == kNoIndex) beginLife(event, span, notes);
    Life& life = seen_.lives[notes.life];
    life.name = span.name;
    life.role = span.role;
    if (span.status == GStatus::Running) ++running_;
    if (event.is<ev::GRun>()) scheduled_ = event.t;
    if (notes.open) return;
    if (span.status == GStatus::Waiting) {
      beginWait(event, span, notes);
    } else if (span.status == GStatus::Syscall) {
      Act& call = open(notes, ActKind::Call, event.t);
      call.call = span.call;
      call.wakesThread = sysmonSleeps_;
      sysmonSleeps_ = false;
    } else if (span.status == GStatus::Dead) {
      life.exited = true;
      add(notes, ActKind::End, event.t);
    } else if (event.is<ev::GYield>()) {
      const YieldCause cause = event.as<ev::GYield>().cause;
      if (cause == YieldCause::Gosched) add(notes, ActKind::Yield, event.t);
      if (cause == YieldCause::Preempted) add(notes, ActKind::Sighting, event.t);
    }
  }

  void seeStack(const GSpan& /*span*/, Notes& notes, NameId stack, Stream::Goroutine* /*woken*/) {
    std::vector<Act>& acts = seen_.lives[notes.life].acts;
    if (acts.empty() || acts.back().stack != 0 || acts.back().from != seen_.length) return;
    acts.back().stack = stack;
    const Duration unwinding = kTracedFrame * std::ssize((*stacks_)[stack].frames);
    acts.back().work = std::max<Duration>(acts.back().work - unwinding, 0);
    acts.back().whileMarking = std::min(acts.back().whileMarking, acts.back().work);
  }

 private:
  void take(const Event& event) {
    seen_.length = event.t;
    goroutines_.take(event, *this);
    work_->take(event, [&](const Work& work) { addRequest(work); });
    const std::int64_t allocated = heap_.take(event);
    Stream::Goroutine* g = goroutines_.find(event.g);
    if (event.is<ev::Procs>()) seen_.procs = static_cast<std::uint32_t>(event.as<ev::Procs>().count);
    if (event.is<ev::Gc>()) changeMarking(event);
    if (event.is<ev::PState>()) changeP(event);
    if (g == nullptr) return;
    g->notes.allocated += allocated;
    if (event.is<ev::Stw>()) changeWorld(event, *g);
    if (event.is<ev::Unpolled>()) noteUnpolled(g->notes, event.as<ev::Unpolled>().estimate);
    if (event.is<ev::CpuSample>() && g->span.activity == Activity::Running) {
      count(g->span, g->notes, event.t);
      add(g->notes, ActKind::Sighting, event.t).stack = event.as<ev::CpuSample>().stack;
    }
  }

  void changeMarking(const Event& event) {
    const GcPhase next = isMarking() ? GcPhase::Finished : GcPhase::Marking;
    if (event.as<ev::Gc>().phase == next) seen_.marking.push_back(event.t);
  }

  [[nodiscard]] bool isMarking() const { return seen_.marking.size() % 2 == 1; }

  void changeP(const Event& event) {
    const auto change = event.as<ev::PState>();
    held_ += int{change.to == PStatus::Running} - int{change.from == PStatus::Running};
    if (wakingSince_ && change.to == PStatus::Running) seen_.wakeUps.push_back(event.t - *wakingSince_);
    if (change.to == PStatus::Running || held_ == 0) wakingSince_.reset();
    sysmonSleeps_ |= held_ == 0;
  }

  void count(const GSpan& span, Notes& notes, Time now) const {
    const Time from = std::max(span.from, notes.counted);
    notes.counted = now;
    if (span.activity != Activity::Running || notes.stopsWorld) return;
    notes.work += now - from;
    // Marking begins and ends while the world is stopped, so no running span crosses either moment.
    if (isMarking()) notes.whileMarking += now - from;
  }

  Act& add(Notes& notes, ActKind kind, Time now) {
    ++acts_;
    Act& act = seen_.lives[notes.life].acts.emplace_back();
    act.kind = kind;
    act.from = act.to = now;
    act.work = std::max<Duration>(notes.work - kTracedAct, 0);
    act.whileMarking = std::min(notes.whileMarking, act.work);
    act.allocated = notes.allocated;
    notes.work = 0;
    notes.whileMarking = 0;
    notes.allocated = 0;
    return act;
  }

  Act& open(Notes& notes, ActKind kind, Time now) {
    Act& act = add(notes, kind, now);
    if (kind == ActKind::Wait) act.to = kForever;
    notes.open = true;
    return act;
  }

  [[nodiscard]] ActRef latestOf(const Notes& notes) const {
    return {notes.life, static_cast<Index>(seen_.lives[notes.life].acts.size() - 1)};
  }

  // Gives nothing if that goroutine is not running the program's code.
  ActRef addTo(GId id, ActKind kind, Time now, ActRef other) {
    Stream::Goroutine* g = goroutines_.find(id);
    if (g == nullptr || g->span.status != GStatus::Running || g->notes.life == kNoIndex) return {};
    count(g->span, g->notes, now);
    Act& act = add(g->notes, kind, now);
    act.other = other;
    // A thread that has a P and no goroutine is searching already, and so is one that is being woken.
    act.wakesThread = !wakingSince_ && held_ < std::int64_t{seen_.procs} && held_ <= running_;
    if (act.wakesThread) wakingSince_ = now;
    return latestOf(g->notes);
  }

  void beginLife(const Event& event, const GSpan& span, Notes& notes) {
    notes.life = static_cast<Index>(seen_.lives.size());
    lifeOf_[event.g] = notes.life;
    seen_.lives.push_back({span.name, span.role, event.t, span.isFirst});
    if (span.isFirst && span.role == GRole::User)
      seen_.lives.back().start = addTo(span.waker, ActKind::Start, event.t, {notes.life, 0});
  }

  void beginWait(const Event& event, const GSpan& span, Notes& notes) {
    if (span.reason == WaitReason::Preempted) {
      add(notes, ActKind::Sighting, event.t);
    } else if (span.reason == WaitReason::GcCycle) {
      add(notes, ActKind::Collect, event.t);
    } else if (span.activity != Activity::GcWait && span.role == GRole::User) {
      open(notes, ActKind::Wait, event.t).reason = span.reason;
    }
  }

  void endWait(const Event& event, const Notes& notes) {
    const auto ready = event.as<ev::GReady>();
    const ActRef wait = latestOf(notes);
    if (ready.cause == ReadyCause::Netpoll) return;
    if (ready.cause != ReadyCause::Timer && ready.by != event.g) {
      const ActRef wake = addTo(ready.by, ActKind::Wake, event.t, wait);
      seen_[wait].other = wake;
    }
    if (seen_[wait].other) return;
    // A timer is run by the next P to schedule, so it fell due at some time since the last one did.
    const Duration blind = event.t - std::max(scheduled_, seen_[wait].from);
    const bool aPWasFree = running_ + 1 < std::int64_t{seen_.procs} || running_ == 0;
    seen_[wait].late = (aPWasFree ? std::min(blind, kLatestIdleTimer) : blind) / 2;
  }

  void noteUnpolled(const Notes& notes, Duration estimate) {
    std::vector<Act>& acts = seen_.lives[notes.life].acts;
    if (!acts.empty() && acts.back().waitsForNetwork()) acts.back().late = estimate;
  }

  void changeWorld(const Event& event, Stream::Goroutine& g) {
    const auto stop = event.as<ev::Stw>();
    count(g.span, g.notes, event.t);
    g.notes.stopsWorld = stop.phase != StwPhase::Restarted;
    if (stop.phase == StwPhase::Stopped) stopped_ = event.t;
    const bool isTracers = header_->names[stop.name].ends_with(" trace");
    if (stop.phase == StwPhase::Restarted && stop.reason == StwReason::Other && !isTracers)
      seen_.pauses.push_back({stopped_, event.t - stopped_});
  }

  void addRequest(const Work& work) {
    if (work.kind != WorkKind::Served) return;
    const auto lifeOf = [&](GId g) {
      const Index* life = g == kNoG ? nullptr : lifeOf_.find(g);
      return life != nullptr ? *life : kNoIndex;
    };
    seen_.requests.push_back({work, lifeOf(work.g), lifeOf(work.handlerG)});
  }

  [[nodiscard]] bool isSweeper(NameId name) const { return header_->names[name] == "runtime.bgsweep"; }

  const std::string origin_;
  const std::size_t mostActs_;
  const TraceHeader* header_ = nullptr;
  std::optional<Stacks> stacks_;
  std::optional<WorkStream> work_;
  Stream goroutines_;
  IdMap<Index> lifeOf_;
  HeapWatch heap_;
  Observation seen_;
  std::size_t acts_ = 0;
  std::int64_t running_ = 0;  // goroutines
  std::int64_t held_ = 0;     // Ps
  std::optional<Time> wakingSince_;
  bool sysmonSleeps_ = false;  // perhaps, since all Ps have been idle
  Time scheduled_ = 0;
  Time stopped_ = 0;
};

}  // namespace

bool Act::waitsForNetwork() const {
  return kind == ActKind::Wait && activityOf(reason) == Activity::NetworkWait;
}

bool Observation::isMarkingAt(Time time) const { return countUpTo(marking, time) % 2 == 1; }

Observation observe(const TraceSource& source, const std::string& origin, std::size_t mostActs) {
  Observer observer(origin, mostActs);
  source(observer);
  return observer.take();
}

}  // namespace gmpsim::derive
