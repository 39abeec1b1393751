// Each goroutine is at the line that the rest of the trace proves, and its calls are Go's.
#include "report/code/positions.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <set>

#include "analysis/cut/cut.hpp"
#include "report/code/call_chain.hpp"
#include "sim/simulate.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/random_scenario.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim {
namespace {

// The first events of a run.
class Beginning final : public TraceSink {
 public:
  Beginning(Trace& trace, std::size_t most) : trace_(trace), most_(most) {}
  void begin(const TraceHeader& header) override { trace_.begin(header); }
  void write(std::span<const Event> events) override {
    trace_.write(events.first(std::min(events.size(), most_ - trace_.events.size())));
    if (trace_.events.size() == most_) progress.cancel = true;
  }

  Progress progress;

 private:
  Trace& trace_;
  std::size_t most_;
};

Trace beginningOf(const Scenario& scenario, std::size_t most) {
  Trace trace;
  Beginning beginning(trace, most);
  sim::simulate(scenario, beginning, &beginning.progress);
  return trace;
}

struct Indexed {
  explicit Indexed(Trace whole) : trace(std::move(whole)) {
    TeeSink both({&store, &index});
    trace.sendTo(both);
    REQUIRE(index.map() != nullptr);
  }

  [[nodiscard]] std::string lineOf(GId g, std::size_t event) {
    const CodePosition* position = index.seek(event + 1).find(g);
    return position == nullptr || position->line == kNoLine ? ""
                                                            : index.map()->listing.lines[position->line].text;
  }

