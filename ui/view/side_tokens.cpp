// What one run of the side-by-side scene is doing now: its threads and goroutines, sorted by state.
#include <cmath>
#include <map>

#include "core/base/text.hpp"
#include "report/activity_text.hpp"
#include "report/message.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/side_parts.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kCrowdHeading = 17, kCrowdGap = 2;

// The threads or the goroutines of a run.
struct Crowd {
  static constexpr std::size_t kKept = 200;  // of each state: more than a column holds
  struct Group {
    std::vector<Ref> first;
    std::int64_t size = 0;
  };

  Ref::Type type = Ref::Type::G;
  std::map<Activity, Group> groups;
  std::int64_t size = 0;

  void add(Activity activity, Ref ref) {
    Group& group = groups[activity];
    if (group.first.size() < kKept) group.first.push_back(ref);
    ++group.size;
    ++size;
  }
};

// The tokens' size and the lines that they take. It is the same in every column and at every moment.
struct CrowdGrid {
  float width = 0, height = 0;
  std::size_t perLine = 1, threadLines = 1, goroutineLines = 1;
  bool named = false;  // a token has room for its program's name
};

CrowdGrid crowdGridFor(const Canvas& canvas, Rect area, std::span<const SideRun> runs) {
  std::size_t threads = 1, goroutines = 1;
  std::uint32_t highestId = 0;
  for (const SideRun& run : runs) {
    const Lanes& lanes = run.player->run().lanes();
    threads = std::max(threads, static_cast<std::size_t>(lanes.counter(Gauge::Threads).peak()));
    goroutines = std::max(goroutines, static_cast<std::size_t>(lanes.counter(Gauge::Goroutines).peak()));
    for (const Section section : {Section::Gs, Section::Ms}) {
      if (!lanes.of(section).empty()) highestId = std::max(highestId, lanes.of(section).back().ref.id);
    }
  }
  // A few are told apart better by their names.
  constexpr float kNamedWidth = 104, kNamedHeight = 32;
  const std::size_t most = std::max(threads, goroutines);
  if (static_cast<float>(most) * (kNamedWidth + kCrowdGap) <= area.w &&
      2 * (kCrowdHeading + kNamedHeight + kCrowdGap) <= area.h)
    return {.width = kNamedWidth, .height = kNamedHeight, .perLine = most, .named = true};

  CrowdGrid grid;
  std::size_t lines = 0;
  for (const float height : {40.F, 34.F, 28.F, 24.F, 20.F, 17.F}) {
    const float label = canvas.widthWithAnyDigits(refText(Ref::m(highestId)), Font::SmallBold);
    grid.height = height;
    grid.width = std::max(label + 4, std::floor(height * 1.4F));
    grid.perLine =
        std::max<std::size_t>(static_cast<std::size_t>((area.w + kCrowdGap) / (grid.width + kCrowdGap)), 1);
    grid.threadLines = (threads + grid.perLine - 1) / grid.perLine;
    grid.goroutineLines = (goroutines + grid.perLine - 1) / grid.perLine;
    lines = static_cast<std::size_t>(std::max(area.h - 2 * kCrowdHeading, 0.F) / (height + kCrowdGap));
    if (grid.threadLines + grid.goroutineLines <= lines) return grid;
  }
  grid.threadLines =
      std::min(grid.threadLines, std::max(lines / 2, lines - std::min(lines, grid.goroutineLines)));
  grid.goroutineLines = lines - grid.threadLines;
  return grid;
}

// sysmon is no idle thread that could be given work, so it is counted apart, under an activity that no other
// has.
constexpr Activity kSysmonActivity = Activity::OtherWait;

std::string crowdStateText(Activity activity, Ref::Type type, const Run& run) {
  if (type == Ref::Type::M && activity == kSysmonActivity) return "sysmon";
  return activityText(activity, run.header().policy.poller);
}

