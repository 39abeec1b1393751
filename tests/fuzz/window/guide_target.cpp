// A scenario with a guide, whose stops are found and laid out. After a zero byte may come a file of
// translations, in which the guide is then shown.
#include "report/catalogue.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/fuzz/window/session.hpp"
#include "tests/support/scratch.hpp"
#include "ui/model/lesson.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::fuzz {
namespace {

// A laptop, a presentation and a telephone.
constexpr std::array<ui::Rect, 3> kGuideAreas{{{0, 0, 1260, 704}, {0, 0, 640, 340}, {0, 0, 380, 700}}};

void showStops(FuzzedSession& session, std::size_t firstArea) {
  for (std::size_t stop = 0; stop < session.lesson()->stops().size(); ++stop) {
    session.showStop(stop);
    if (stop % 2 == 1) session.apply(ui::actionForKey("1", true));
    ui::captionOf(*session.lesson());
    session.layOut(ui::viewLesson, kGuideAreas.at((firstArea + stop) % kGuideAreas.size()));
    if (session.lesson()->atConclusion()) continue;
    session.apply(ui::Action::run(ui::UiCommand::NextStop));
    while (session.lesson()->moving()) session.tick(1);
  }
}

bool followAnyGuide(std::string_view input) {
  const std::vector<std::string> parts = splitAt(input, '\0');
  Catalogue catalogue;
  try {
    if (!parseScenario(parts[0], "fuzzed.json").guide) return false;
    if (parts.size() > 1) {
      test::Scratch folder;
      folder.write("fuzzed.json", parts[1]);
      catalogue = readCatalogue(folder.path(""));
    }
  } catch (const Error& error) {
    checkShown(error.what());
    return false;
  }
  const MemoryFile file(parts[0]);
  FuzzedSession session;
  useCatalogue(&catalogue);
  session.open(file.path());
  session.finishJobs();
  session.checkProblem();
  if (session.lesson() == nullptr) return false;
  showStops(session, input.size());
  session.checkProblem();
  return true;
}

// It has every key of a guide, every scene, and little else to change.
constexpr std::string_view kEveryKey = R"({"runtime": {"gomaxprocs": 2}, "duration": "2ms",
"programs": {"main": [{"serve": "api", "with": "h"}],
 "h": [{"repeat": "forever", "do": [{"read": 64}, {"span": "s", "do": [{"cpu": "50us"}]}, {"write": 64}]}]},
"clients": {"users": {"to": "api", "connections": 2, "think": "300us"}},
"variants": [{"name": "a", "title": "A"}, {"name": "b", "title": "B", "set": ["runtime.gomaxprocs=1"], "expect": {}},
 {"name": "c", "title": "C", "open": "lessons/02-wait"}],
"guide": [
 {"at": "g_run", "of": "h", "show": ["code", "machine", "kernel"], "follow": "{g}", "point": "running.{p}", "say": "{g} `x` {t}"},
 {"at": ["start", "find"], "check": "timers", "show": ["find_runnable", "procs"], "say": "{m}", "erratum": "No."},
 {"at": "pd_word", "nth": 2, "show": "poll_desc", "say": "{fd}", "ask": {"choices": ["Y", "N"], "answer": 2, "because": "So."}},
 {"after": "100us", "show": "timeline", "span": "1ms", "rows": ["P0", "G1", "heap"], "beside": "b", "say": "{elapsed}"},
 {"in": "c", "beside": ["a", "b"], "show": [], "say": "{b:gomaxprocs}"},
 {"at": "end", "show": ["latency", "causes"], "say": "中文",
  "try": {"label": "T", "in": "b", "beside": "a", "show": "figures", "say": "x",
   "figures": [{"label": "L", "path": "clients.users.latency_ns.p99"}]}}]})";

constexpr std::string_view kSomeTranslations =
    R"({"lesson.answer.wrong": "{1} 答案是 {0}。", "A": "甲", "So.": "{g}",
"lesson.answer.right": "对。{}", "lesson.erratum": "更正：{:>9}", "guide.no_value": "{} {}", "{elapsed}": "`{t}`"})";

std::vector<std::string> guideSeeds() {
  std::vector<std::string> seeds{std::string(kEveryKey)};
  seeds.push_back(seeds[0] + '\0' + std::string(kSomeTranslations));
  for (const char* poller : {"poll", "kqueue", "iocp", "io_uring"}) {
    const std::string_view after = R"("gomaxprocs": 2)";
    seeds.push_back(seeds[0]);
    seeds.back().insert(kEveryKey.find(after) + after.size(),
                        R"(, "policy": {"poller": ")" + std::string(poller) + "\"}");
  }
  // Lessons whose runs are short.
  for (const char* lesson :
       {"00-g-m-p", "02-wait", "06-full-write-buffer", "07-deadline", "16-poll-cache-reuse", "25-stealing",
        "26-syscall-handoff", "29-buffered-channels", "30-mutex", "31-gc-cycle", "33-cpu-limit"})
    seeds.push_back(test::contentOf(GMPSIM_SOURCE_DIR "/scenarios/lessons/" + std::string(lesson) + ".json"));
  return seeds;
}

}  // namespace

Target guideTarget() { return {followAnyGuide, guideSeeds}; }

}  // namespace gmpsim::fuzz
