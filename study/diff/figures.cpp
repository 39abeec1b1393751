#include "study/diff/figures.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace gmpsim {
namespace {

class FigureList {
  enum Section : std::uint8_t { kClients, kSpans, kRuntime, kSections };
  enum class Detail : std::uint8_t { Brief, Full };

 public:
  void addAll(const Summary& summary, std::optional<std::int64_t> FigurePair::*side) {
    side_ = side;
    for (const Summary::Client& client : summary.clients) {
      add(kClients, "clients." + client.name + ".requests", client.latency.count());
      add(kClients, "clients." + client.name + ".errors", client.latency.failed());
      addUnfinished(kClients, "clients." + client.name + ".unfinished", client.latency);
      add(kClients, "clients." + client.name + ".latency_ns", client.latency, Detail::Full);
    }
    for (const auto& [label, durations] : summary.spans) {
      add(kSpans, "spans." + label + ".duration_ns.count", durations.count());
      add(kSpans, "spans." + label + ".errors", durations.failed());
      addUnfinished(kSpans, "spans." + label + ".unfinished", durations);
      add(kSpans, "spans." + label + ".duration_ns", durations, Detail::Full);
    }
    addCounters(summary);
  }

  std::vector<FigurePair> take() {
    std::vector<FigurePair> all;
    for (std::vector<FigurePair>& section : sections_) {
      for (FigurePair& figure : section) {
        if (figure.a.value_or(0) != 0 || figure.b.value_or(0) != 0) all.push_back(std::move(figure));
      }
    }
    return all;
  }

 private:
  void addCounters(const Summary& summary) {
    addDuration("elapsed_ns", summary.elapsed);
    add(kRuntime, "goroutines.created", summary.goroutines.created);
    add(kRuntime, "goroutines.runnable_wait_ns", summary.goroutines.runnableWait, Detail::Brief);
    addUnfinished(kRuntime, "goroutines.runnable", summary.goroutines.runnableWait);
    add(kRuntime, "threads.created", summary.threads.created);
    add(kRuntime, "threads.wakeups", summary.threads.wakeups);
    add(kRuntime, "scheduler.switches", summary.scheduler.switches);
    add(kRuntime, "scheduler.preemptions", summary.scheduler.preemptions);
    add(kRuntime, "scheduler.steals", summary.scheduler.steals);
    add(kRuntime, "scheduler.retakes", summary.scheduler.retakes);
    add(kRuntime, "scheduler.overflows", summary.scheduler.overflows);
    add(kRuntime, "netpoll.parks", summary.netpoll.parks);
    for (std::size_t site = 1; site < enumeratorCount<PollSite>(); ++site) {
      add(kRuntime, "netpoll.woken_by." + enumNames<PollSite>()[site],
          summary.netpoll.wokenBy[static_cast<PollSite>(site)]);
    }
    add(kRuntime, "syscalls.total", summary.syscalls.total());
    add(kRuntime, "gc.cycles", summary.gc.cycles);
    add(kRuntime, "gc.pause_ns", summary.gc.pause, Detail::Brief);
    addDuration("throttled_ns", summary.throttled);
  }

  void add(Section section, const std::string& path, const Durations& values, Detail detail) {
    const auto addOne = [&](const char* name, Estimate estimate) {
      FigurePair& figure = at(section, path + name, true);
      if (!values.empty()) figure.*side_ = estimate.value;
      figure.lowerBound[side_ == &FigurePair::b] = estimate.lowerBound;
    };
    addOne(".p50", values.percentile(0.5));
    if (detail == Detail::Full) addOne(".p90", values.percentile(0.9));
    addOne(".p99", values.percentile(0.99));
    if (detail == Detail::Full) addOne(".max", values.max());
  }

  void add(Section section, const std::string& path, std::int64_t count) {
    at(section, path, false).*side_ = count;
  }

  void addUnfinished(Section section, const std::string& path, const Durations& values) {
    FigurePair& figure = at(section, path, false);
    figure.*side_ = values.unfinished();
    figure.whole = std::max(figure.whole, values.begun());
  }

  void addDuration(const std::string& path, Duration value) { at(kRuntime, path, true).*side_ = value; }

  FigurePair& at(Section section, const std::string& path, bool isDuration) {
    const auto [place, isNew] = places_.emplace(path, sections_[section].size());
    if (isNew) sections_[section].push_back({path, isDuration});
    return sections_[section][place->second];
  }

  std::array<std::vector<FigurePair>, kSections> sections_;
  std::map<std::string, std::size_t> places_;
  std::optional<std::int64_t> FigurePair::*side_ = nullptr;
};

}  // namespace

double FigurePair::gap() const {
  const auto x = static_cast<double>(a.value_or(0));
  const auto y = static_cast<double>(b.value_or(0));
  return x == y ? 0 : std::abs(x - y) / std::max({x, y, static_cast<double>(whole)});
}

std::vector<FigurePair> figuresOf(const Summary& a, const Summary& b) {
  FigureList list;
  list.addAll(a, &FigurePair::a);
  list.addAll(b, &FigurePair::b);
  return list.take();
}

}  // namespace gmpsim
