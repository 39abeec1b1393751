// A profile as a flame graph, with callers above their callees, and the details of one of its boxes.
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/profile/frame_text.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/details.hpp"

namespace gmpsim::ui {
namespace {

struct FlameInk {
  Color fill, label;
};
constexpr FlameInk kProgramInk{color::kAccent, color::kBlack},
    kDependencyInk{color::kAccentFill, color::kText}, kFrameworkInk{color::kHover, color::kText},
    kRemarkInk{color::kCard, color::kMuted};

FlameInk flameInkOf(const ProfileFrame& frame) {
  if (const auto* cause = std::get_if<CauseFrame>(&frame))
    return {fillOf(toneOf(cause->cause)), styleOf(toneOf(cause->cause)).label};
  const auto* code = std::get_if<CodeFrame>(&frame);
  if (code == nullptr) return kRemarkInk;
  if (code->author == Author::Program) return kProgramInk;
  return code->author == Author::Dependency ? kDependencyInk : kFrameworkInk;
}

std::string flameLabel(const ProfileFrame& frame) {
  const std::string text = profileFrameText(frame);
  return std::holds_alternative<CodeFrame>(frame) ? shortFunction(text) : printable(text);
}

std::string flameTip(const StackProfile& profile, const FlameBox& box) {
  std::string tip;
  for (const std::string& line : flameBoxLines(profile, box))
    tip += (tip.empty() ? "" : "\n") + printable(line);
  return tip;
}

std::string profileKindText(ProfileKind kind) {
  switch (kind) {
    case ProfileKind::Latency:
      return say("flames.latency", "latency");
    case ProfileKind::Sync:
      return say("flames.sync", "sync");
    case ProfileKind::Syscall:
      return say("flames.syscall", "syscall");
    case ProfileKind::Network:
      return say("flames.network", "network");
    case ProfileKind::Sched:
      return say("flames.sched", "sched");
    case ProfileKind::Cpu:
      return say("flames.cpu", "cpu");
  }
  unknownEnumerator();
}

void drawKindChoice(Canvas& canvas, Rect row, const Session& session) {
  for (std::size_t i = 0; i < enumeratorCount<ProfileKind>(); ++i) {
    const auto kind = static_cast<ProfileKind>(i);
    canvas.button(row.takeLeft(70, 4), profileKindText(kind), Action::with(Action::Type::PickProfile, i),
                  kind == session.view().profileKind());
  }
  for (const auto& [name, ink] : {std::pair(say("flames.library", "Go's library"), kFrameworkInk),
                                  std::pair(say("flames.dependencies", "dependencies"), kDependencyInk),
                                  std::pair(say("flames.program", "your code"), kProgramInk)}) {
    canvas.text(row.takeRight(canvas.width(name, Font::Small) + 1, 5), name, kNotePen);
    canvas.box(row.takeRight(11, 12).middle(11), ink.fill, 3);
  }
}

void drawFlameBoxes(Canvas& canvas, Column& column, const FlameGraph& graph,
                    std::optional<std::size_t> zoomed) {
  constexpr float kPitch = 19, kNarrowest = 2, kNarrowestLabel = 28;
  const FlameBox shown = zoomed ? graph.layout.boxes[*zoomed] : FlameBox{.weight = {graph.layout.width}};
  const Rect all = column.take(kPitch - 1, 1);
  canvas.button(
      all, zoomed ? say("flames.zoom_out", "Zoom out to all") : say("flames.all", "All; click a box to zoom"),
      Action::with(Action::Type::ZoomFlame, -1));
  const auto xAt = [&](Duration time) {
    const double share = static_cast<double>(time - shown.from) / static_cast<double>(shown.weight.time);
    return all.x + all.w * static_cast<float>(std::clamp(share, 0.0, 1.0));
  };
  const float top = all.y + kPitch;
  std::uint32_t levels = 0;
  for (std::size_t i = 0; i < graph.layout.boxes.size(); ++i) {
    const FlameBox& box = graph.layout.boxes[i];
    const Rect rect{xAt(box.from), top + kPitch * static_cast<float>(box.depth),
                    xAt(box.from + box.weight.time) - xAt(box.from) - 1, kPitch - 1};
    if (rect.w < kNarrowest) continue;
    levels = std::max(levels, box.depth + 1);
    const ProfileFrame& frame = graph.profile.frames[box.frame];
    const FlameInk ink = flameInkOf(frame);
    canvas.box(rect, ink.fill);
    if (i == zoomed) canvas.outline(rect, color::kWhite, 0, 1.5F);
    if (rect.w >= kNarrowestLabel) canvas.text(rect.inset(4, 0), flameLabel(frame), {Font::Small, ink.label});
    canvas.hit(rect, Action::with(Action::Type::ZoomFlame, i), flameTip(graph.profile, box));
  }
  column.take(kPitch * static_cast<float>(levels));
}

// The widest box of that frame's function.
std::int64_t boxOf(const FlameGraph& graph, ProfileFrameId frame) {
  const auto* code = std::get_if<CodeFrame>(&graph.profile.frames[frame]);
  std::int64_t widest = -1;
  Duration width = 0;
  for (std::size_t i = 0; i < graph.layout.boxes.size(); ++i) {
    const FlameBox& box = graph.layout.boxes[i];
    const auto* other = std::get_if<CodeFrame>(&graph.profile.frames[box.frame]);
    const bool same =
        box.frame == frame || (code != nullptr && other != nullptr && other->function == code->function);
    if (!same || box.weight.time <= width) continue;
    widest = static_cast<std::int64_t>(i);
    width = box.weight.time;
  }
  return widest;
}

void drawLongestPlaces(Canvas& canvas, Column& column, const FlameGraph& graph) {
  constexpr std::size_t kMostPlaces = 10;
  column.heading(say("flames.places", "Where most of it went"));
  for (const ProfilePlace& place :
       std::span(graph.places).first(std::min(graph.places.size(), kMostPlaces))) {
    const ProfileFrame& frame = graph.profile.frames[place.place];
    const Rect whole = column.take(32, 2);
    Rect room = whole.inset(0, 1);
    canvas.text(room.takeLeft(50, 8).takeTop(15), shareText(place.weight.time, graph.profile.total.time),
                {Font::SmallBold, color::kText, Align::Right});
    canvas.text(room.takeTop(15), flameLabel(frame), {Font::Small});
    const std::string source = printable(frameSourceText(frame));
    std::string how = source.substr(source.rfind('/') + 1);
    if (place.manner != place.place)
      how += (how.empty() ? "" : ", ") + flameLabel(graph.profile.frames[place.manner]);
    canvas.text(room, how, kFaintPen);
    canvas.hit(whole, Action::with(Action::Type::ZoomFlame, boxOf(graph, place.place)), source);
  }
}

void drawProfileSource(Canvas& canvas, Column& column, const Session& session, const ProfileFrame& frame) {
  if (const auto* code = std::get_if<CodeFrame>(&frame))
    drawSource(canvas, column, session, {code->function, code->file, code->line, code->author});
}

}  // namespace

void viewFlameGraph(Canvas& canvas, Rect area, const Session& session) {
  Column column(canvas, area);
  drawKindChoice(canvas, column.take(22, 6), session);
  const Profiles* profiles = session.document().profiles();
  if (profiles == nullptr) return column.paragraph(say("flames.working", "Adding up the stacks…"), kNotePen);
  const FlameGraph& graph = profiles->of(session.view().profileKind());
  column.paragraph(printable(profileHeadline(graph.profile)), kHeadingPen, 4);
  if (graph.layout.width > 0) drawFlameBoxes(canvas, column, graph, session.view().flameBox());
  column.take(6);
  for (const std::string& remark : profileRemarks(graph.profile))
    column.paragraph(printable(remark), kNotePen, 2);
}

void viewFlameDetails(Canvas& canvas, Rect area, const Session& session) {
  const Profiles* profiles = session.document().profiles();
  if (profiles == nullptr) return;
  const FlameGraph& graph = profiles->of(session.view().profileKind());
  Column column(canvas, area);
  if (graph.places.empty()) return column.paragraph(say("flames.empty", "This profile is empty."), kNotePen);
  if (const std::optional<std::size_t> zoomed = session.view().flameBox()) {
    const FlameBox& box = graph.layout.boxes[*zoomed];
    column.paragraph(flameTip(graph.profile, box), {Font::Body}, 4);
    drawProfileSource(canvas, column, session, graph.profile.frames[box.frame]);
  } else {
    const auto inCode =
        std::find_if(graph.places.begin(), graph.places.end(), [&](const ProfilePlace& place) {
          return std::holds_alternative<CodeFrame>(graph.profile.frames[place.place]);
        });
    const ProfileFrame& first =
        graph.profile.frames[(inCode == graph.places.end() ? graph.places.front() : *inCode).place];
    column.heading(flameLabel(first));
    drawProfileSource(canvas, column, session, first);
  }
  drawLongestPlaces(canvas, column, graph);
}

}  // namespace gmpsim::ui
