#include "ui/panels/camera.hpp"

#include <chrono>

#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "ui/model/cursor_narration.hpp"

namespace gmpsim::ui {
namespace {

constexpr double kFilmFrameSeconds = 0.04;  // a GIF counts in hundredths
constexpr int kMostFilmFrames = 3'000;

}  // namespace

void Camera::take(const PictureOrder& order) {
  begin(order);
  while (filming()) filmFrame();
}

void Camera::work() {
  constexpr std::chrono::milliseconds kSlice(80);
  if (cancelled_) cancel();
  const PictureOrder order = session_.view().picture;
  if (order.path.empty() && !filming()) return;
  const auto until = std::chrono::steady_clock::now() + kSlice;
  try {
    if (!order.path.empty()) {
      session_.changeView().picture = {};
      begin(order);
    }
    while (filming() && std::chrono::steady_clock::now() < until) filmFrame();
  } catch (const std::exception& error) {
    cancel();
    session_.changeView().problem = error.what();
  }
}

void Camera::cancel() {
  if (filming()) film_->storyboard.restore();
  film_.reset();
  cancelled_ = false;
}

void Camera::begin(const PictureOrder& order) {
  session_.closeDialog();
  if (order.format == PictureFormat::Gif) {
    // Opened now, so that a place that cannot be written is known before the wait.
    static_cast<void>(OutputFile(order.path));
    film_ = std::make_unique<Film>(session_, order);
    settle();
    film_->part = partFor(order.panel);
    film_->gif.emplace(static_cast<int>(film_->part.w), static_cast<int>(film_->part.h));
    return;
  }
  settle();
  const Rect part = partFor(order.panel);
  writeWholeFile(order.path, order.format == PictureFormat::Svg ? svgOf(drawing_, part, session_.view().theme)
                                                                : pngOf(develop(part)));
  session_.changeView().notice = say("picture.saved", "Saved {}", printable(order.path));
}

bool Camera::expose() {
  exposing_ = true;
  const bool moving = compose_();
  exposing_ = false;
  return moving;
}

// Dear ImGui takes a frame or two to close a dialog, and tokens a moment to arrive.
void Camera::settle() {
  constexpr int kFrames = 3;
  constexpr double kLeapSeconds = 1;
  for (int frame = 0; frame < kFrames; ++frame) {
    now_ += kLeapSeconds;
    expose();
  }
}

Rect Camera::partFor(const std::string& panel) const {
  if (panel.empty())
    return {0, 0, static_cast<float>(window_.size().width), static_cast<float>(window_.size().height)};
  std::vector<std::string> names;
  for (const PanelPlace& place : panels_) {
    if (place.name == panel) return place.pixels;
    names.emplace_back(place.name);
  }
  throw Error(say("picture.no_panel", "The window shows no panel called \"{}\". It shows: {}",
                  printable(panel), listText(names)));
}

Image Camera::develop(Rect part) {
  window_.draw();
  return readDrawnPixels(part, window_.size().height);
}

void Camera::filmFrame() {
  Film& film = *film_;
  ++film.frames;
  if (film.frames > kMostFilmFrames) {
    throw Error(say("animation.too_many_frames",
                    "An animation holds at most {} frames, and this one needs more.",
                    formatCount(kMostFilmFrames)));
  }
  const bool moving = expose();
  if (partFor(film.order.panel) != film.part)
    throw Error(say("animation.resized",
                    "What was being recorded changed its size, so the animation was not saved."));
  if (moving || film.storyboard.underWay()) {
    film.gif->add(develop(film.part), kFilmFrameSeconds);
    now_ += kFilmFrameSeconds;
    session_.tick(kFilmFrameSeconds);
    return;
  }
  film.gif->add(develop(film.part), holdShot());
  const bool more = film.storyboard.advance();
  if (more) return;
  const std::string path = film.order.path;
  writeWholeFile(path, film.gif->finish());
  cancel();
  session_.changeView().notice = say("picture.saved", "Saved {}", printable(path));
}

// For as long as its new text takes to read. Where there is a narration or a caption, which are in large
// letters, the labels round it are only glanced at.
double Camera::holdShot() {
  constexpr double kShortestSeconds = 1;
  std::set<std::string> large, plain;
  for (const Layer& layer : drawing_.layers) {
    for (const Shape& shape : layer.shapes) {
      if (shape.type != Shape::Type::Text || !layer.shows(shape, film_->part)) continue;
      if (shape.font == Font::Large) large.insert(shape.text);
      if (shape.font == Font::Body) plain.insert(shape.text);
    }
  }
  const std::set<std::string>& lines = large.empty() ? plain : large;
  std::string unread;
  for (const std::string& line : lines) unread += film_->read.contains(line) ? "" : line;
  film_->read = lines;
  const double longest = static_cast<double>(film_->order.longestHold) / kSecond;
  return std::min(std::max(readingSeconds(unread), kShortestSeconds), longest);
}

void Camera::beginFrame(FrameContext& frame) {
  const bool ownTime = exposing_ || filming();
  if (ownTime) ahead_ = now_ - frame.now;
  frame.now += ahead_;
  now_ = frame.now;
  if (exposing_) {
    drawing_ = {session_.view().showGallery ? color::kWindow : color::kPanel};
    frame.drawing = &drawing_;
  }
  ImGui::BeginDisabled(ownTime);
}

void Camera::endPanels(FrameContext& frame, Rect window) {
  ImGui::EndDisabled();
  panels_ = frame.panels;
  if (filming()) showProgress(frame, window);
  showPanelMenu(frame);
}

void Camera::showPanelMenu(FrameContext& frame) {
  if (frame.rightClicked != nullptr) {
    clickedPanel_ = frame.rightClicked;
    ImGui::OpenPopup("panel menu");
  }
  if (!ImGui::BeginPopup("panel menu")) return;
  const auto item = [&](PictureFormat format, const std::string& label) {
    frame.fonts.need(label);
    const bool chosen = ImGui::MenuItem(label.c_str());
    frame.target("save" + std::string(endingOf(format)), ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    if (chosen)
      frame.deferred.emplace_back([this, format] { session_.askForPicture(format, clickedPanel_); });
  };
  item(PictureFormat::Png, say("picture.menu.png", "Save this panel as PNG…"));
  item(PictureFormat::Svg, say("picture.menu.svg", "Save this panel as SVG…"));
  if (!session_.view().showGallery && session_.player() != nullptr)
    item(PictureFormat::Gif, say("picture.menu.gif", "Save an animation of this panel…"));
  if (frame.escaped || exposing_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

// The card is no widget. A click can fall in an exposure, where it must count although the card is not drawn.
void Camera::showProgress(FrameContext& frame, Rect window) {
  constexpr float kWidth = 420, kHeight = 48, kAboveLegend = 48, kButtonWidth = 74;
  window.takeBottom(kAboveLegend);
  const Rect card = window.takeBottom(kHeight).inset((window.w - kWidth) / 2, 0);
  Rect inner = card.inset(14, 0);
  const Rect button = inner.takeRight(kButtonWidth, 14).middle(kControlHeight);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && button.contains(frame.pointer())) cancelled_ = true;
  if (exposing_) return;
  frame.animating = true;
  frame.target("Cancel", frame.corner(button), {frame.px(button.right()), frame.px(button.bottom())});
  const std::size_t shot = film_->storyboard.shot() + 1, shots = film_->storyboard.shots();
  Canvas canvas(frame.fonts);
  canvas.box(card, color::kCard, 8);
  canvas.outline(card, color::kAccent, 8, 1.5F);
  canvas.text(inner, say("animation.progress", "Recording the animation: {} of {}", shot, shots));
  canvas.box({inner.x, card.bottom() - 9, inner.w * static_cast<float>(shot) / static_cast<float>(shots), 3},
             color::kAccent, 1);
  canvas.button(button, say("animation.cancel", "Cancel"), {});
  const Painter painter(*ImGui::GetForegroundDrawList(), frame.fonts, {0, 0}, frame.scale);
  for (const Shape& shape : canvas.shapes) painter.paint(shape);
}

}  // namespace gmpsim::ui
