#include "ui/panels/app.hpp"

#include <cmath>
#include <thread>

#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/lesson.hpp"
#include "ui/view/pinned_view.hpp"

namespace gmpsim::ui {
namespace {

constexpr double kFrameSeconds = 1.0 / 60, kProgressSeconds = 0.05, kTipSeconds = 0.35;
constexpr double kLongestTickSeconds = 0.25;  // so that playing does not leap after a stall
// Dear ImGui takes a frame or two to show what an input did.
constexpr int kSettlingFrames = 3;

}  // namespace

double App::clock() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
}

void App::run(const std::string& statusPath) {
  if (!statusPath.empty()) keepTargets();
  std::string written;
  while (!session_.quitting()) {
    showFrame(window_.wait(secondsUntilFrame()));
    if (targets_ && !outdated_ && status() != written) {
      written = status();
      writeWholeFile(statusPath, written);
    }
  }
}

std::optional<double> App::secondsUntilFrame() const {
  const bool playing = (session_.player() != nullptr && session_.player()->playing()) ||
                       (session_.lesson() != nullptr && session_.lesson()->moving());
  if (unchangedFrames_ < kSettlingFrames || animating_ || playing)
    return lastFrame_ + kFrameSeconds - clock();
  if (session_.active()) return lastFrame_ + kProgressSeconds - clock();
  if (tipWaits_ && std::isfinite(restsFrom_)) return restsFrom_ - clock();
  return std::nullopt;
}

void App::showFrame(const WindowInput& input) {
  const bool tipWaited = tipWaits_;
  const std::uint64_t revision = session_.revision();
  const double now = clock(), elapsed = now - lastFrame_;
  lastFrame_ = now;
  session_.tick(session_.active() && !camera_.filming() ? std::min(elapsed, kLongestTickSeconds) : 0);
  camera_.work();
  compose(input);
  // Text with a character that the atlas lacks is never shown: the frame is made again, with the character.
  if (fonts_.stale()) compose({});
  window_.draw();
  window_.show();
  const bool changed = input.any || revision != session_.revision() || tipWaited != tipWaits_;
  unchangedFrames_ = changed || fonts_.stale() ? 0 : std::min(unchangedFrames_ + 1, kSettlingFrames);
}

void App::screenshot(const std::string& path, const std::string& panel) {
  const bool svg = pictureFormatOf(path) == PictureFormat::Svg;
  if (svg || !panel.empty())
    return camera_.take({svg ? PictureFormat::Svg : PictureFormat::Png, panel, path});
  // A dialog's backdrop fades in over ten frames of this length.
  constexpr int kFadeFrames = 12;
  still_ = true;
  for (int frame = 0; frame < kSettlingFrames || fonts_.stale(); ++frame) compose({});
  for (int frame = 0; session_.view().dialog != Dialog::None && frame < kFadeFrames; ++frame) {
    std::this_thread::sleep_for(std::chrono::duration<double>(kFrameSeconds));
    compose({});
  }
  window_.draw();
  const Size size = window_.size();
  const Rect whole{0, 0, static_cast<float>(size.width), static_cast<float>(size.height)};
  writeWholeFile(path, pngOf(readDrawnPixels(whole, size.height)));
}

void App::animate(const std::string& path, const std::string& panel, Duration longestHold) {
  still_ = false;
  camera_.take({PictureFormat::Gif, panel, path, longestHold});
}

// Says whether anything is still moving.
bool App::composeForCamera() {
  compose({});
  while (fonts_.stale()) compose({});
  return animating_;
}

