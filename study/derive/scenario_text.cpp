#include "study/derive/scenario_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/limits.hpp"
#include "core/base/size.hpp"
#include "core/base/text.hpp"
#include "core/config/costs.hpp"
#include "core/json/quote.hpp"
#include "study/derive/program_text.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

constexpr std::size_t kMostSamples = 200;

// An even choice of them, as an amount.
std::string samplesText(std::vector<Duration> times) {
  std::sort(times.begin(), times.end());
  const std::size_t count = std::min(times.size(), kMostSamples);
  std::vector<std::string> chosen;
  for (std::size_t i = 0; i < count; ++i)
    chosen.push_back(timeText(times[toSize((2 * std::uint64_t{i} + 1) * times.size() / (2 * count))]));
  return count == 1 ? chosen.front() : fmt::format(R"({{"samples": [{}]}})", fmt::join(chosen, ", "));
}

class ScenarioWriter {
 public:
  ScenarioWriter(const Model& model, const BulkFiles* names)
      : model_(model), names_(names), code_(*model.names), labels_(model, code_) {}

  ScenarioText run() {
    constexpr Duration kToConnect = 50 * kMicrosecond;
    text_.leadIn = hasClients() ? (2 + connections() * kToConnect / kMillisecond) * kMillisecond : 0;
    for (const WorkQueue& queue : model_.queues) writeWorkers(queue);
    for (Index kind = 0; kind < model_.kinds.size(); ++kind) writeBackground(kind);
    if (hasClients()) writeServer();
    if (!hasClients()) main_.add(R"({"select": []})");
    writeResources();

    Lines root;
    root.add(fmt::format(R"("description": {})",
                         jsonString("Derived from " + model_.origin.substr(model_.origin.rfind('/') + 1))));
    root.add(fmt::format(R"("duration": {})", timeText(text_.leadIn + model_.length)));
    root.add(fmt::format(R"("runtime": {{"gomaxprocs": {}{}}})", model_.procs, olderProfile()));
    root.add(costs().enclosed(R"("machine": {"costs": {)", "}}"));
    root.add(gcText());
    Lines programs;
    programs.add(main_.enclosed(R"("main": [)", "]"));
    programs.append(std::move(sections_.programs));
    root.add(programs.enclosed(R"("programs": {)", "}"));
    for (const auto& [key, lines] : {std::pair{"channels", &channels_},
                                     {"pools", &sections_.pools},
                                     {"backends", &sections_.backends}}) {
      if (!lines->empty()) root.add(lines->enclosed(fmt::format(R"("{}": {{)", key), "}"));
    }
    if (!model_.pauses.empty()) root.add(pauses().enclosed(R"("events": [)", "]"));
    if (hasClients()) root.add(clientsText());
    if (!sections_.tables.empty())
      root.add(R"("tables": )" + bulk(&BulkFiles::tables, sections_.tables.enclosed("{", "}")),
               "a row for each recorded request or turn");
    text_.scenario = root.enclosed("{", "}\n");
    return std::move(text_);
  }

 private:
  [[nodiscard]] bool hasClients() const { return !model_.load.handlers.empty(); }

  // Where the clients open as many as they need, there are enough for a stall of 50 ms.
  [[nodiscard]] std::int64_t connections() const {
    if (model_.load.connections > 0) return model_.load.connections;
    constexpr Duration kStall = 50 * kMillisecond;
    return 64 + std::ssize(model_.load.arrivals) * kStall / std::max(model_.length, kStall);
  }

  // A recorded cost of marking is already that of the older collector.
  [[nodiscard]] std::string olderProfile() const {
    const bool older = std::any_of(model_.notes.begin(), model_.notes.end(), [](const std::string& note) {
      return note.find("Go 1.22") != std::string::npos || note.find("Go 1.23") != std::string::npos;
    });
    if (!older) return "";
    return fmt::format(R"(, "profile": "go1.24"{})",
                       model_.heap.markPerMib > 0 ? R"(, "policy": {"mark_cost_percent": 100})" : "");
  }

  std::string bulk(std::string BulkFiles::*file, std::string contents) {
    if (names_ == nullptr) return contents;
    text_.bulk.*file = std::move(contents) + '\n';
    return jsonString(names_->*file);
  }