  Trace trace;
  EventStore store;
  EventReader events{store, 4};
  CodeIndex index{store};
};

// One of these is in the line of a goroutine that waits so. Any line may wait for the collector.
std::vector<std::string_view> wordsOfWait(WaitReason reason) {
  switch (reason) {
    case WaitReason::NetRead:
      return {"Read(", "Accept("};
    case WaitReason::NetWrite:
      return {"Write(", "Dial(", "dialCtx(", ".Get("};
    case WaitReason::Sleep:
      return {"Sleep(", "sleepCtx(", "Tick(", "tick", "Retry("};
    case WaitReason::ChanSend:
      return {" <- "};
    case WaitReason::ChanRecv:
      return {"<-", "for range"};
    case WaitReason::Select:
      return {"select {", "Ctx("};
    case WaitReason::Mutex:
      return {"Lock()"};
    case WaitReason::WaitGroup:
      return {"wg"};
    case WaitReason::Pool:
      return {".Acquire(", ".Get("};
    case WaitReason::Answer:
      return {".Await("};
    case WaitReason::FdClose:
      return {"Close()", ".Put(", "}", "Accept(", "Dial(", "dialCtx(", ".Get("};
    default:
      return {};
  }
}

std::vector<std::string_view> wordsOfEvent(const Event& event) {
  if (event.is<ev::GPark>()) return wordsOfWait(event.as<ev::GPark>().reason);
  if (event.is<ev::Mutex>() && event.as<ev::Mutex>().op == MutexOp::Unlocked) return {".Unlock()"};
  if (!event.is<ev::GSyscall>()) return {};
  const Call call = event.as<ev::GSyscall>().call;
  if (call == Call::Listen) return {"Listen("};
  if (call == Call::Accept) return {"Accept("};
  if (call == Call::Read) return {"Read("};
  if (call == Call::Write) return {"Write("};
  return {};
}

// Gives the first event at which a goroutine is somewhere else than the trace shows, or nothing.
std::string firstMisplacement(Indexed& run, std::set<WaitReason>& waits) {
  std::map<GId, Pc> foreseen;  // just after each goroutine's latest report
  for (std::size_t at = 0; at < run.trace.events.size(); ++at) {
    const Event& event = run.trace.events[at];
    const CodePosition* position = run.index.seek(at + 1).find(event.g);
    if (position == nullptr) continue;
    if (event.is<ev::Step>()) {
      const ev::Step report = event.as<ev::Step>();
      const std::vector<Instruction>& code = run.index.map()->scenario.code;
      const bool right = report.op == Op::Work || !foreseen.contains(event.g) ||
                         (report.op == Op::Return ? code[foreseen[event.g]].is<step::Return>()
                                                  : foreseen[event.g] == report.pc);
      if (!right)
        return fmt::format("event {}: step {} was foreseen, and {} came", at, foreseen[event.g], report.pc);
    }
    if (event.is<ev::Step>() || event.is<ev::Actor>() || event.is<ev::JobBegin>())
      foreseen[event.g] = position->next;
    const std::vector<std::string_view> words = wordsOfEvent(event);
    if (words.empty()) continue;
    const std::string line = run.lineOf(event.g, at);
    const auto inLine = [&](std::string_view word) { return line.find(word) != std::string::npos; };
    if (std::none_of(words.begin(), words.end(), inLine)) return fmt::format("event {}: at \"{}\"", at, line);
    if (event.is<ev::GPark>()) waits.insert(event.as<ev::GPark>().reason);
  }
  return "";
}

// Of the goroutine or the thread that has caused each event.
std::vector<CallChain> chainsOf(Indexed& run) {
  std::vector<CallChain> chains;
  State state;
  for (std::size_t at = 0; at < run.trace.events.size(); ++at) {
    state.apply(run.trace.events[at]);
    const Moment moment{run.events, at, state, run.trace.header.policy};
    const GInfo* doer = state.g(doerOf(moment));
    const CodePosition* position = run.index.seek(at + 1).find(doerOf(moment));
    if (position != nullptr) {
      chains.push_back(goroutineChain(*run.index.map(), *position, moment));
    } else if (doer != nullptr) {
      chains.push_back(runtimeGoroutineChain(*doer, run.trace.header.names[doer->name], moment));
    } else {
      chains.push_back(threadChain(moment).chain);
    }
  }
  return chains;
}

std::set<std::string> chainTextsOf(const std::string& lesson) {
  constexpr std::size_t kEvents = 1500;
  Indexed run(beginningOf(loadScenario(GMPSIM_SOURCE_DIR "/scenarios/lessons/" + lesson + ".json"), kEvents));
  std::set<std::string> texts;
  for (const CallChain& chain : chainsOf(run))
    texts.insert(
        fmt::format("{}{}{}", fmt::join(chain.frames, " "), chain.result.empty() ? "" : ": ", chain.result));
  return texts;
}

TEST_CASE("goroutines are where the trace shows them, and every call has its tip") {
  constexpr std::size_t kEvents = 1500;
  constexpr std::uint64_t kRandomScenarios = 60;
  std::vector<Scenario> scenarios;
  for (const char* folder : {"scenarios/lessons", "scenarios/services"}) {
    for (const std::string& path : test::checkoutFiles(folder, ".json"))
      scenarios.push_back(loadScenario(path));
  }
  for (std::uint64_t seed = 1; seed <= kRandomScenarios; ++seed)
    scenarios.push_back(parseScenario(randomScenario(seed), "seed " + std::to_string(seed)));
  std::set<WaitReason> waits;
  std::set<std::string> functions;
  for (const Scenario& scenario : scenarios) {
    INFO(scenario.origin);
    Indexed run(beginningOf(scenario, kEvents));
    CHECK(firstMisplacement(run, waits) == "");
    for (const CallChain& chain : chainsOf(run))
      functions.insert(chain.frames.begin() + static_cast<std::ptrdiff_t>(chain.ownFrames),
                       chain.frames.end());
  }
  for (const WaitReason reason :
       {WaitReason::NetRead, WaitReason::NetWrite, WaitReason::Sleep, WaitReason::ChanSend,
        WaitReason::ChanRecv, WaitReason::Select, WaitReason::Mutex, WaitReason::WaitGroup})
    CHECK_MESSAGE(waits.contains(reason), nameOf(reason));
  const CallChain all{{functions.begin(), functions.end()}};
  const std::vector<std::string> tips = tipsOf(all, PollerKind::Epoll);
  for (std::size_t index = 0; index < tips.size(); ++index)
    CHECK_MESSAGE(!tips[index].empty(), all.frames[index]);
}

// The counts of the inner loop are in no event, and the run is long enough for several checkpoints.
constexpr std::string_view kLoopsFromATable = R"({"duration": "150ms", "runtime": {"gomaxprocs": 2},
  "tables": {"t": {"turns": [0, 3, 1, 2, 0]}},
  "programs": {
    "main": [{"go": "loop", "count": 3}, {"go": "slow"}, "wait"],
    "slow": [{"repeat": 5, "do": [{"draw": "t", "do": [{"repeat": {"from": "t.turns"}, "do": ["yield"]}, {"cpu": "25ms"}]}]}],
    "loop": [{"repeat": "forever", "do": [{"draw": "t", "do": [
      {"repeat": {"from": "t.turns"}, "do": [{"repeat": 2, "do": [{"cpu": "5us"}]}]}, {"cpu": "7us"}, "yield"]}]}]}})";

