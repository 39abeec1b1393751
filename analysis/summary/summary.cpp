#include "analysis/summary/summary.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "analysis/activity/g_spans.hpp"
#include "analysis/activity/work_stream.hpp"
#include "analysis/state/terms.hpp"
#include "analysis/summary/effort_meter.hpp"
#include "core/base/id_map.hpp"
#include "core/base/size.hpp"
#include "core/trace/digest.hpp"

namespace gmpsim {
namespace {

// Gives every span, task and mark of the scenario its place in the summary, whether or not it is ever
// reached.
void addScenarioLabels(const nlohmann::json& document, Summary& summary) {
  if (!document.contains("programs")) return;
  std::vector<const nlohmann::json*> pending{&document["programs"]};
  while (!pending.empty()) {
    const nlohmann::json& value = *pending.back();
    pending.pop_back();
    if (!value.is_structured()) continue;
    for (const auto& inner : value) pending.push_back(&inner);
    for (const char* step : {"span", "task"}) {
      if (value.contains(step) && value[step].is_string()) summary.spans[value[step].get<std::string>()];
    }
    if (value.contains("mark") && value["mark"].is_string())
      summary.markCounts[value["mark"].get<std::string>()];
  }
}

// A script is not held to a timetable, and its requests begin early by the network's delay.
bool canBeLate(const nlohmann::json& scenario, const std::string& group) {
  return !scenario.contains(nlohmann::json::json_pointer("/clients") / group / "script");
}

}  // namespace

// One overload of on() for each kind that counts. Nothing here assumes that the trace is a valid run.
class Summarizer::Accumulator {
 public:
  Summary summary;
  EffortMeter effort;

  void begin(const TraceHeader& header) {
    header_ = &header;
    digest_.begin(header);
    effort.begin(header);
    poller_.begin(header.policy);
    work_.emplace(header);
    summary.source = header.source;
    summary.seed = header.seed;
    summary.cpus = header.cpus;
    summary.range = header.range;
    const auto scenario = nlohmann::json::parse(header.scenario, nullptr, false);
    for (const std::string& name : header.clientGroups) {
      summary.clients.push_back({name});
      measuresLateness_.push_back(header.source == Source::Real && canBeLate(scenario, name));
    }
    addScenarioLabels(scenario, summary);
  }

  void write(std::span<const Event> events) {
    if (events.empty()) return;
    digest_.write(events);
    summary.events += static_cast<std::int64_t>(events.size());
    summary.elapsed = events.back().t - summary.range.from;
    for (const Event& event : events) {
      visitFields(event, [&](const auto& fields) {
        // No figure here tells running from being in a call, and calls are most of a goroutine's changes.
        using Fields = std::decay_t<decltype(fields)>;
        if constexpr (!std::is_same_v<Fields, ev::GSyscall> && !std::is_same_v<Fields, ev::GSysret>)
          goroutines_.take(event, fields, *this);
        work_->take(event, fields, [this](const Work& work) { add(work); });
        effort.take(event, fields);
        on(event, fields);
      });
    }
  }

  void end() {
    const Time now = summary.range.from + summary.elapsed;
    digest_.end();
    summary.digest = digest_.text();
    summary.notes = header_->notes;
    if (summary.cpu <= 0) summary.cpu = effort.busyUntil(now);
    summary.throttled = effort.throttledUntil(now);
    summary.syscalls = effort.syscalls;
    summary.eagains = effort.eagains;
    summary.netpoll.polls = effort.polls;
    // These threads only sleep, so the simulator has no events for them.
    if (header_->source == Source::Simulated)
      summary.threads.peak = std::max(summary.threads.peak, kThreadsAtStart) + (lockedThread_ ? 1 : 0);
    summary.gc.heap = heap_.figures(now);
    if (summary.source != Source::Go) summary.poller = poller_.figures();
    addUnfinished(now);
    spans_.forEach([&](NameId label, const Durations& spans) {
      Durations& named = summary.spans[header_->names[label]];
      named = spans;
      named.finish();
    });
    markCounts_.forEach(
        [&](NameId label, std::int64_t count) { summary.markCounts[header_->names[label]] = count; });
    for (Summary::Client& client : summary.clients) client.latency.finish();
    for (Durations* each : {&summary.served.latency, &summary.served.least, &summary.served.most})
      each->finish();
    Summary::Gc& gc = summary.gc;
    for (Durations* each : {&summary.goroutines.runnableWait, &gc.pause, &gc.stopping, &gc.stopped, &gc.mark})
      each->finish();
  }

