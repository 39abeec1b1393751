#include "ui/model/view_state.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "report/message.hpp"
#include "ui/model/disk.hpp"

namespace gmpsim::ui {
namespace {

// Where a series of one run stands in the next, to which an edit may have added others. Failing that, the
// first.
std::size_t counterpartIndex(const RunFigures& before, std::size_t index, const RunFigures& next) {
  const Series* same = before.series.empty() ? nullptr : counterpartOf(before.series.at(index), &next);
  return same == nullptr ? 0 : static_cast<std::size_t>(same - next.series.data());
}

// Where to begin looking: at the longest part, of those of `sought` and of its line, if there are any.
std::optional<std::size_t> leadingSegment(const Split& split, const Culprit* sought) {
  const auto rank = [&](const PathPart& part) {
    const Segment& segment = split.path[part.segment];
    const bool its = sought != nullptr && sameCulprit(part.culprit, *sought);
    return std::tuple(its, its && part.culprit.holder.line == sought->holder.line, segment.to - segment.from);
  };
  const auto first =
      std::max_element(split.longestParts.begin(), split.longestParts.end(),
                       [&](const PathPart& a, const PathPart& b) { return rank(a) < rank(b); });
  return first == split.longestParts.end() ? std::nullopt : std::optional(first->segment);
}

// In the order in which the path reaches them.
TrackFocus focusOn(const Split& split, const Lanes& lanes) {
  TrackFocus focus{[] { return say("timeline.focus_path", "only the Gs on its path"); }};
  std::set<GId> seen;
  for (const Segment& segment : split.path) {
    const Lane* lane = lanes.find(Ref::g(segment.g));
    if (lane == nullptr || seen.contains(segment.g)) continue;
    seen.insert(segment.g);
    focus.lanes.push_back(lane);
  }
  return focus;
}

}  // namespace

std::span<const Tab> tabsOf(const Run* run) {
  static constexpr std::array kOfGo{Tab::Latency,   Tab::WhatIf,  Tab::FlameGraph, Tab::Goroutines,
                                    Tab::Scheduler, Tab::Summary, Tab::Checks};
  static constexpr std::array kOfOthers{Tab::Scheduler, Tab::Latency, Tab::WhatIf, Tab::Summary, Tab::Checks};
  static constexpr std::array kOfScenario{Tab::Scheduler, Tab::Code,    Tab::Latency,
                                          Tab::WhatIf,    Tab::Summary, Tab::Checks};
  if (run != nullptr && run->fromGo()) return kOfGo;
  if (run != nullptr && run->code() == nullptr) return kOfOthers;
  return kOfScenario;
}

ViewState::~ViewState() {
  if (language_ != Language::En) useCatalogue(nullptr);
}

void ViewState::setLanguage(Language language) {
  useLanguage(language, bundledLocales());
  language_ = language;
}

const LatencyPlot& ViewState::plot() const {
  if (!plot_) plot_ = plotLatency(*player_->run().figures(), series_, previous_.get());
  return *plot_;
}

void ViewState::showRun(const std::shared_ptr<Run>& run, std::shared_ptr<const RunFigures> previous) {
  chooseSeries(player_ ? counterpartIndex(*player_->run().figures(), series_, *run->figures()) : 0);
  player_ = std::make_unique<Player>(run, playback);
  previous_ = std::move(previous);
  if (tab == Tab::Code && run->code() == nullptr) tab = Tab::Scheduler;
  if (run->fromGo()) tab = Tab::Latency;
}

void ViewState::restorePlace(const Player& earlier) {
  player_->seekTime(earlier.time());
  // A view of the whole run stays one, however long the new run is.
  if (earlier.view().length() < earlier.run().period().length()) player_->moveView(earlier.view());
  if (player_->run().lanes().find(earlier.selection()) != nullptr) player_->select(earlier.selection());
}

void ViewState::showNewFile() {
  chooseSeries(0);
  player_.reset();
  previous_.reset();
  openFrame.reset();
  flameBox_.reset();
  if (tab == Tab::FlameGraph || tab == Tab::Goroutines) tab = Tab::Scheduler;
  inspecting = false;
  showGallery = false;
  showGuide = false;
}

void ViewState::pin(const NamedRun& run) {
  pins.pin(run);
  playback.horizon = pins.end();
}

void ViewState::unpinAll() {
  pins.clear();
  playback.horizon = 0;
  if (player_ && player_->time() > player_->run().end()) player_->seekTime(player_->run().end());
}

void ViewState::chooseSeries(std::size_t index) {
  series_ = index;
  split_.reset();
  culprit_.reset();
  showAllTracks();
  plot_.reset();
}

void ViewState::showSplit(const History& history, std::size_t sample) {
  const Series& shown = player_->run().figures()->series.at(series_);
  GMPSIM_CHECK(sample < shown.samples.size(), "a sample of another series was picked");
  show(splitSample(history, shown, shown.samples[sample]), nullptr);
  culprit_.reset();
}

void ViewState::showCulprit(const Diagnosis& diagnosis, std::size_t index) {
  if (index >= diagnosis.examples.size())
    throw Error(say("problem.no_such_culprit", "the verdict has no such culprit"));
  show(splitExample(diagnosis, index), &diagnosis.explanation.verdict.culprits.at(index));
  culprit_ = index;
}

void ViewState::show(Split split, const Culprit* sought) {
  split_ = std::make_unique<Split>(std::move(split));
  const Sample& picked = split_->sample;
  const Run& run = player_->run();
  showAllTracks();
  openFrame.reset();
  player_->setPlaying(false);
  player_->range.reset();
  player_->moveView(framed({picked.start(), picked.end}));
  player_->seekTime(picked.start());
  if (const std::optional<std::size_t> leading = leadingSegment(*split_, sought)) showPart(*leading);
  TrackFocus path = focusOn(*split_, run.lanes());
  if (!player_->selection() && !path.lanes.empty() && !run.fromGo()) player_->select(path.lanes.back()->ref);
  // A Go program has thousands of goroutines, among which those of the path would be lost.
  if (!run.fromGo() || path.lanes.empty()) return;
  focus_ = std::move(path);
  tab = Tab::Latency;
}

void ViewState::showPart(std::size_t segment) {
  if (split_ == nullptr) return;
  const Segment& part = split_->path.at(segment);
  player_->select(part.g == kNoG ? Ref{} : Ref::g(part.g));
  player_->seekTime(part.from);
}

void ViewState::showGroup(const Profiles& profiles, std::size_t index) {
  const Run& run = player_->run();
  TrackFocus focus{[] { return say("timeline.focus_group", "only the Gs of this group"); }};
  for (const Lane* lane : run.lanes().gsByInterest()) {
    if (run.header().names[lane->name] == profiles.groups.at(index).name) focus.lanes.push_back(lane);
  }
  if (focus.lanes.empty()) return;
  clearSelection();
  const Lane& first = *focus.lanes.front();
  player_->select(first.ref);
  // The Inspector has something to say once the goroutine exists and has been seen to do something.
  if (first.track.size() > 0) player_->seekEvent(first.track[(first.track.size() - 1) / 2].event);
  hiddenSections.reset(static_cast<std::size_t>(Section::Gs));
  focus_ = std::move(focus);
  group_ = index;
}

void ViewState::showAllTracks() {
  focus_.reset();
  group_.reset();
}

void ViewState::chooseProfile(ProfileKind kind) {
  profileKind_ = kind;
  flameBox_.reset();
}

void ViewState::clearSelection() {
  player_->select({});
  player_->range.reset();
  inspecting = false;
  split_.reset();
  culprit_.reset();
  flameBox_.reset();
  showAllTracks();
}

void ViewState::zoomTimeline(double factor, std::optional<Time> pointer, bool continues) {
  const Period view = player_->view();
  const Time cursor = view.contains(player_->time()) ? player_->time() : view.timeAt(0.5);
  const Time anchor = pointer && view.contains(*pointer) ? *pointer : cursor;
  player_->moveView(zoomed(view, anchor, factor), continues);
}

void ViewState::panTimeline(double share, bool continues) {
  const Period view = player_->view();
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
