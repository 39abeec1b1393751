#include "study/derive/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/config/costs.hpp"
#include "core/trace/event_json.hpp"

namespace gmpsim::derive {
namespace {

constexpr double kMostDraftActs = 400'000;  // so that a run takes a fraction of a second
constexpr double kLongestDraft = 60 * kSecond;
constexpr double kListening = 100 * kMicrosecond;  // by then the servers listen
constexpr const char* kSweeperProgram = "runtime_sweeper";
constexpr std::int64_t kChannelRoom = 4096;
constexpr double kMebibyte = 0x1p20;
constexpr double kSpanBytes = 8192;  // of the heap, swept in one go

std::string wholeText(double value) { return std::to_string(std::max<std::int64_t>(std::llround(value), 1)); }
Outline forever(Outlines body) { return block("repeat", R"("forever")", std::move(body)); }

// {"at": ..., "every": ..., ACTION} for moments that came at those times.
Outline rhythm(const std::vector<Time>& times, double shortening, const std::string& action) {
  const auto first = static_cast<double>(times.front());
  const double gap = static_cast<double>(times.back() - times.front()) /
                     std::max(static_cast<double>(times.size()) - 1, 1.0);
  if (times.size() == 1) return step("at", timeText(first * shortening) + ", " + action);
  return step("at", fmt::format(R"({}, "every": {}, {})", timeText(std::min(first, gap)),
                                timeText(std::max<double>(gap, kMillisecond)), action));
}

}  // namespace

std::string programName(std::string_view function) {
  constexpr std::size_t kLongest = 40;
  function = function.substr(0, function.find('['));  // type arguments
  function.remove_prefix(function.rfind('/') + 1);
  std::string name;
  for (const char c : function.substr(0, kLongest)) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    if (plain || (!name.empty() && name.back() != '_')) name += plain ? c : '_';
  }
  if (name.ends_with('_')) name.pop_back();
  return name.empty() ? "goroutines" : name;
}

Drafter::Drafter(const Observation& observation, ObservedWorkload workload, std::string origin)
    : observation_(observation), workload_(std::move(workload)), origin_(std::move(origin)) {
  std::set<std::string> taken{"main", kSweeperProgram};
  for (const Group& group : groups()) {
    std::string name = programName(group.function);
    if (name.starts_with("accept_")) name.insert(0, "go_");  // the prefix is that of our own listeners
    while (!taken.insert(name).second) name += '2';
    programs_.push_back(name);
  }
  const auto elapsed = static_cast<double>(std::max(observation.elapsed, kMicrosecond));
  shortening_ = std::min(
      {1.0, kMostDraftActs / static_cast<double>(observation.acts.size() + 1), kLongestDraft / elapsed});
  duration_ = elapsed * shortening_;
}

bool Drafter::isEndless(const Group& group) const {
  const double active =
      static_cast<double>(group.last - group.first) / static_cast<double>(observation_.elapsed + 1);
  // Shares of the trace. A group that waits for others may be quiet at either end by chance.
  constexpr double kThroughout = 0.95, kMostly = 0.7;
  if (group.drive == Drive::Itself) return active > kThroughout && !group.uneven;
  return active > kMostly || (group.drive == Drive::Network && turnsOf(group) < 4);
}

std::int64_t Drafter::turnsOf(const Group& group) const {
  return std::max<std::int64_t>(
      std::llround(group.cycles * shortening_ / static_cast<double>(group.population)), 1);
}

double Drafter::activeSpan(const Group& group) const {
  return static_cast<double>(
      std::max(isEndless(group) ? observation_.elapsed : group.last - group.first, kMicrosecond));
}

double Drafter::startOf(const Group& group) const {
  return isEndless(group) ? 0 : static_cast<double>(group.first) * shortening_;
}

bool Drafter::oftenLosesP() const {
  return observation_.returnsWithoutP * 100 > std::ssize(observation_.acts);
}

std::uint64_t Drafter::gomaxprocs() const {
  const auto& held = observation_.gomaxprocs;
  const auto longest = std::max_element(held.begin(), held.end(),
                                        [](const auto& a, const auto& b) { return a.second < b.second; });
  return longest != held.end() ? longest->first : 1;
}