  // As the reader of the goroutines' spans.
  struct Notes {
    bool counted = false;  // among the user's goroutines
  };
  void endSpan(const Event& event, const BriefGSpan& span, Notes& /*notes*/) {
    if (span.status == GStatus::Runnable) summary.goroutines.runnableWait.add(event.t - span.from);
    if (span.worksForGc) addGcWork(span, event.t);
  }
  void beginSpan(const Event& /*event*/, const BriefGSpan& span, Notes& notes) {
    const bool counts = span.role == GRole::User && span.status != GStatus::Dead;
    if (counts == notes.counted) return;
    summary.goroutines.alive += int{counts} - int{notes.counted};
    summary.goroutines.peak = std::max(summary.goroutines.peak, summary.goroutines.alive);
    notes.counted = counts;
  }

 private:
  static constexpr Time kNever = -1;

  static void add(Durations& all, Ending ending, Duration latency) {
    if (ending == Ending::Completed) all.add(latency);
    if (ending == Ending::Failed) all.addFailed();
    if (ending == Ending::Unfinished) all.addUnfinished(latency);
  }
  void add(const Work& work) {
    if (work.isSpan()) return add(spans_[work.group], work.ending, work.latency);
    if (work.group == summary.clients.size())
      summary.clients.push_back({work_->requestGroups().at(work.group)});
    add(summary.clients.at(work.group).latency, work.ending, work.latency);
    if (work.error == IoError::Timeout) ++summary.clients[work.group].timeouts;
    if (work.kind != WorkKind::Served) return;
    const Duration seen = work.latency - work.unpolled;
    add(summary.served.latency, work.ending, work.latency);
    add(summary.served.least, work.ending, seen);
    add(summary.served.most, work.ending, seen + work.mostUnpolled);
  }

  // What is under way at the end is often the very thing that went wrong.
  void addUnfinished(Time now) {
    for (const Work& work : work_->unfinished(now)) add(work);
    goroutines_.forEachOpen([&](const BriefGSpan& span, const Notes& /*notes*/) {
      if (span.status == GStatus::Runnable) summary.goroutines.runnableWait.addUnfinished(now - span.from);
      if (span.worksForGc) addGcWork(span, now);
    });
    Summary::Gc& gc = summary.gc;
    if (markingAt_ != kNever) gc.mark.addUnfinished(now - markingAt_);
    if (stopRequestedAt_ == kNever) return;
    gc.pause.addUnfinished(now - stopRequestedAt_);
    if (stoppedAt_ == kNever) gc.stopping.addUnfinished(now - stopRequestedAt_);
    if (stoppedAt_ != kNever) gc.stopped.addUnfinished(now - stoppedAt_);
  }

  template <class Fields>
  void on(const Event& /*event*/, const Fields& /*fields*/) {}

  void on(const Event& /*event*/, const ev::RunEnd& end) {
    summary.outcome = end.outcome;
    summary.reason = end.reason;
    summary.cpu = end.cpu;
    summary.message = header_->names[end.message];
    summary.partial = end.outcome == Outcome::Interrupted;
  }
  void on(const Event& /*event*/, const ev::Procs& procs) {
    summary.gomaxprocs = static_cast<std::int64_t>(procs.count);
  }

  void on(const Event& event, const ev::WallClock& /*clock*/) {
    if (!summary.began) summary.began = timeOfDayAtStart(event);
  }

