// The three trace readers, and behind them everything that takes a trace.
#include <zlib.h>
#include <zstd.h>

#include <nlohmann/json.hpp>

#include "analysis/explain/explanation.hpp"
#include "analysis/explain/recorder.hpp"
#include "analysis/open.hpp"
#include "analysis/state/seeker.hpp"
#include "analysis/summary/summary_json.hpp"
#include "analysis/validate/validator.hpp"
#include "core/trace/formats.hpp"
#include "report/export/chrome.hpp"
#include "report/narration/sentence.hpp"
#include "report/summary_text.hpp"
#include "sim/simulate.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/go_file.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/random_trace.hpp"
#include "tests/support/scratch.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::fuzz {
namespace {

void useEverywhere(const Trace& trace) {
  for (const Event& event : trace.events) checkShown(sentence(event, trace.header));
  const Summary summary = summarize(trace);
  checkShown(summaryText(summary));
  summaryJson(summary);
  validate(trace);
  EventStore store;
  trace.sendTo(store);
  Seeker seeker(store);
  seeker.index(trace.events, [](const State&, const Event&) {});
  seeker.seek(trace.events.size() / 2);
  explain(historyOf(trace), 3);
  OutputFile nowhere("/dev/null");
  trace.sendTo(*makeChromeWriter(nowhere));
  trace.sendTo(*makeTraceWriter(nowhere, TraceFormat::Jsonl));
  trace.sendTo(*makeTraceWriter(nowhere, TraceFormat::Gmpt));
}

bool readAnyTrace(std::string_view bytes) {
  Trace trace;
  bool accepted = true;
  try {
    readTrace(MemoryFile(bytes).path(), trace);
  } catch (const Error& error) {
    checkShown(error.what());
    accepted = false;
  }
  // The commands stream, so they meet the events before the damage too.
  if (accepted || !trace.events.empty()) useEverywhere(trace);
  if (accepted && !trace.events.empty()) {
    const Time first = trace.events.front().t;
    const Duration third = (trace.events.back().t - first) / 3;
    Trace cut;
    readTrace(MemoryFile(bytes).path(), cut, nullptr, {first + third, first + 2 * third});
    useEverywhere(cut);
  }
  return accepted;
}

bool readAnyGmpt(std::string_view input) {
  return input.starts_with(kGmptSignature[0]) ? readAnyTrace(input) : readAnyTrace(packChunks(input));
}

// The starts of real runs, which reach deep into the analyses, and nonsense that has every kind of event.
std::vector<std::string> traceSeeds(TraceFormat format, std::size_t eventsStep) {
  std::vector<std::string> seeds;
  test::Scratch folder;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    Trace trace = test::randomTrace(seed, 80);
    if (seed >= 2) sim::simulate(parseScenario(randomScenario(seed), "seed"), trace);
    trace.header.scenario = R"({"programs":{"main":[]}})";
    const std::size_t mostEvents = eventsStep * (2 + seed % 10);
    if (trace.events.size() > mostEvents) {
      trace.events.erase(trace.events.begin() + static_cast<std::ptrdiff_t>(mostEvents),
                         trace.events.end() - 1);
    }
    TraceFile file(folder.path("seed"), format);
    trace.sendTo(file);
    seeds.push_back(folder.read("seed"));
  }
  return seeds;
}

std::vector<std::string> gmptSeeds() {
  std::vector<std::string> seeds = traceSeeds(TraceFormat::Gmpt, 50);
  std::transform(seeds.begin() + 1, seeds.end(), seeds.begin() + 1, unpackChunks);
  return seeds;
}

// What the recordings lack: wrappers, tasks, samples, many names, and a goroutine that is named late.
std::string annotatedGoTrace(int version) {
  using enum gotrace::Type;
  test::GoFile file(version);
  file.boot().add(gotrace::kNoThread, 5, GoStatus, {5, gotrace::kNoThread, test::GoFile::kWaiting});
  file.add(100, 10, GoCreate, {2, file.stack({"sync.(*WaitGroup).Go.func1"}), file.stack({"main.main"})});
  file.add(100, 20, TaskBegin, {1, 0, file.string("order"), 0}).endGeneration().boot(2, 100);
  file.add(100, 110, GoStatus, {5, gotrace::kNoThread, test::GoFile::kWaiting});
  file.sample(100, 120, 0, 5, file.stack({"main.late", "runtime.goexit"}));
  for (Time at = 200; at < 1000; at += 10) {
    const std::uint64_t name = file.string("GET /user/" + std::to_string(at));
    file.add(100, at, RegionBegin, {1, name, 0}).add(100, at + 2, Log, {1, 0, name, 0});
    file.add(100, at + 4, RegionEnd, {1, name, 0});
  }
  return file.add(100, 1000, TaskEnd, {1, 0}).endGeneration().bytes();
}

std::string inZstd(std::string_view plain) {
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), 1));
  return packed;
}

std::string inGzip(std::string_view plain) {
  const test::Scratch folder;
  gzFile file = gzopen(folder.path("seed").c_str(), "wb");
  gzwrite(file, plain.data(), static_cast<unsigned>(plain.size()));
  gzclose(file);
  return folder.read("seed");
}

std::vector<std::string> goSeeds() {
  std::vector<std::string> seeds;
  for (const std::string& path : test::checkoutFiles("tests/gotrace", ".trace"))
    seeds.push_back(test::contentOf(path));
  for (const int version : {22, 26}) seeds.push_back(annotatedGoTrace(version));
  const std::string plain = seeds.back();
  seeds.push_back(inZstd(plain));
  seeds.push_back(inGzip(plain));
  return seeds;
}

}  // namespace

Target gmptTarget() { return {readAnyGmpt, gmptSeeds}; }

Target jsonlTarget() {
  return {readAnyTrace, [] { return traceSeeds(TraceFormat::Jsonl, 12); }};
}

Target goTarget() { return {readAnyTrace, goSeeds}; }

}  // namespace gmpsim::fuzz