void App::takeInput(const WindowInput& input) {
  if (input.pointerMoved) restsFrom_ = clock() + kTipSeconds;
  if (!input.keys.empty()) restsFrom_ = INFINITY;
  if (input.fontsArrived) fonts_.markStale();
  if (input.closing || input.droppedFile) camera_.cancel();
  if (input.closing) session_.apply(Action::run(UiCommand::Quit));
  if (input.droppedFile) session_.open(*input.droppedFile);
  for (const std::string& key : input.keys) {
    const Action action = actionForKey(key, session_.view().showsGuide());
    if (!action) continue;
    const std::optional<UiCommand> command =
        action.type == Action::Type::Run ? std::optional(static_cast<UiCommand>(action.value)) : std::nullopt;
    if (camera_.filming()) {
      if (command == UiCommand::Clear) camera_.cancel();
    } else if (session_.view().dialog != Dialog::None) {
      if (command == UiCommand::Clear ||
          (command == UiCommand::Help && session_.view().dialog == Dialog::Help))
        session_.closeDialog();
    } else if (!widgetHasKeys_ || (command && infoOf(*command).group == "File")) {
      session_.apply(action);
    }
  }
}

float App::scaleAt(int zoom) const {
  const auto width = static_cast<float>(window_.size().width),
             height = static_cast<float>(window_.size().height);
  if (presents(session_)) return presentationScale(width, height);
  // On a dense screen, nothing starts smaller than it would be on an ordinary one.
  std::optional<float> wanted = wantedScale_;
  if (wanted || scaleFor(width, height, std::nullopt, 0) < window_.density())
    wanted = wanted.value_or(1) * window_.density();
  return scaleFor(width, height, wanted, zoom);
}

