// Which rows the timeline shows, and where they lie.
#include <cmath>

#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

// Of a row of a scene. A counter shows its value by its height, so it gets more.
float scenePitch(const Lane* lane) { return lane != nullptr ? 36 : 72; }

constexpr std::size_t kLongSection = 12;  // rows: such a section goes last, not to bury the others

}  // namespace

void Timeline::layBands(Rect area) {
  labels_ = area.takeLeft(std::max(116.F, area.w / (run_.fromGo() ? 5.F : 8.F)), 4);
  plot_ = area;
  ruler_ = area.takeTop(kRulerHeight);
  const Lanes& lanes = run_.lanes();
  band_ = area.takeTop(lanes.marking.size() + lanes.stops.size() > 0 ? kLanePitch : 0);
  gcLimits_ = area.takeTop(lanes.gcLimits.size() > 0 ? kLanePitch : 0);
  quota_ = area.takeTop(lanes.throttles.size() > 0 ? kLanePitch : 0);
  path_ = area.takeTop(split_ != nullptr ? kLanePitch : 0);
  lanes_ = area;
}

std::vector<Timeline::Row> Timeline::rowsNamed(const Run& run, const std::vector<std::string>& names) {
  constexpr std::size_t kMostProcs = 8;
  std::vector<Row> rows;
  for (const std::string& name : names) {
    if (const Lane* lane = run.lanes().find(parseRef(name))) rows.push_back({lane});
    if (const std::optional<Gauge> gauge = enumeratorNamed<Gauge>(name)) rows.push_back({nullptr, *gauge});
  }
  const std::vector<Lane>& procs = run.lanes().of(Section::Ps);
  for (std::size_t p = 0; names.empty() && p < std::min(procs.size(), kMostProcs); ++p)
    rows.push_back({&procs[p]});
  return rows;
}

float Timeline::heightFor(const Run& run, const std::vector<std::string>& rows) {
  const Lanes& lanes = run.lanes();
  const std::array bands{lanes.marking.size() + lanes.stops.size() > 0, lanes.gcLimits.size() > 0,
                         lanes.throttles.size() > 0};
  float height = kRulerHeight + kLanePitch * static_cast<float>(std::count(bands.begin(), bands.end(), true));
  for (const Row& row : rowsNamed(run, rows)) height += scenePitch(row.lane);
  return height;
}

void Timeline::shareScalesWith(const Run& other) {
  for (Row& row : shown_)
    row.top =
        std::max(row.top.value_or(1), other.lanes().counter(row.gauge).between(view_.from, view_.to).high);
}

Timeline::Timeline(const Player& player, Rect area, const std::vector<std::string>& rows)
    : player_(player), run_(player.run()), view_(player.view()), shown_(rowsNamed(run_, rows)) {
  layBands(area);
  constexpr float kLeastPitch = pitchOf(Font::Small);
  const auto fitting = static_cast<std::size_t>(lanes_.h / kLeastPitch);
  shown_.resize(std::min(shown_.size(), fitting));
  // Each row has its least height, and the same share of what more it would like.
  float wanted = 0;
  for (const Row& row : shown_) wanted += scenePitch(row.lane) - kLeastPitch;
  const float spare = lanes_.h - kLeastPitch * static_cast<float>(shown_.size());
  Rect room = lanes_;
  for (Row& row : shown_) {
    const float more = (scenePitch(row.lane) - kLeastPitch) * std::min(spare / wanted, 1.F);
    row.rect = room.takeTop(kLeastPitch + std::floor(more)).inset(0, 1);
  }
}