// The title, and what each colour means and how many have it. The commonest come first, as not all may fit.
void drawCrowdHeading(Canvas& canvas, Rect row, const std::string& title, const Crowd& crowd,
                      const Run& run) {
  constexpr float kSwatch = 9;
  std::vector<std::pair<std::int64_t, Activity>> counts;
  for (const auto& [activity, group] : crowd.groups) counts.emplace_back(group.size, activity);
  std::stable_sort(counts.begin(), counts.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  const Rect whole = row;
  canvas.put(row, title, kCaptionPen);
  std::string all = title;
  for (const auto& [count, activity] : counts) {
    const std::string text =
        say("beside.state_count", "{} {}", formatCount(count), crowdStateText(activity, crowd.type, run));
    all += "\n" + text;
    if (kSwatch + 3 + canvas.width(text, Font::Small) > row.w) row.w = 0;
    if (row.w == 0) continue;
    canvas.box(row.takeLeft(kSwatch, 3).middle(kSwatch), fillOf(toneOf(activity)), 2);
    canvas.put(row, text, kNotePen);
  }
  canvas.tip(whole, all);
}

void drawCrowdToken(Canvas& canvas, Rect rect, const Run& run, Ref ref, Activity activity, bool named) {
  const ToneStyle style = styleOf(toneOf(activity));
  const std::string label =
      named && canvas.width(run.title(ref), Font::SmallBold) + 8 <= rect.w ? run.title(ref) : refText(ref);
  canvas.token(rect, label, style.fill, style.label, ref.is(Ref::Type::G) ? rect.h / 2 : 2, ref);
  if (canvas.width(label, Font::Bold) + 8 <= rect.w) canvas.shapes.back().font = Font::Bold;
  canvas.hit(rect, Action::select(ref), run.title(ref) + "\n" + crowdStateText(activity, ref.type, run));
}

// As many as fit, and then a count of the rest.
void drawCrowd(Canvas& canvas, Rect area, const Run& run, const Crowd& crowd, const CrowdGrid& grid,
               std::size_t lines) {
  const auto cell = [&](std::size_t place) {
    const std::size_t line = place / grid.perLine;
    return Rect{area.x + static_cast<float>(place % grid.perLine) * (grid.width + kCrowdGap),
                area.y + static_cast<float>(line) * (grid.height + kCrowdGap), grid.width, grid.height};
  };
  const std::size_t cells = lines * grid.perLine;
  const bool allFit = static_cast<std::size_t>(crowd.size) <= cells;
  const std::size_t most = allFit ? cells : cells - std::min<std::size_t>({cells, grid.perLine, 2});
  std::size_t shown = 0;
  for (const auto& [activity, group] : crowd.groups) {
    for (const Ref ref : group.first) {
      if (shown == most) break;
      drawCrowdToken(canvas, cell(shown), run, ref, activity, grid.named);
      ++shown;
    }
  }
  const std::int64_t rest = crowd.size - static_cast<std::int64_t>(shown);
  if (rest == 0 || shown == cells) return;
  Rect room = cell(shown);
  room.w = area.right() - room.x;
  canvas.text(room, "+" + formatCount(rest), kCaptionPen);
}

}  // namespace

void drawSideTokens(Canvas& canvas, Rect area, std::span<const SideRun> runs, std::size_t index) {
  const Player& player = *runs[index].player;
  const State& state = player.state();
  Crowd threads{Ref::Type::M}, goroutines{Ref::Type::G};
  for (const MInfo& m : state.ms()) {
    const Activity activity = activityOf(m, state);
    if (activity != Activity::None) threads.add(m.sysmon ? kSysmonActivity : activity, Ref::m(m.id));
  }
  state.gs().forEach([&](const GInfo& g) { goroutines.add(activityOf(g), Ref::g(g.id)); });

  const CrowdGrid grid = crowdGridFor(canvas, area, runs);
  const auto draw = [&](const char* name, const std::string& title, const Crowd& crowd, std::size_t lines) {
    Rect room = area.takeTop(kCrowdHeading + static_cast<float>(lines) * (grid.height + kCrowdGap));
    canvas.anchor(name, room);
    if (room.h < kCrowdHeading) return;
    drawCrowdHeading(canvas, room.takeTop(kCrowdHeading), title, crowd, player.run());
    drawCrowd(canvas, room, player.run(), crowd, grid, lines);
  };
  draw("threads", say("beside.threads", "Threads"), threads, grid.threadLines);
  draw("goroutines", say("beside.goroutines", "Goroutines"), goroutines, grid.goroutineLines);
}

}  // namespace gmpsim::ui
