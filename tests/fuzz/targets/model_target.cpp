// A Go trace, through request finding, the verdict, the profiles and `derive`. It may also be the plain
// chunks of a .gmpt that was converted from one, whose events no importer has put in order.
#include "analysis/explain/recorder.hpp"
#include "analysis/gotrace/import.hpp"
#include "analysis/open.hpp"
#include "analysis/profile/latency_profile.hpp"
#include "analysis/profile/profiler.hpp"
#include "core/trace/files.hpp"
#include "core/trace/read/unpack.hpp"
#include "report/explain_text.hpp"
#include "report/prediction_text.hpp"
#include "report/profile/pprof.hpp"
#include "report/profile/profile_pictures.hpp"
#include "report/profile/profile_text.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::fuzz {
namespace {

constexpr std::size_t kRowsShown = 5;

void showProfile(const StackProfile& profile) {
  checkShown(profileText(profile, kRowsShown));
  flameGraphSvg(profile);
}

void explainAndProfile(const Trace& trace) {
  const History history = historyOf(trace);
  const Explanation explanation = explain(history, kRowsShown);
  checkShown(explanationText(history, explanation));
  const StackProfile latency = latencyProfile(history, explanation.verdict);
  showProfile(latency);
  pprofFile(latency);
  Profiler profiler;
  trace.sendTo(profiler);
  for (const ProfileKind kind :
       {ProfileKind::Sync, ProfileKind::Syscall, ProfileKind::Network, ProfileKind::Sched, ProfileKind::Cpu})
    showProfile(profiler.profile(kind, ProfileScope::Whole));
  checkShown(goroutineGroupsText(profiler.groups(), kRowsShown));
  utilisationSvg(profiler.utilisation());
}

bool deriveFromAnyTrace(std::string_view input) {
  Trace trace;
  study::Model model;
  try {
    readTrace(MemoryFile(input.starts_with("go ") ? std::string(input) : packChunks(input)).path(), trace);
    explainAndProfile(trace);
    model = study::deriveModel([&trace](TraceSink& sink) { trace.sendTo(sink); }, "fuzzed");
  } catch (const Error& error) {
    checkShown(error.what());
    return false;
  }
  checkShown(modelText(model, {"fuzzed.json"}));
  study::caveatsOf(model, {});
  // Here an Error is a fault: the scenario is our own.
  runBriefly(study::scenarioOf(model, {}));
  return true;
}

std::string recordedTrace(const std::string& name) {
  InputFile file = openUnpacked(GMPSIM_SOURCE_DIR "/tests/" + name + ".trace.zst");
  return std::string(file.peek(limits::kFreeUnpackedBytes));
}

// The shortest that has a few requests.
std::string startWithRequests(const std::string& whole) {
  constexpr std::size_t kFewestRequests = 4;
  for (std::size_t events = 500;; events *= 2) {
    std::string start = startOfGoTrace(whole, events);
    HistorySink sink;
    readTrace(MemoryFile(start).path(), sink);
    if (sink.history.requests.size() >= kFewestRequests) return start;
  }
}

std::string convertedToChunks(const std::string& goTrace) {
  const test::Scratch folder;
  importGoTrace(MemoryFile(goTrace).path(), *std::make_unique<TraceFile>(folder.path("seed.gmpt")));
  return unpackChunks(folder.read("seed.gmpt"));
}

std::vector<std::string> modelSeeds() {
  std::vector<std::string> seeds;
  for (const char* name : {"services/recorded/grpc", "services/recorded/h2", "services/recorded/oneshot",
                           "services/recorded/proxy", "services/recorded/tls", "predict/recorded/ingest",
                           "predict/recorded/orders"}) {
    seeds.push_back(startWithRequests(recordedTrace(name)));
    seeds.push_back(convertedToChunks(seeds.back()));
  }
  // No requests, but queues, collections and system calls.
  seeds.push_back(startOfGoTrace(recordedTrace("services/recorded/stages"), 1000));
  seeds.push_back(test::contentOf(GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace"));
  return seeds;
}

}  // namespace

Target modelTarget() { return {deriveFromAnyTrace, modelSeeds}; }

}  // namespace gmpsim::fuzz