Timeline::Timeline(const Session& session, Rect area, std::size_t scroll)
    : focus_(session.view().focus()),
      split_(session.view().split()),
      hidden_(session.view().hiddenSections),
      player_(*session.player()),
      run_(player_.run()),
      view_(player_.view()) {
  heading_ = area.takeTop(22, 2);
  bar_ = area.takeRight(6, 4);
  layBands(area);
  area = lanes_;
  bar_ = {bar_.x, area.y, bar_.w, area.h};

  const Lanes& lanes = run_.lanes();
  for (std::size_t index = 0; index < kGauges; ++index) {
    const auto gauge = static_cast<Gauge>(index);
    if (lanes.counter(gauge).peak() > 0) gauges_.push_back(gauge);
  }
  sections_ = sectionOrder();
  std::erase_if(sections_, [this](Section section) { return hidden_[static_cast<std::size_t>(section)]; });
  for (const Section section : sections_) rows_ += rowsIn(section);

  // A few rows spread out over the room that there is.
  const float pitch = std::clamp(std::floor(area.h / static_cast<float>(rows_ + 1)), kLanePitch, 30.F);
  const auto lay = [&] {
    shown_.clear();
    visible_ = static_cast<std::size_t>(area.h / pitch);
    scroll_ = std::min(scroll, mostScroll());
    Rect room = area;
    for (std::size_t index = scroll_; index < std::min(rows_, scroll_ + visible_); ++index) {
      shown_.push_back(rowAt(index));
      shown_.back().rect = room.takeTop(pitch).inset(0, 1);
    }
  };
  lay();
  // The selected lane stays in sight, pinned above the others.
  const Lane* selected = lanes.find(player_.selection());
  if (selected == nullptr || rectOf(selected->ref)) return;
  const Rect pinned = area.takeTop(kLanePitch).inset(0, 1);
  lay();
  shown_.push_back({selected, {}, pinned});
}

std::vector<Section> Timeline::sectionOrder() const {
  if (focus_ != nullptr) return {Section::Gs, Section::Ps, Section::Counters, Section::Ms};
  const bool manyPs = rowsIn(Section::Ps) > kLongSection;
  // What a Go engineer came for is the goroutines, so no threads lie above them.
  if (run_.fromGo() && manyPs) return {Section::Counters, Section::Gs, Section::Ps, Section::Ms};
  if (run_.fromGo()) return {Section::Ps, Section::Counters, Section::Gs, Section::Ms};
  std::vector<Section> order{Section::Ps, Section::Gs, Section::Fds, Section::Ms, Section::Counters};
  if (manyPs) std::rotate(order.begin(), order.end() - 1, order.end());
  std::stable_partition(order.begin() + 1, order.end(),
                        [this](Section section) { return rowsIn(section) <= kLongSection; });
  return order;
}

std::size_t Timeline::rowsIn(Section section) const {
  if (focus_ != nullptr && section == Section::Gs) return focus_->lanes.size();
  return section == Section::Counters ? gauges_.size() : run_.lanes().of(section).size();
}

Timeline::Row Timeline::rowAt(std::size_t index) const {
  auto section = sections_.begin();
  for (; index >= rowsIn(*section); ++section) index -= rowsIn(*section);
  if (focus_ != nullptr && *section == Section::Gs) return {focus_->lanes[index]};
  if (run_.fromGo() && *section == Section::Gs) return {run_.lanes().gsByInterest()[index]};
  return *section == Section::Counters ? Row{nullptr, gauges_[index]}
                                       : Row{&run_.lanes().of(*section)[index]};
}

std::optional<Rect> Timeline::rectOf(Ref ref) const {
  for (const Row& row : shown_) {
    if (row.lane != nullptr && row.lane->ref == ref) return row.rect;
  }
  return std::nullopt;
}

float Timeline::xAt(Time time) const { return across({time, time}, plot_).x; }

Time Timeline::timeAt(float x) const { return view_.timeAt(std::clamp((x - plot_.x) / plot_.w, 0.F, 1.F)); }

Rect Timeline::across(Period range, Rect row) const {
  return rectAcross(range, {plot_.x, row.y, plot_.w, row.h}, view_);
}

Duration Timeline::grain() const { return grainOf(view_, plot_.w); }

}  // namespace gmpsim::ui