  [[nodiscard]] Lines costs() const {
    Lines costs;
    const auto add = [&](const char* key, Duration cost, const char* why) {
      costs.add(fmt::format(R"("{}": {})", key, timeText(std::min(cost, limits::kCost))), why);
    };
    add("alloc_per_mib", 0, "it is part of the recorded computing");
    if (model_.heap.gogc == 0 && model_.heap.limit == 0)
      add("fresh_heap_per_mib", 0, "so is this, as the heap only grew");
    if (model_.heap.markPerMib > 0) add("mark_per_mib", model_.heap.markPerMib, "as recorded");
    if (model_.heap.sweepPerSpan > 0) {
      add("sweep_span", model_.heap.sweepPerSpan, "as recorded");
      add("sweep_contention", 0, "it is part of that");
    }
    if (model_.socketWrite > 0) {
      add("write", model_.socketWrite, "as recorded");
      add("write_wake", 0, "it is part of the recorded computing");
      add("cold_caches", 0, "likewise");
    }
    if (model_.wakeUp > 0) {
      // Machines differ most in this, and what is slow to wake a CPU is slow to put it to sleep as well.
      const Costs usual;
      const double scale =
          std::clamp(shareOf(2 * model_.wakeUp, usual.warmWakeDelay + usual.futexWakeDelay), 0.1, 2.0);
      const auto scaled = [&](Duration cost) { return std::llround(scale * static_cast<double>(cost)); };
      add("futex_wake_delay", scaled(usual.futexWakeDelay),
          "these four follow how long threads took to wake");
      add("warm_wake_delay", scaled(usual.warmWakeDelay), "");
      add("thread_sleep", scaled(usual.threadSleep), "");
      add("timer_interrupt", scaled(usual.timerInterrupt), "");
    }
    return costs;
  }

  [[nodiscard]] std::string gcText() const {
    const HeapFacts& heap = model_.heap;
    const std::string gogc = heap.gogc > 0 ? fmt::format("{}", heap.gogc) : R"("off")";
    const std::string limit =
        heap.limit > 0 ? fmt::format(R"(, "memory_limit": {})", roundSize(heap.limit)) : "";
    return fmt::format(R"("gc": {{"gogc": {}{}, "live_heap": {}, "globals": {}, "garbage": {}}})", gogc,
                       limit, roundSize(heap.live), roundSize(heap.roots), roundSize(heap.garbage));
  }

  [[nodiscard]] Lines pauses() const {
    Lines events;
    for (const Pause& pause : model_.pauses) {
      events.add(fmt::format(R"({{"at": {}, "stw": {}}})", timeText(text_.leadIn + pause.at),
                             timeText(std::max<Duration>(pause.length, 1))));
    }
    return events;
  }

  void addProgram(const std::string& name, const Lines& steps, const std::string& function) {
    sections_.programs.add(steps.enclosed(jsonString(name) + ": [", "]"), function);
  }

  void start(const std::string& name, std::int64_t count) {
    main_.add(fmt::format(R"({{"go": {}, "count": {}}})", jsonString(name), count));
  }

  void writeWorkers(const WorkQueue& queue) {
    const EpisodeKind& kind = model_.kinds[queue.kind];
    const std::string& name = labels_.kinds[queue.kind];
    start(name, queue.workers);
    Lines steps;
    steps.add(fmt::format(R"({{"repeat": "forever", "do": [{{"work": {}}}]}})", jsonString(name)),
              code_.describe(kind.stack));
    addProgram(name, steps, kind.function);
    const bool known = queue.capacity && !queue.capacityIsAssumed;
    channels_.add(fmt::format("{}: {}", jsonString(name), queue.capacity.value_or(limits::kChannelCapacity)),
                  known ? "" : "the trace does not show how much it holds");
  }