std::string Drafter::text(const Tuning& tuning, const std::string& verdict) const {
  Outlines top{member("description", jsonString("Drafted by gmpsim derive from " + origin_)),
               member("duration", timeText(duration_)),
               objectMember("runtime", {member("gomaxprocs", std::to_string(gomaxprocs()))}),
               machine(tuning)};
  if (shortening_ < 1) top[1].note("The trace is longer: " + formatDuration(observation_.elapsed) + ".");
  if (observation_.gomaxprocs.size() > 1)
    top[2].note("GOMAXPROCS changed during the trace; this held longest.");
  for (Outline& settings : collector()) top.push_back(std::move(settings));

  if (Outlines all = channels(tuning); !all.empty()) {
    top.push_back(objectMember("channels", std::move(all))
                      .note("Guessed: Go records who woke whom, not through what."));
  }
  top.push_back(objectMember("programs", programs(tuning)));
  if (Outlines outside = clients(tuning); !outside.empty()) {
    top.push_back(objectMember("clients", std::move(outside))
                      .note("Guessed: Go records neither sizes nor arrivals. Each wake-up from the network "
                            "counts as a request."));
  }
  if (Outlines timed = events(); !timed.empty()) top.push_back(listMember("events", std::move(timed)));

  Outline document{"{", std::move(top), "}"};
  document.note(
      "Each program stands for the goroutines of one entry function, and shows their average cycle. Times "
      "are measured unless a comment says otherwise; the order of steps, and that they are independent of "
      "each other, is a guess.");
  if (std::abs(tuning.cpuScale - 1) > 0.005)
    document.note(fmt::format("Fitted: all computing is {:.2f} times what was measured.", tuning.cpuScale));
  return document.note(verdict).text();
}

Outlines Drafter::channels(const Tuning& tuning) const {
  Outlines all;
  for (GroupId id = 0; id < groups().size(); ++id) {
    const Group& group = groups()[id];
    if (group.drive == Drive::Channel) all.push_back(member(programs_[id], std::to_string(kChannelRoom)));
    if (group.slots > 0)
      all.push_back(member(programs_[id], wholeText(static_cast<double>(group.slots - tuning.fewerSlots)))
                        .note("At most this many run at a time."));
  }
  return all;
}

Outline Drafter::costs(const Tuning& tuning) const {
  Outlines costs;
  const auto cost = [&costs](const std::string& key, double nanoseconds) {
    costs.push_back(member(key, timeText(std::min<double>(nanoseconds, kSecond))));
  };
  const auto measured = [](const Histogram& samples, Duration otherwise) {
    return static_cast<double>(samples.count() >= 5 ? samples.percentile(0.5) : otherwise);
  };
  const Costs usual;
  cost("gosched", measured(observation_.switching, usual.gosched) * tuning.switchScale);
  if (tuning.switchScale != 1)
    costs.back().note(fmt::format("Fitted: {:.2g} times that.", tuning.switchScale));
  cost("futex_wake_delay", measured(observation_.waking, usual.futexWakeDelay) * tuning.wakeScale);
  if (tuning.wakeScale != 1) costs.back().note(fmt::format("Fitted: {:.2g} times that.", tuning.wakeScale));

  double requests = 0, reading = 0, writing = 0;
  for (const Group& group : groups()) {
    requests += group.drive == Drive::Network ? group.cycles : 0;
    reading += group.socketReading * tuning.cpuScale;
    writing += group.socketWriting * tuning.cpuScale;
  }
  if (requests > 0) {
    cost("read", reading / requests / 2);
    cost("read_again", reading / requests / 2);
    cost("write", writing / requests);
  }
  if (const CollectorObservation& gc = observation_.collector; gc.cycles > 0 && gc.live.mean() > 0) {
    const auto per = [&](Duration time, std::int64_t bytes, double unit) {
      return static_cast<double>(time) * tuning.cpuScale / static_cast<double>(gc.cycles) /
             (static_cast<double>(bytes) / unit);
    };
    cost("mark_per_mib", per(gc.marking, gc.live.mean(), kMebibyte));
    cost("sweep_span", per(gc.sweeping, std::max(gc.peak.mean(), gc.live.mean()), kSpanBytes));
  }
  cost("futex_wake_call", 1);
  costs.back().note("The steps' own times include the rest.");
  if (requests > 0) cost("write_wake", 1);
  if (allocates()) cost("alloc_per_mib", 1);
  return objectMember("costs", std::move(costs)).note("As in the trace, with the overhead of tracing.");
}

Outline Drafter::machine(const Tuning& tuning) const {
  const std::uint64_t cpus =
      tuning.tightCpus ? gomaxprocs() : std::clamp<std::uint64_t>(gomaxprocs() + 1, 4, limits::kCpus);
  return objectMember(
      "machine",
      {member("cpus", std::to_string(cpus))
           .note("Guessed: a trace does not record the CPUs. Put yours here before you vary GOMAXPROCS."),
       costs(tuning)});
}

