// The figures of the side-by-side scene. Each has a bar behind it, to the scale of the largest beside it.
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/view/side_parts.hpp"

namespace gmpsim::ui {
namespace {

struct SideFigure {
  const char* name;
  std::int64_t RunningFigures::*value;
  std::string label;
  std::string tip;
  bool inGoTraces = true;
};

// Those that are ever more than 0, so that none appears in the middle of a run.
std::vector<SideFigure> sideFiguresOf(std::span<const SideRun> runs) {
  std::int64_t syscalls = 0, eagains = 0, polls = 0;
  bool requests = false, failures = false, blocks = false, holds = false;
  for (const SideRun& run : runs) {
    const RunFigures& whole = *run.player->run().figures();
    blocks |= run.player->run().header().policy.ioModel == IoModel::Blocking;
    holds |= run.player->run().lanes().has(Kind::Hold);
    syscalls += whole.summary.syscalls.total();
    eagains += whole.summary.eagains.total();
    polls += whole.summary.netpoll.polls.total();
    for (const Series& series : whole.series) {
      if (series.of != Series::Of::Requests) continue;
      requests = true;
      failures |= !series.failures.empty();
    }
  }
  std::vector<SideFigure> figures{
      {"threads", &RunningFigures::threads, say("beside.figure.threads", "threads"),
       say("beside.figure.threads_tip", "The threads that exist now, sysmon included."), false}};
  // A hold stands for any delay at all, so what it adds to the busy time means nothing.
  if (!holds) {
    figures.push_back(
        {"cpu", &RunningFigures::busy, say("beside.figure.busy", "busy time"),
         say("beside.figure.busy_tip",
             "The CPU time that the threads have spent awake so far. The Summary's CPU time is more, as it "
             "also has sysmon and the kernel's work to wake threads.")});
  }
  if (syscalls > 0) {
    figures.push_back({"syscalls", &RunningFigures::syscalls, say("beside.figure.syscalls", "I/O calls"),
                       say("beside.figure.syscalls_tip",
                           "The system calls that goroutines have made so far, such as read and write.")});
  }
  // A blocking call is modelled as an attempt and a wait, but the real one never gives EAGAIN.
  if (eagains > 0 && !blocks) {
    figures.push_back({"eagains", &RunningFigures::eagains, "EAGAIN",
                       say("beside.figure.eagains_tip",
                           "The system calls so far that did nothing, as the socket was not ready."),
                       false});
  }
  if (polls > 0) {
    figures.push_back({"polls", &RunningFigures::polls, say("beside.figure.polls", "polls"),
                       say("beside.figure.polls_tip", "The calls of netpoll that have returned so far."),
                       false});
  }
  if (requests) {
    figures.push_back({"requests", &RunningFigures::requestsDone, say("beside.figure.requests", "answered"),
                       say("beside.figure.requests_tip", "The requests that have had their reply so far.")});
  }
  if (failures) {
    figures.push_back({"failed", &RunningFigures::requestsFailed, say("beside.figure.failed", "failed"),
                       say("beside.figure.failed_tip", "The requests that have ended in an error so far.")});
  }
  return figures;
}

std::string sideFigureText(const SideFigure& figure, const RunningFigures& now) {
  return figure.value == &RunningFigures::busy ? formatDuration(now.busy) : formatCount(now.*figure.value);
}

}  // namespace

std::size_t sideFigureCount(std::span<const SideRun> runs) { return sideFiguresOf(runs).size(); }

void drawSideFigures(Canvas& canvas, std::span<const Rect> areas, std::span<const SideRun> runs,
                     std::size_t lines) {
  const std::vector<SideFigure> figures = sideFiguresOf(runs);
  const std::size_t perLine = (figures.size() + lines - 1) / lines;
  std::vector<RunningFigures> now;
  for (const SideRun& run : runs) now.push_back(figuresAtCursor(*run.player));
  for (const Rect& area : areas) canvas.anchor("figures", area);

  for (std::size_t place = 0; place < figures.size(); ++place) {
    const SideFigure& figure = figures[place];
    const std::size_t line = place / perLine;
    const auto known = [&](std::size_t index) {
      return figure.inGoTraces || !runs[index].player->run().fromGo();
    };
    const auto amount = [&](std::size_t index) { return known(index) ? now[index].*figure.value : 0; };
    std::int64_t most = 1;
    for (std::size_t index = 0; index < runs.size(); ++index) most = std::max(most, amount(index));
    for (std::size_t index = 0; index < runs.size(); ++index) {
      const Rect area = areas[index];
      const float width = area.w / static_cast<float>(perLine), height = area.h / static_cast<float>(lines);
      const Rect cell = Rect{area.x + width * static_cast<float>(place % perLine),
                             area.y + height * static_cast<float>(line), width, height}
                            .inset(1, 1);
      const float share = static_cast<float>(amount(index)) / static_cast<float>(most);
      canvas.box(cell, color::kCard);
      canvas.box({cell.x, cell.y, cell.w * share, cell.h}, color::kAccentFill);
      Rect words = cell.inset(3, 0);
      words.takeRight(canvas.text(words, known(index) ? sideFigureText(figure, now[index]) : "?",
                                  {Font::Bold, color::kText, Align::Right}),
                      2);
      canvas.text(words, figure.label, {perLine == 1 ? Font::Body : Font::Small, color::kText});
      canvas.tip(
          cell, known(index) ? figure.tip : say("beside.figure.unknown", "A Go trace does not record this."));
      canvas.anchor(std::string("figure.") + figure.name, cell);
    }
  }
}

}  // namespace gmpsim::ui
