// Which view draws each scene of a guide.
#include "report/message.hpp"
#include "ui/view/code_view.hpp"
#include "ui/view/kernel.hpp"
#include "ui/view/latency_plot_view.hpp"
#include "ui/view/lesson_view.hpp"
#include "ui/view/machine.hpp"
#include "ui/view/scheduler_views.hpp"
#include "ui/view/side_by_side.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

bool showsScene(const Lesson& lesson, Scene scene) {
  const std::vector<Scene>& scenes = lesson.stop().written->show;
  return std::find(scenes.begin(), scenes.end(), scene) != scenes.end();
}

// Whether any stop points at one of these, or lights the places that findRunnable looks at.
bool guideNeeds(const Lesson& lesson, std::initializer_list<std::string_view> anchors) {
  for (const FoundStop& stop : lesson.stops()) {
    if (stop.check) return true;
    for (const std::string& name : stop.written->point) {
      if (std::find(anchors.begin(), anchors.end(), stop.filled(name)) != anchors.end()) return true;
    }
  }
  return false;
}

// What neither the run nor the guide uses is put away, and what another scene shows larger is not shown
// twice.
MachineParts machinePartsOf(Scene scene, const Lesson& lesson) {
  constexpr std::size_t kFirstThreadAndSysmon = 2;
  MachineParts parts;
  parts.globalQueue = guideNeeds(lesson, {"global_queue"});
  parts.threads = guideNeeds(lesson, {"threads", "idle_threads", "sysmon", "M1"});
  for (const std::size_t shown : lesson.stop().shown) {
    const Lanes& lanes = lesson.player(shown).run().lanes();
    parts.globalQueue |= lanes.counter(Gauge::Global).peak() > 0;
    parts.threads |= lanes.of(Section::Ms).size() > kFirstThreadAndSysmon || lanes.has(Kind::Preempt);
  }
  parts.netpoll = scene == Scene::Machine;
  parts.epoll = parts.netpoll && !showsScene(lesson, Scene::Kernel);
  // Tokens glide on the way to a stop. At the stop, an arrow is drawn only for a move that it is about.
  parts.move = lesson.atStop() && (lesson.stop().written->after > 0 || lesson.stop().written->at.empty())
                   ? MoveArrow::None
                   : MoveArrow::BetweenPlaces;
  return parts;
}

std::vector<std::string> timelineRowsOf(const Lesson& lesson) {
  std::vector<std::string> rows;
  for (const std::string& row : lesson.stop().written->rows) rows.push_back(lesson.stop().filled(row));
  return rows;
}

// Above or below the latency plot, it leaves the width of that plot's histogram free.
Timeline timelineOf(const Lesson& lesson, const Player& player, Rect area) {
  if (showsScene(lesson, Scene::Latency)) area.takeRight(std::floor(area.w / 5));
  Timeline timeline(player, area, timelineRowsOf(lesson));
  for (const std::size_t shown : lesson.stop().shown) timeline.shareScalesWith(lesson.player(shown).run());
  return timeline;
}

void drawSceneOfRun(Canvas& canvas, Rect area, Scene scene, const Lesson& lesson, const Player& player) {
  switch (scene) {
    case Scene::Code:
      return drawCode(canvas, area, player);
    case Scene::Machine:
    case Scene::Procs:
      return drawMachine(canvas, area, player, machinePartsOf(scene, lesson));
    case Scene::Kernel:
      // The other I/O models are taught before any poller is.
      if (player.run().header().policy.ioModel != IoModel::Netpoll) return drawSockets(canvas, area, player);
      return drawKernel(canvas, area, player);
    case Scene::PollDesc:
      return drawPollDesc(canvas, area, player, player.shownFd());
    case Scene::FindRunnable:
      return drawFindRunnable(canvas, area, player);
    case Scene::Timeline:
      return timelineOf(lesson, player, area).draw(canvas);
    case Scene::Latency:
    case Scene::Causes:
    case Scene::Figures:
      return;  // drawScene() has one picture for all runs
  }
}