  void writeBackground(Index index) {
    const EpisodeKind& kind = model_.kinds[index];
    if (!kind.isRoot() || kind.drive == Drive::Request || kind.episodes.empty()) return;
    start(labels_.kinds[index], kind.goroutines);
    Lines turn, steps;
    const Lines later = std::exchange(sections_.programs, {});
    turn.add(writePrograms(model_, code_, labels_, index, sections_));
    if (index == model_.mainLoop) turn.add(fmt::format(R"({{"mark": "{}"}})", kTurnMark));
    std::vector<Time> firsts = kind.firsts;
    for (Time& first : firsts) first += text_.leadIn;
    if (kind.drive == Drive::Ticker) {
      steps.add(
          blockText(fmt::format(R"("every": {}, "first": {})", timeText(kind.period), samplesText(firsts)),
                    turn),
          code_.describe(kind.stack));
    } else {
      if (!firsts.empty()) steps.add(fmt::format(R"({{"sleep": {}}})", samplesText(firsts)));
      steps.add(blockText(R"("repeat": "forever")", turn));
    }
    Lines children = std::exchange(sections_.programs, later);
    addProgram(labels_.kinds[index], steps, kind.function);
    sections_.programs.append(std::move(children));
  }

  void writeServer() {
    main_.add(fmt::format(R"({{"serve": "{}", "with": "connection"}})", kListener));
    std::vector<Index> handlers = model_.load.handlers;
    std::sort(handlers.begin(), handlers.end());
    handlers.erase(std::unique(handlers.begin(), handlers.end()), handlers.end());
    const Lines earlier = std::exchange(sections_.programs, {});
    Lines request, branches;
    request.add(R"({"read": 64})");
    for (const Index handler : handlers) {
      const EpisodeKind& kind = model_.kinds[handler];
      Lines branch;
      (handlers.size() == 1 ? request : branch)
          .add(writePrograms(model_, code_, labels_, handler, sections_), kind.function);
      branches.add(branch.enclosed(R"({"do": [)", "]}"),
                   fmt::format("{} requests", formatCount(std::ssize(kind.episodes))));
    }
    if (handlers.size() > 1) {
      std::vector<std::ptrdiff_t> chosen;
      for (const Index handler : model_.load.handlers)
        chosen.push_back(std::lower_bound(handlers.begin(), handlers.end(), handler) - handlers.begin());
      sections_.tables.add(
          fmt::format(R"("{}": {{"handler": [{}]}})", kRequestTable, fmt::join(chosen, ",")));
      Lines choice;
      choice.add(branches.enclosed(
          fmt::format(R"({{"by": {{"from": "{}.handler"}}, "choose": [)", kRequestTable), "]}"));
      request.add(blockText(fmt::format(R"("draw": "{}")", kRequestTable), choice));
    }
    Lines steps;
    steps.add(blockText(R"("repeat": "forever")", request));
    Lines children = std::exchange(sections_.programs, earlier);
    addProgram("connection", steps, "one request after another");
    sections_.programs.append(std::move(children));
  }

  void writeResources() {
    for (Index index = 0; index < model_.resources.size(); ++index) {
      const Resource& pool = model_.resources[index];
      if (!pool.isPool || pool.waits == 0) continue;
      sections_.pools.add(
          fmt::format(R"({}: {{"size": {}, "order": "{}"}})", jsonString(labels_.resources[index]), pool.size,
                      pool.random ? "random" : "fifo"),
          code_.describe(pool.stack));
    }
  }

  std::string clientsText() {
    const Load& load = model_.load;
    Lines keys;
    keys.add(fmt::format(R"("to": "{}", "connections": {}, "receive": 64)", kListener, connections()));
    if (load.thinking.empty()) {
      std::vector<Time> arrivals = load.arrivals;
      for (Time& at : arrivals) at += text_.leadIn;
      keys.add(R"("pick": "idle", "arrivals": )" +
               bulk(&BulkFiles::arrivals, fmt::format("[{}]", fmt::join(arrivals, ","))));
    } else {
      keys.add(fmt::format(R"("start": {}, "think": {})", timeText(text_.leadIn), samplesText(load.thinking)),
               "each waits for its reply before it sends again");
    }
    return keys.enclosed(fmt::format(R"("clients": {{"{}": {{)", kClients), "}}");
  }

  const Model& model_;
  const BulkFiles* names_;
  Code code_;
  Labels labels_;
  Sections sections_;
  Lines main_, channels_;
  ScenarioText text_;
};

}  // namespace

ScenarioText scenarioTextOf(const Model& model, const BulkFiles* names) {
  return ScenarioWriter(model, names).run();
}

}  // namespace gmpsim::derive