void App::compose(const WindowInput& input) {
  takeInput(input);
  if (filesOpened_ != session_.filesOpened()) {
    filesOpened_ = session_.filesOpened();
    timeline_ = {};
    side_ = {};
  }
  const auto width = static_cast<float>(window_.size().width),
             height = static_cast<float>(window_.size().height);
  const float scale = scaleAt(session_.view().zoom);
  // Steps past the limits are not stored up.
  while (!presents(session_) && session_.view().zoom > 0 && scaleAt(session_.view().zoom - 1) == scale)
    --session_.changeView().zoom;
  if (fonts_.stale() || fonts_.scale() != scale || themeInUse() != session_.view().theme) {
    fonts_.rebuild(scale);
    applyTheme(session_.view().theme, scale);
    session_.invalidate();
  }
  window_.beginFrame();
  const auto pressed = [&input](const char* key) {
    return std::count(input.keys.begin(), input.keys.end(), key) > 0;
  };
  FrameContext frame{session_,
                     fonts_,
                     scale,
                     clock(),
                     still_,
                     clock() >= restsFrom_,
                     pressed("Return") || pressed("Keypad Enter"),
                     pressed("Esc"),
                     hovered_};
  frame.keys = input.keys;
  if (targets_) {
    targets_->clear();
    frame.targets = &*targets_;
  }
  session_.setPointerTime(std::nullopt);
  const Rect window{0, 0, width / scale, height / scale};
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({width, height});
  ImGui::Begin("gmpsim", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PushClipRect({0, 0}, {width, height}, false);
  window_.setBackground(session_.view().showGallery ? color::kWindow : color::kPanel);
  camera_.beginFrame(frame);
  if (session_.view().showGallery) {
    gallery_.show(frame, window.inset(2, 2), viewGallery);
  } else if (session_.view().showGuide) {
    lesson_.show(frame, window.inset(kLessonMargin, kLessonMargin - 2), viewLesson);
  } else if (presents(session_)) {
    lesson_.show(frame, window.inset(kLessonMargin, kLessonMargin - 2), viewPresentation);
  } else {
    // A field that has the keyboard keeps a text of its own, which it would write over the next file's.
    ImGui::PushID(session_.filesOpened());
    showWorkspace(frame, window);
    ImGui::PopID();
  }
  widgetHasKeys_ = frame.typing;
  camera_.endPanels(frame, window);
  if (!camera_.exposing()) showMessages(frame, window);
  dialogs_.show(frame, window);
  ImGui::PopClipRect();
  ImGui::End();
  ImGui::Render();

  for (const auto& action : frame.deferred) action();
  if (const std::optional<std::string>& copied = session_.view().copied) {
    ImGui::SetClipboardText(copied->c_str());
    session_.changeView().copied.reset();
  }
  outdated_ = !frame.deferred.empty();
  hovered_ = frame.hovered;
  animating_ = frame.animating;
  tipWaits_ = frame.tipWaits;
  window_.setTitle(title());
  window_.setFullScreen(session_.view().fullScreen);
}

void App::showWorkspace(FrameContext& frame, Rect window) {
  const Panes panes = layOut(window, session_, dividers_, fonts_);
  const auto inside = [](Rect pane) { return pane.inset(Panes::kPadding, Panes::kPadding); };
  const Player* player = session_.player();
  frame.paint([&](Canvas& canvas) {
    drawGaps(canvas, panes);
    const bool mistaken = session_.document().draft() != nullptr && !session_.document().draft()->scenario();
    if (player == nullptr && mistaken && panes.machine.h > 0)
      canvas.text(panes.machine,
                  say("window.mistake", "The scenario has a mistake, which the What if tab shows."),
                  {Font::Large, color::kFaint, Align::Center});
  });
  showToolbar(frame, panes.toolbar);
  side_.show(frame, panes.side.inset(Panes::kPadding + 2, Panes::kPadding - 2), inside(panes.editor));
  showDivider(frame, "side divider", {panes.side.x - Panes::kGap, panes.side.y, Panes::kGap, panes.side.h},
              dividers_.sideWidth, panes.side.right() - frame.pointer().x - Panes::kGap / 2);
  if (player == nullptr) return;
  legend_.show(frame, panes.legend.inset(4, 0), viewLegend);
  if (panes.about.h > 0) about_.show(frame, panes.about.inset(Panes::kPadding + 2, 6), viewAbout);
  if (panes.machine.h > 0)
    machine_.show(frame, inside(panes.machine), showsPinnedRuns(session_) ? viewPinnedRuns : viewMachine);
  if (panes.verdict.h > 0) verdict_.show(frame, inside(panes.verdict), viewVerdict);
  if (panes.plot.h > 0) plot_.show(frame, inside(panes.plot), viewPlot);
  if (panes.flameGraph.h > 0) flameGraph_.show(frame, inside(panes.flameGraph), viewFlameGraph);
  if (panes.groups.h > 0) groups_.show(frame, inside(panes.groups), viewGroups);
  if (panes.narration.h > 0)
    narration_.show(frame, panes.narration.inset(Panes::kPadding + 2, 6), viewNarration);
  if (panes.timeline.h > 0) timeline_.show(frame, panes.timeline.inset(Panes::kPadding, 6));
  const float above = std::max({panes.machine.h, panes.verdict.h, panes.groups.h});
  if (above == 0 || panes.timeline.h == 0) return;
  const Rect gap{panes.timeline.x, panes.timeline.y - Panes::kGap, panes.timeline.w, Panes::kGap};
  showDivider(frame, "timeline divider", gap, dividers_.machineHeight,
              above + frame.pointer().y - gap.center().y);
}

// While it is dragged, `size` becomes `now`.
void App::showDivider(FrameContext& frame, const char* name, Rect rect, std::optional<float>& size,
                      float now) {
  ImGui::SetCursorScreenPos(frame.corner(rect));
  ImGui::InvisibleButton(name, frame.extent(rect));
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(rect.w < rect.h ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  if (ImGui::IsItemActive()) size = std::round(now);
}

std::string App::title() const {
  if (session_.document().path().empty()) return "gmpsim";
  const bool unsaved = session_.document().unsaved();
  const std::string name = printable(fileNameOf(session_.document().path()));
  return (unsaved ? say("window.edited", "{} (edited)", name) : name) + " - gmpsim";
}

}  // namespace gmpsim::ui