// On one axis. The run in which the stop lies has the colour, and one other is grey.
void drawLatencyOfRuns(Canvas& canvas, Rect area, const Lesson& lesson) {
  const FoundStop& stop = lesson.stop();
  const auto other = std::find_if(stop.shown.begin(), stop.shown.end(),
                                  [&stop](std::size_t run) { return run != stop.run; });
  const RunFigures& figures = *lesson.player().run().figures();
  if (figures.series.empty()) return;
  const bool compares = other != stop.shown.end();
  const LatencyPlot plot =
      plotLatency(figures, 0, compares ? lesson.player(*other).run().figures().get() : nullptr);
  PlottedSeries plotted{plot,
                        figures.series.front(),
                        lesson.player().time(),
                        nullptr,
                        compares ? titleOfRun(lesson, stop.run) : "",
                        compares ? titleOfRun(lesson, *other) : ""};
  if (showsScene(lesson, Scene::Timeline))
    plotted.timeAxis = timelineOf(lesson, lesson.player(), area).plot();
  drawLatencyPlot(canvas, area, plotted);
  std::erase_if(canvas.hits, [](const Hit& hit) { return hit.action.type == Action::Type::PickSample; });
  canvas.anchor("latency", area);
}

// A timeline is wide, so those of several runs go one above the other.
void drawTimelinesOfRuns(Canvas& canvas, Rect area, const Lesson& lesson) {
  const std::vector<std::size_t>& shown = lesson.stop().shown;
  const float height = std::floor(area.h / static_cast<float>(shown.size()));
  for (std::size_t column = 0; column < shown.size(); ++column) {
    Rect part = area.takeTop(height);
    canvas.anchor("run." + std::to_string(column + 1), part);
    canvas.text(part.takeTop(pitchOf(Font::Bold), 2), titleOfRun(lesson, shown[column]), kHeadingPen);
    drawSceneOfRun(canvas, part.inset(0, 2), Scene::Timeline, lesson, lesson.player(shown[column]));
  }
}

}  // namespace

float heightOfScene(Scene scene, const Lesson& lesson) {
  constexpr float kTall = 330, kDiagram = 270, kTitle = 24;
  const Run& run = lesson.player().run();
  const std::vector<std::size_t>& shown = lesson.stop().shown;
  switch (scene) {
    case Scene::Figures:
      return heightOfFigures(lesson);
    case Scene::Causes:
      return heightOfCauses(lesson);
    case Scene::Latency:
      return kTall;
    case Scene::Timeline:
      return static_cast<float>(shown.size()) *
             (Timeline::heightFor(run, timelineRowsOf(lesson)) + (shown.size() > 1 ? kTitle : 0));
    case Scene::Code:
    case Scene::FindRunnable:
      return shown.size() > 1 ? kEndlessHeight : kTall;
    case Scene::PollDesc:
      return shown.size() > 1 ? kEndlessHeight : kDiagram;
    case Scene::Machine:
    case Scene::Procs:
      return shown.size() > 1 ? kEndlessHeight : machineHeightFor(run, machinePartsOf(scene, lesson));
    case Scene::Kernel:
      return shown.size() > 1 ? kEndlessHeight : kernelHeightFor(run);
  }
  unknownEnumerator();
}

float widthOfScene(Scene scene, const Lesson& lesson) {
  constexpr float kDiagrams = 620, kTable = 780;
  if (scene == Scene::Machine || scene == Scene::Procs) return machineWidthFor(lesson.player().run());
  return scene == Scene::PollDesc || scene == Scene::Timeline ? kDiagrams : kTable;
}

void drawScene(Canvas& canvas, Rect area, std::optional<Scene> scene, const Lesson& lesson) {
  const std::vector<std::size_t>& shown = lesson.stop().shown;
  if (scene == Scene::Figures) return drawFiguresScene(canvas, area, lesson);
  if (scene == Scene::Causes) return drawCausesScene(canvas, area, lesson);
  if (scene == Scene::Latency) return drawLatencyOfRuns(canvas, area, lesson);
  if (scene && shown.size() == 1) return drawSceneOfRun(canvas, area, *scene, lesson, lesson.player());
  if (scene == Scene::Timeline) return drawTimelinesOfRuns(canvas, area, lesson);
  std::vector<SideRun> runs;
  runs.reserve(shown.size());
  for (const std::size_t run : shown) runs.push_back({titleOfRun(lesson, run), &lesson.player(run)});
  if (!scene) return drawSideBySide(canvas, area, runs);
  drawSideBySide(canvas, area, runs, [&](Canvas& into, Rect column, const Player& player) {
    drawSceneOfRun(into, column, *scene, lesson, player);
  });
}

}  // namespace gmpsim::ui