  // Goroutines.
  void on(const Event& /*event*/, const ev::GCreate& create) {
    if (create.role == GRole::User) ++summary.goroutines.created;
  }
  void on(const Event& /*event*/, const ev::GRun& /*run*/) { ++summary.scheduler.switches; }
  void on(const Event& /*event*/, const ev::GYield& yield) {
    if (yield.cause == YieldCause::Preempted) ++summary.scheduler.preemptions;
  }
  void on(const Event& /*event*/, const ev::GPark& park) {
    if (activityOf(park.reason) == Activity::NetworkWait) ++summary.netpoll.parks;
  }
  void on(const Event& /*event*/, const ev::GReady& ready) {
    if (ready.cause == ReadyCause::Netpoll) ++summary.netpoll.wokenBy[ready.site];
    if (ready.cause == ReadyCause::ParkRefused) ++summary.netpoll.refusedParks;
  }

  // The scheduler and its threads.
  void on(const Event& /*event*/, const ev::Find& find) { ++summary.scheduler.finds[find.outcome]; }
  void on(const Event& /*event*/, const ev::Retake& /*retake*/) { ++summary.scheduler.retakes; }
  void on(const Event& /*event*/, const ev::Batch& batch) {
    if (batch.cause == MoveCause::Overflow) ++summary.scheduler.overflows;
  }
  void on(const Event& /*event*/, const ev::Steal& steal) {
    if (steal.result != StealResult::Ring && steal.result != StealResult::Runnext) return;
    ++summary.scheduler.steals;
    summary.scheduler.stolen += static_cast<std::int64_t>(steal.taken);
  }
  void on(const Event& event, const ev::MStart& start) {
    if (!start.created) {
      ++summary.threads.wakeups;
      return;
    }
    if (!header_->restates(event)) ++summary.threads.created;
    ++liveThreads_;
    summary.threads.peak = std::max(summary.threads.peak, liveThreads_);
  }
  void on(const Event& /*event*/, const ev::GLockThread& /*lock*/) { lockedThread_ = true; }
  void on(const Event& /*event*/, const ev::MState& state) {
    if (state.to == MStatus::Exited) --liveThreads_;
  }
  void on(const Event& /*event*/, const ev::Throttle& throttle) { summary.throttles += int{throttle.on}; }

  // The poller.
  void on(const Event& /*event*/, const ev::PollBlock& block) { poller_.add(block); }
  void on(const Event& /*event*/, const ev::Poll& poll) {
    poller_.add(poll);
    summary.netpoll.largestBatch =
        std::max(summary.netpoll.largestBatch, static_cast<std::int64_t>(poll.events));
  }
  void on(const Event& /*event*/, const ev::PollEvent& polled) {
    summary.netpoll.staleEvents += int{!polled.accepted};
  }
  void on(const Event& /*event*/, const ev::PollBreak& wake) {
    summary.netpoll.breaks += int{wake.sent};
    poller_.add(wake);
  }
  void on(const Event& event, const ev::PollInit& init) { meter(event, init); }
  void on(const Event& event, const ev::PdFree& free) { meter(event, free); }
  void on(const Event& event, const ev::PollSet& change) { meter(event, change); }
  void on(const Event& event, const ev::Operation& operation) { meter(event, operation); }
  void on(const Event& event, const ev::Submission& submission) { meter(event, submission); }
  template <class Fields>
  void meter(const Event& event, const Fields& fields) {
    if (!header_->restates(event)) poller_.add(fields);
  }
  void on(const Event& event, const ev::PdOpen& open) {
    if (header_->restates(event)) return;
    poller_.add(open);
    ++summary.netpoll.descsOpened;
    summary.netpoll.descsReused += int{open.reused};
  }
  void on(const Event& /*event*/, const ev::PdDeadline& deadline) {
    if (deadline.op == DeadlineOp::Expired) ++summary.netpoll.deadlinesExpired;
  }