TEST_CASE("a loop whose count is in no event is followed exactly, forwards and backwards") {
  constexpr std::size_t kEvents = 30'000, kStride = 2999;
  Indexed run(beginningOf(parseScenario(kLoopsFromATable, "test"), kEvents));
  REQUIRE(run.trace.events.size() == kEvents);
  std::set<WaitReason> waits;
  CHECK(firstMisplacement(run, waits) == "");
  const auto picture = [&run](std::size_t event) {
    std::string text;
    for (GId g = 1; g <= 5; ++g) text += run.lineOf(g, event) + '\n';
    return text;
  };
  std::vector<std::string> forwards;
  for (std::size_t event = 0; event < kEvents; ++event) {
    run.index.seek(event);  // so that no checkpoint is used
    if (event % kStride == 0) forwards.push_back(picture(event));
  }
  for (std::size_t sample = forwards.size(); sample > 0; --sample)
    CHECK(picture((sample - 1) * kStride) == forwards[sample - 1]);
}

TEST_CASE("a cut places its goroutines by what they wait for, or by what they do next") {
  const Trace whole =
      beginningOf(parseScenario(R"({"duration": "10ms", "channels": {"never": 0}, "programs": {
    "main": [{"go": "other"}, {"sleep": "1ms"}, {"sleep": "5ms"}, {"sleep": "1s"}],
    "other": ["yield", {"recv": "never"}]}})",
                                "test"),
                  SIZE_MAX);
  Trace part;
  CutStart start(part);
  CutEnd end(start, {3 * kMillisecond, kForever});
  whole.sendTo(end);
  Indexed run(part);
  std::size_t last = 0;
  while (run.trace.header.restates(run.trace.events[last + 1])) ++last;
  CHECK(run.lineOf(1, last) == "time.Sleep(5 * time.Millisecond)");
  CHECK(run.lineOf(2, last) == "<-never");
}

TEST_CASE("the chains of a read, a poll and sysmon are Go's") {
  const std::set<std::string> wait = chainTextsOf("02-wait");
  for (const char* chain :
       {"main net.Listen FD.Init pollDesc.init runtime_pollOpen netpollopen epoll_ctl",
        "main newproc runqput", "handle conn.Read FD.Read syscall.Read", "handle conn.Read FD.Read: EAGAIN",
        "handle conn.Read FD.Read pollDesc.waitRead runtime_pollWait netpollblock gopark",
        "park_m netpollblockcommit", "schedule findRunnable netpoll epoll_wait",
        "schedule findRunnable netpoll netpollready netpollunblock", "handle time.Sleep timeSleep gopark"})
    CHECK_MESSAGE(wait.contains(chain), std::string(chain));
  CHECK(chainTextsOf("11-poll-in-sysmon").contains("sysmon netpoll netpollready netpollunblock"));
  CHECK(chainTextsOf("26-syscall-handoff").contains("sysmon retake handoffp startm"));
}

}  // namespace
}  // namespace gmpsim