Outlines Drafter::collector() const {
  const CollectorObservation& gc = observation_.collector;
  if (gc.cycles == 0) return {};
  const auto live = static_cast<double>(std::max<std::int64_t>(gc.live.mean(), 1));
  const auto goal = static_cast<double>(gc.goal.mean());
  // With GOGC=100 the goal is never below 4 MiB, however little is live.
  const double gogc = goal < 4.5 * kMebibyte ? 100 : std::clamp((goal - live) / live * 100, 5.0, 10'000.0);
  return {
      objectMember("gc",
                   {member("gogc", wholeText(std::round(gogc / 5) * 5)), member("live_heap", sizeText(live))})
          .note(fmt::format("From the heap and its goal after {} cycles. Who allocates how much is a guess.",
                            gc.cycles))};
}

Outlines Drafter::events() const {
  Outlines events;
  for (const auto& [trigger, times] : observation_.collector.starts) {
    if (trigger == GcTrigger::Heap) continue;
    events.push_back(rhythm(times, shortening_, R"("gc": true)")
                         .note("Cycles that neither the heap nor these goroutines began."));
  }
  if (observation_.otherStops.size() > 1) {
    const auto length = static_cast<double>(observation_.otherStopLength.percentile(0.5));
    events.push_back(rhythm(observation_.otherStops, shortening_, R"("stw": )" + timeText(length))
                         .note("Stops of the world that were not for the collector."));
  }
  return events;
}

Outlines Drafter::clients(const Tuning& tuning) const {
  Outlines all;
  for (GroupId id = 0; id < groups().size(); ++id) {
    if (groups()[id].drive != Drive::Network) continue;
    all.push_back(users(id, tuning));
    if (tuning.clump > 0) all.push_back(clumps(id, tuning));
  }
  return all;
}

Outline Drafter::users(GroupId id, const Tuning& tuning) const {
  const Group& group = groups()[id];
  const double share = tuning.clump > 0 ? 0.5 : 1;
  const double start = std::max(startOf(group), kListening);
  const std::string spread = fmt::format(R"({{"uniform": [{}, {}]}})", timeText(start),
                                         timeText(start + tuning.connecting * duration_));
  Outlines keys{member("to", quotedName(programs_[id])),
                member("connections", std::to_string(std::min(group.population, limits::kConnections / 20))),
                member("start", tuning.connecting > 0 ? spread : timeText(start))};
  const double rate = std::min(group.cycles / activeSpan(group) * 1e9 * share, 1e7);
  keys.push_back(tuning.closedLoop ? member("think", group.pause.text(1 / tuning.pace[id]))
                                   : member("rate", numberText(rate)));
  if (!isEndless(group))
    keys.push_back(member("requests", wholeText(static_cast<double>(turnsOf(group)) * share)));
  return objectMember(programs_[id], std::move(keys))
      .note(tuning.closedLoop ? "Fitted: the pause after each reply." : "");
}

Outline Drafter::clumps(GroupId id, const Tuning& tuning) const {
  const Group& group = groups()[id];
  const double period = static_cast<double>(tuning.clump) * activeSpan(group) / (group.cycles / 2);
  // Replies are read late, so that the connections keep in step.
  const std::int64_t ahead =
      isEndless(group) ? 8
                       : std::max<std::int64_t>(std::llround(activeSpan(group) * shortening_ / period), 1);
  Outlines ask{transferStep("send"), step("sleep", timeText(period))};
  Outlines script{block("repeat", std::to_string(ahead), ask)};
  ask.push_back(transferStep("receive"));
  script.push_back(isEndless(group) ? forever(ask) : step("receive", std::to_string(kMessageBytes * ahead)));
  return objectMember(
             programs_[id] + "-clumps",
             {member("to", quotedName(programs_[id])), member("connections", std::to_string(tuning.clump)),
              member("start", timeText(std::max(startOf(group), kListening))),
              listMember("script", std::move(script))})
      .note("Fitted: the other half of the requests, in clumps of the size that gives the trace's queueing.");
}

// While another thread has a span in hand and is off its CPU, Go's sweeper yields as fast as it can.
Outlines Drafter::spinningSweeper() const {
  constexpr double kBytesPerYield = 10 * kSpanBytes;
  const CollectorObservation& gc = observation_.collector;
  if (gc.cycles == 0) return {};
  const auto cycles = static_cast<double>(gc.cycles);
  const double usual = static_cast<double>(gc.peak.mean()) / kBytesPerYield;
  const double excess = static_cast<double>(gc.sweeperYields) / cycles - usual;
  if (excess < 2 * usual + 100) return {};
  const Outline pause = step("sleep", timeText(static_cast<double>(observation_.elapsed) / cycles));
  return {
      listMember(kSweeperProgram, {forever({pause, block("repeat", wholeText(excess), {{R"("yield")"}})})})
          .note("Fitted: the runtime's sweeper yielded this much more often than sweeping explains.")};
}

Outline Drafter::mainProgram(bool withSweeper) const {
  Outlines steps;
  if (withSweeper) steps.push_back(goStep(kSweeperProgram));
  for (GroupId id = 0; id < groups().size(); ++id) {
    const Group& group = groups()[id];
    if (group.drive == Drive::Network) {
      steps.push_back(goStep("accept_" + programs_[id]));
    } else if (group.drive != Drive::Spawn) {
      steps.push_back(goStep(programs_[id], group.population));
    }
    if (group.tokens > 0) {
      steps.push_back(block("repeat", std::to_string(std::min(group.tokens, kChannelRoom)),
                            {step("send", quotedName(programs_[id]))})
                          .note("Guessed: this many wake-ups go round, since as many goroutines were busy."));
    }
  }
  steps.push_back(forever({step("sleep", R"("1h")")}));
  return listMember("main", std::move(steps));
}

Outlines Drafter::programs(const Tuning& tuning) const {
  Outlines all = tuning.spinningSweeper ? spinningSweeper() : Outlines{};
  all.insert(all.begin(), mainProgram(!all.empty()));
  if (workload_.leftOut > 0)
    all.front().note(fmt::format("Goroutines left out, since they did next to nothing: {}.",
                                 formatCount(workload_.leftOut)));
  for (GroupId id = 0; id < groups().size(); ++id) {
    if (groups()[id].drive == Drive::Network) {
      all.push_back(listMember("accept_" + programs_[id],
                               {step("serve", fmt::format(R"("{0}", "with": "{0}")", programs_[id]))}));
    }
    all.push_back(program(id, tuning).note(describe(groups()[id])));
  }
  return all;
}

Outline Drafter::program(GroupId id, const Tuning& tuning) const {
  const Group& group = groups()[id];
  const std::string& name = programs_[id];
  Outlines cycle = cycleSteps(*this, id, tuning);
  if (cycle.empty()) cycle.push_back(step("cpu", timeText(1)));
  if (group.drive == Drive::Spawn) return listMember(name, std::move(cycle));
  if (group.drive == Drive::Network || group.drive == Drive::Channel) {
    cycle.insert(cycle.begin(),
                 group.drive == Drive::Network ? transferStep("read") : step("recv", quotedName(name)));
    return listMember(name, {forever(std::move(cycle))});
  }
  if (group.drive == Drive::Timer) {
    const std::int64_t batch = isEndless(group) ? tuning.batch : 1;
    if (batch > 1)
      cycle = {block("repeat", std::to_string(batch), std::move(cycle)).note("Fitted: the size of a batch.")};
    cycle.push_back(step("sleep", group.pause.text(static_cast<double>(batch) / tuning.pace[id]))
                        .note(tuning.pace[id] != 1 ? "Fitted to the number of cycles." : ""));
  }
  if (isEndless(group)) return listMember(name, {forever(std::move(cycle))});

  Outlines steps = turnsOf(group) > 1
                       ? Outlines{block("repeat", std::to_string(turnsOf(group)), std::move(cycle))}
                       : cycle;
  const double start = startOf(group);
  if (start > duration_ / 100)
    steps.insert(steps.begin(), step("sleep", timeText(start)).note("It begins late."));
  return listMember(name, std::move(steps));
}

std::string Drafter::describe(const Group& group) const {
  const std::string source = group.source != kNoGroup ? programs_[group.source] : "";
  const std::string drives[] = {"woken mostly by the network", "paced by sleeps and other waits",
                                "woken mostly by " + source, "started mostly by " + source,
                                "waiting for no one else"};
  return fmt::format("{}: {} goroutine{}, {}; {} of computing in the trace.", group.function,
                     formatCount(group.lives), group.lives == 1 ? "" : "s",
                     group.uneven ? "working in phases, which are run together"
                                  : drives[static_cast<std::size_t>(group.drive)],
                     formatDuration(std::llround(group.cpu)));
}

}  // namespace gmpsim::derive