  // The collector.
  void on(const Event& event, const ev::Stw& stw) {
    Summary::Gc& gc = summary.gc;
    if (stw.phase == StwPhase::Requested) stopRequestedAt_ = event.t;
    if (stopRequestedAt_ == kNever) return;
    if (stw.phase == StwPhase::Stopped) {
      stoppedAt_ = event.t;
      if (event.t - stopRequestedAt_ >= gc.stopping.completed().max()) {
        const auto* straggler = goroutines_.find(stw.straggler);
        gc.straggler = stw.straggler;
        gc.stragglerName = header_->names[straggler != nullptr ? straggler->span.name : 0];
      }
      gc.stopping.add(event.t - stopRequestedAt_);
    } else if (stw.phase == StwPhase::Restarted) {
      gc.pause.add(event.t - stopRequestedAt_);
      if (stoppedAt_ != kNever) gc.stopped.add(event.t - stoppedAt_);
      stopRequestedAt_ = stoppedAt_ = kNever;
    }
  }
  void on(const Event& event, const ev::Gc& gc) {
    heap_.add(event.t, gc);
    if (gc.phase == GcPhase::Marking) markingAt_ = event.t;
    if (gc.phase != GcPhase::Finished) return;
    ++summary.gc.cycles;
    if (markingAt_ != kNever) summary.gc.mark.add(event.t - markingAt_);
    markingAt_ = kNever;
  }
  void on(const Event& /*event*/, const ev::Heap& heap) { heap_.add(heap); }
  void on(const Event& event, const ev::Memory& memory) { heap_.add(event.t, memory); }
  void on(const Event& event, const ev::GcLimiter& limiter) { heap_.add(event.t, limiter); }
  void addGcWork(const BriefGSpan& span, Time until) {
    if (span.activity != Activity::GcWork) return;
    Duration& used = summary.gc.cpu[span.gcRole];
    used = std::min(used + (until - span.from), kForever / 2);
  }

  // The workload.
  void on(const Event& event, const ev::Mark& mark) {
    ++markCounts_[mark.label];
    if (summary.marks.size() == Summary::kMarksKept) return;
    summary.marks.push_back({header_->names[mark.label], static_cast<std::int64_t>(mark.index), event.t});
  }
  void on(const Event& /*event*/, const ev::Conn& conn) {
    ++summary.clients.at(toSize(conn.group)).connections[conn.phase];
  }
  void on(const Event& /*event*/, const ev::RequestStart& start) {
    if (!resumes_) addLateness(start.group, start.late);
    resumes_ = false;
  }
  void on(const Event& /*event*/, const ev::RequestWait& wait) {
    addLateness(wait.group, wait.late);
    ++summary.clients[toSize(wait.group)].queued;
  }
  void on(const Event& /*event*/, const ev::RequestResume& /*resume*/) { resumes_ = true; }
  void on(const Event& /*event*/, const ev::RequestRetry& retry) {
    Summary::Client& client = summary.clients.at(toSize(retry.group));
    ++client.retries;
    if (retry.error == IoError::Timeout) ++client.timeouts;
  }
  void addLateness(std::uint64_t group, Duration late) {
    if (measuresLateness_.at(toSize(group))) summary.clients[toSize(group)].late.add(late);
  }

  const TraceHeader* header_ = nullptr;
  Digest digest_;
  HeapMeter heap_;
  PollerMeter poller_;
  GSpanStream<Notes, BriefGSpan> goroutines_;
  std::optional<WorkStream> work_;
  std::vector<bool> measuresLateness_;  // by client group
  IdMap<Durations> spans_;              // by label
  IdMap<std::int64_t> markCounts_;      // by label
  bool resumes_ = false;  // the next request to start has been waiting, which is no lateness of the clients
  std::int64_t liveThreads_ = 0;
  bool lockedThread_ = false;  // so Go has its template thread
  Time stopRequestedAt_ = kNever, stoppedAt_ = kNever, markingAt_ = kNever;
};

Summarizer::Summarizer() : accumulator_(std::make_unique<Accumulator>()) {}
Summarizer::~Summarizer() = default;

void Summarizer::begin(const TraceHeader& header) {
  accumulator_ = std::make_unique<Accumulator>();
  accumulator_->begin(header);
}
void Summarizer::write(std::span<const Event> events) { accumulator_->write(events); }
void Summarizer::end() { accumulator_->end(); }
const Summary& Summarizer::summary() const { return accumulator_->summary; }
const EffortMeter& Summarizer::effort() const { return accumulator_->effort; }

Summary summarize(const Trace& trace) {
  Summarizer summarizer;
  trace.sendTo(summarizer);
  return summarizer.summary();
}

}  // namespace gmpsim
