#include "ui/model/view_state.hpp"

#include <algorithm>

namespace gmpsim::ui {
namespace {

// Where a series of one run stands in the next, to which an edit may have added others. Failing that, the
// first.
std::size_t counterpartIndex(const RunFigures& before, std::size_t index, const RunFigures& next) {
  const Series* same = before.series.empty() ? nullptr : counterpartOf(before.series.at(index), &next);
  return same == nullptr ? 0 : static_cast<std::size_t>(same - next.series.data());
}

}  // namespace

const LatencyPlot& ViewState::plot() const {
  if (!plot_) plot_ = plotLatency(*player_->run().figures(), series_, previous_.get());
  return *plot_;
}

void ViewState::showRun(const std::shared_ptr<Run>& run, std::shared_ptr<const RunFigures> previous) {
  chooseSeries(player_ ? counterpartIndex(*player_->run().figures(), series_, *run->figures()) : 0);
  player_ = std::make_unique<Player>(run, playback);
  previous_ = std::move(previous);
}

void ViewState::restorePlace(const Player& earlier) {
  player_->seekTime(earlier.time());
  // A view of the whole run stays one, however long the new run is.
  if (earlier.view().length() < earlier.run().end()) player_->moveView(earlier.view());
  if (player_->run().lanes().find(earlier.selection()) != nullptr) player_->select(earlier.selection());
}

void ViewState::showNewFile() {
  chooseSeries(0);
  player_.reset();
  previous_.reset();
  inspecting = false;
  showGallery = false;
}

void ViewState::chooseSeries(std::size_t index) {
  series_ = index;
  split_.reset();
  plot_.reset();
}

void ViewState::showSplit(const History& history, std::size_t sample) {
  const Run& run = player_->run();
  const Series& shown = run.figures()->series.at(series_);
  split_ = std::make_unique<Split>(splitSample(history, run, shown, shown.samples[sample]));
  const Sample& picked = split_->sample;
  player_->setPlaying(false);
  player_->range.reset();
  player_->moveView(framed({picked.start(), picked.end}));
  // Its longest piece is where to begin looking.
  const Segment* longest = nullptr;
  Ref worker;
  for (const Segment& segment : split_->path) {
    if (longest == nullptr || segment.to - segment.from > longest->to - longest->from) longest = &segment;
    if (segment.g != kNoG) worker = Ref::g(segment.g);
  }
  player_->select(worker);
  player_->seekTime(longest == nullptr ? picked.start() : longest->from);
}

void ViewState::clearSelection() {
  player_->select({});
  player_->range.reset();
  inspecting = false;
  split_.reset();
}

void ViewState::zoomTimeline(double factor, std::optional<Time> pointer, bool continues) {
  const TimeRange view = player_->view();
  const Time cursor = view.contains(player_->time()) ? player_->time() : view.timeAt(0.5);
  const Time anchor = pointer && view.contains(*pointer) ? *pointer : cursor;
  player_->moveView(zoomed(view, anchor, factor), continues);
}

void ViewState::panTimeline(double share, bool continues) {
  const TimeRange view = player_->view();
  player_->moveView(shifted(view, view.part(share)), continues);
}

void ViewState::changeZoom(int direction) {
  constexpr int kMostZoom = 8, kLeastZoom = -3;
  zoom = std::clamp(zoom + direction, kLeastZoom, kMostZoom);
}

void ViewState::changeSpeed(int direction) {
  if (direction < 0 && playback.speed > 0) --playback.speed;
  if (direction > 0 && playback.speed + 1 < allSpeeds().size()) ++playback.speed;
}

}  // namespace gmpsim::ui
