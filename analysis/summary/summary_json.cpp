// The summary's JSON. Scripts and `expect` blocks read these paths, so they are only ever added to.

#include <nlohmann/json.hpp>

#include "analysis/summary/summary_json.hpp"

namespace gmpsim {
namespace {

using SummaryJson = nlohmann::ordered_json;

// ordered_json searches all its keys for each one that is added by name; these are known to be new.
void appendMember(SummaryJson& object, const std::string& key, SummaryJson value) {
  object.get_ref<SummaryJson::object_t&>().emplace_back(key, std::move(value));
}

template <class Enum>
SummaryJson tallyJson(const Tally<Enum>& tally, std::size_t first = 0) {
  SummaryJson out = SummaryJson::object();
  const auto& names = enumNames<Enum>();
  for (std::size_t i = first; i < names.size(); ++i) out[names[i]] = tally[static_cast<Enum>(i)];
  return out;
}

template <class Enum>
SummaryJson tallyWithTotal(const Tally<Enum>& tally) {
  SummaryJson out = tallyJson(tally);
  out["total"] = tally.total();
  return out;
}

SummaryJson distributionJson(const Durations& durations) {
  SummaryJson out;
  SummaryJson lowerBounds = SummaryJson::array();
  const auto add = [&](const char* name, Estimate estimate) {
    out[name] = estimate.value;
    if (estimate.lowerBound) lowerBounds.push_back(name);
  };
  out["count"] = durations.count();
  add("min", durations.percentile(0));
  add("mean", durations.mean());
  add("p50", durations.percentile(0.5));
  add("p90", durations.percentile(0.9));
  add("p99", durations.percentile(0.99));
  add("p999", durations.percentile(0.999));
  add("max", durations.max());
  out["lower_bound"] = std::move(lowerBounds);
  return out;
}

SummaryJson clientsJson(const Summary& summary) {
  SummaryJson out = SummaryJson::object();
  for (const Summary::Client& client : summary.clients) {
    SummaryJson& group = out[client.name];
    const auto requests = static_cast<double>(client.latency.count());
    group["planned"] = client.latency.begun();
    group["requests"] = client.latency.count();
    group["errors"] = client.latency.failed();
    group["unfinished"] = client.latency.unfinished();
    group["attempts"] = client.latency.begun() + client.retries;
    group["retries"] = client.retries;
    group["timeouts"] = client.timeouts;
    group["queued"] = client.queued;
    group["latency_ns"] = distributionJson(client.latency);
    group["late_ns"] = distributionJson(client.late);
    group["per_second"] =
        summary.elapsed == 0 ? 0.0 : requests * kSecond / static_cast<double>(summary.elapsed);
    group["connections"] = tallyJson(client.connections);
  }
  return out;
}

SummaryJson servedJson(const Summary::Served& served) {
  SummaryJson out;
  out["requests"] = served.latency.count();
  out["errors"] = served.latency.failed();
  out["unfinished"] = served.latency.unfinished();
  out["latency_ns"] = distributionJson(served.latency);
  out["least_ns"] = distributionJson(served.least);
  out["most_ns"] = distributionJson(served.most);
  return out;
}

void addLabels(SummaryJson& out, const Summary& summary) {
  SummaryJson spans = SummaryJson::object();
  for (const auto& [label, durations] : summary.spans) {
    SummaryJson span;
    span["errors"] = durations.failed();
    span["unfinished"] = durations.unfinished();
    span["duration_ns"] = distributionJson(durations);
    appendMember(spans, label, std::move(span));
  }
  SummaryJson marks = SummaryJson::array();
  for (const Summary::Mark& mark : summary.marks) {
    SummaryJson& each = marks.emplace_back();
    each["label"] = mark.label;
    each["index"] = mark.index;
    each["at_ns"] = mark.at;
  }
  SummaryJson counts = SummaryJson::object();
  for (const auto& [label, count] : summary.markCounts) appendMember(counts, label, count);
  out["spans"] = std::move(spans);
  out["marks"] = std::move(marks);
  out["mark_counts"] = std::move(counts);
}

SummaryJson schedulerJson(const Summary::Scheduler& scheduler) {
  SummaryJson out;
  out["switches"] = scheduler.switches;
  out["preemptions"] = scheduler.preemptions;
  out["steals"] = scheduler.steals;
  out["stolen"] = scheduler.stolen;
  out["retakes"] = scheduler.retakes;
  out["overflows"] = scheduler.overflows;
  out["finds"] = tallyJson(scheduler.finds);
  return out;
}

SummaryJson netpollJson(const Summary::Netpoll& netpoll, Source source) {
  SummaryJson out;
  out["woken_by"] = tallyJson(netpoll.wokenBy, 1);
  if (source == Source::Go) out["woken_by"]["unknown"] = netpoll.wokenBy[PollSite::None];
  out["polls"] = tallyJson(netpoll.polls, 1);
  out["parks"] = netpoll.parks;
  out["refused_parks"] = netpoll.refusedParks;
  out["stale_events"] = netpoll.staleEvents;
  out["breaks"] = netpoll.breaks;
  out["largest_batch"] = netpoll.largestBatch;
  out["descs_opened"] = netpoll.descsOpened;
  out["descs_reused"] = netpoll.descsReused;
  out["deadlines_expired"] = netpoll.deadlinesExpired;
  return out;
}

SummaryJson pollerJson(const Summary& summary) {
  const PollerFigures& poller = summary.poller;
  SummaryJson out;
  out["name"] = summary.source == Source::Go ? "unknown" : nameOf(poller.kind);
  out["costs_assumed"] = isSimulatedOnly(poller.kind);
  out["system_calls"] = poller.systemCalls;
  out["all_system_calls"] = poller.systemCalls + summary.syscalls.total();
  out["scanned"] = poller.scanned;
  out["set_wakeups"] = poller.setWakeUps;
  out["refused"] = poller.refused;
  out["operations"] = poller.operations;
  out["cancellations"] = poller.cancellations;
  out["late_cancellations"] = poller.lateCancellations;
  out["submissions"] = poller.submissions;
  out["largest_submission"] = poller.largestSubmission;
  return out;
}

SummaryJson gcJson(const Summary::Gc& gc) {
  SummaryJson out;
  out["cycles"] = gc.cycles;
  out["pause_ns"] = distributionJson(gc.pause);
  out["stopping_ns"] = distributionJson(gc.stopping);
  out["stopped_ns"] = distributionJson(gc.stopped);
  out["straggler"]["g"] = gc.straggler;
  out["straggler"]["name"] = gc.stragglerName;
  out["mark_ns"] = distributionJson(gc.mark);
  out["cpu_ns"] = tallyJson(gc.cpu);
  out["cpu_ns"]["workers"] = gc.workerCpu();
  out["peak_heap_bytes"] = gc.heap.peak;
  out["peak_memory_bytes"] = gc.heap.peakMemory;
  out["goal_bytes"] = gc.heap.goal;
  out["allocated_bytes"] = gc.heap.allocated;
  out["memory_limit_bytes"] = gc.heap.limit;
  out["at_memory_limit_ns"] = gc.heap.timeAtLimit;
  out["cpu_limited_ns"] = gc.heap.timeCpuLimited;
  return out;
}

}  // namespace

nlohmann::ordered_json summaryJson(const Summary& summary) {
  SummaryJson out;
  out["outcome"] = nameOf(summary.outcome);
  out["reason"] = nameOf(summary.reason);
  out["message"] = summary.message;
  out["partial"] = summary.partial;
  out["source"] = nameOf(summary.source);
  out["seed"] = summary.seed;
  out["notes"] = summary.notes;
  if (!summary.range.isWhole())
    out["cut"] = {{"from_ns", summary.range.from}, {"until_ns", summary.range.from + summary.elapsed}};
  out["elapsed_ns"] = summary.elapsed;
  out["began_unix_ms"] = summary.began.value_or(0) / kMillisecond;
  out["events"] = summary.events;
  out["digest"] = summary.digest;
  out["gomaxprocs"] = summary.gomaxprocs;
  out["cpus"] = summary.cpus;
  out["clients"] = clientsJson(summary);
  out["served"] = servedJson(summary.served);
  addLabels(out, summary);
  out["goroutines"]["created"] = summary.goroutines.created;
  out["goroutines"]["alive"] = summary.goroutines.alive;
  out["goroutines"]["peak"] = summary.goroutines.peak;
  out["goroutines"]["runnable"] = summary.goroutines.runnableWait.unfinished();
  out["goroutines"]["runnable_wait_ns"] = distributionJson(summary.goroutines.runnableWait);
  out["threads"]["created"] = summary.threads.created;
  out["threads"]["peak"] = summary.threads.peak;
  out["threads"]["wakeups"] = summary.threads.wakeups;
  out["scheduler"] = schedulerJson(summary.scheduler);
  out["netpoll"] = netpollJson(summary.netpoll, summary.source);
  out["poller"] = pollerJson(summary);
  out["syscalls"] = tallyWithTotal(summary.syscalls);
  out["eagains"] = tallyWithTotal(summary.eagains);
  out["gc"] = gcJson(summary.gc);
  out["cpu_ns"] = summary.cpu;
  out["throttled_ns"] = summary.throttled;
  out["throttles"] = summary.throttles;
  return out;
}

}  // namespace gmpsim
