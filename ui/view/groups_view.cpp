// The table of groups: what the goroutines of each name spent their time on.
#include <numeric>

#include "core/base/text.hpp"
#include "report/activity_text.hpp"
#include "report/message.hpp"
#include "report/profile/frame_text.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/details.hpp"

namespace gmpsim::ui {
namespace {

// The columns are numbered: the name, the count, and then kGoroutineActivities.
constexpr std::size_t kNameColumn = 0, kCountColumn = 1, kFirstActivityColumn = 2;

Activity activityIn(std::size_t column) { return kGoroutineActivities.at(column - kFirstActivityColumn); }

std::int64_t figureIn(const GoroutineGroup& group, std::size_t column) {
  return column == kCountColumn ? group.count : group.times[activityIn(column)];
}

// The count, and the activities that any group has.
std::vector<std::size_t> figureColumns(const std::vector<GoroutineGroup>& groups) {
  std::vector<std::size_t> columns;
  for (std::size_t column = kCountColumn; column < kFirstActivityColumn + kGoroutineActivities.size();
       ++column) {
    const auto has = [column](const GoroutineGroup& group) { return figureIn(group, column) > 0; };
    if (std::any_of(groups.begin(), groups.end(), has)) columns.push_back(column);
  }
  return columns;
}

std::vector<std::size_t> sortedGroups(const std::vector<GoroutineGroup>& groups,
                                      std::optional<std::size_t> column) {
  std::vector<std::size_t> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  if (!column) return order;
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    if (column == kNameColumn) return groups[a].name < groups[b].name;
    return figureIn(groups[a], *column) > figureIn(groups[b], *column);
  });
  return order;
}

std::string groupColumnName(std::size_t column) {
  if (column == kNameColumn) return say("group_table.started_with", "started with");
  return column == kCountColumn ? say("latency.count", "count") : activityText(activityIn(column));
}

std::string groupCellText(const GoroutineGroup& group, std::size_t column) {
  const std::int64_t figure = figureIn(group, column);
  if (column == kCountColumn) return formatCount(figure);
  return figure == 0 ? "" : formatDuration(figure);
}

void drawGroupHeading(Canvas& canvas, Rect cell, std::size_t column, bool sorted) {
  const std::string name = groupColumnName(column);
  if (sorted) canvas.box(cell, color::kAccentFill, 3);
  const Rect whole = cell;
  const Rect rule = cell.takeBottom(3);
  canvas.box(rule.inset(1, 0),
             column < kFirstActivityColumn ? color::kLine : fillOf(toneOf(activityIn(column))));
  // A name of two words takes two lines.
  const std::size_t space = column == kNameColumn ? std::string::npos : name.find(' ');
  const Pen pen{Font::SmallBold, color::kMuted, column == kNameColumn ? Align::Left : Align::Right};
  cell.takeRight(2);
  canvas.text(cell.takeBottom(15), name.substr(space + 1), pen);
  if (space != std::string::npos) canvas.text(cell, name.substr(0, space), pen);
  canvas.hit(whole, Action::with(Action::Type::SortGroups, column),
             sorted ? say("group_table.unsort", "Put the program's own first again")
                    : say("group_table.sort", "Sort by this"));
}

}  // namespace

void viewGroups(Canvas& canvas, Rect area, const Session& session) {
  constexpr std::size_t kMostRows = 300;
  Column table(canvas, area);
  const Profiles* profiles = session.document().profiles();
  if (profiles == nullptr)
    return table.paragraph(say("group_table.working", "Adding up the goroutines…"), kNotePen);
  const std::vector<GoroutineGroup>& groups = profiles->groups;
  const std::vector<std::size_t> columns = figureColumns(groups);
  const float width = std::clamp(area.w * 0.6F / static_cast<float>(columns.size() + 1), 58.F, 80.F);
  const float nameWidth = area.w - width * static_cast<float>(columns.size());
  const std::optional<std::size_t> sort = session.view().groupSort;

  Rect heading = table.take(33, 2);
  drawGroupHeading(canvas, heading.takeLeft(nameWidth), kNameColumn, sort == kNameColumn);
  for (const std::size_t column : columns)
    drawGroupHeading(canvas, heading.takeLeft(width), column, sort == column);
  const std::vector<std::size_t> order = sortedGroups(groups, sort);
  for (const std::size_t index : std::span(order).first(std::min(order.size(), kMostRows))) {
    const GoroutineGroup& group = groups[index];
    const Rect whole = table.take(18);
    if (session.view().group() == index) canvas.box(whole, color::kAccentFill, 3);
    const Color ink = group.role == GRole::User ? color::kText : color::kFaint;
    Rect row = whole;
    canvas.text(row.takeLeft(nameWidth).inset(2, 0), shortFunction(goroutineGroupText(group)),
                {Font::Small, ink});
    for (const std::size_t column : columns) {
      canvas.text(row.takeLeft(width).inset(2, 0), groupCellText(group, column),
                  {Font::Small, ink, Align::Right});
    }
    canvas.hit(
        whole, Action::with(Action::Type::PickGroup, index),
        printable(goroutineGroupText(group)) + "\n" + say("group_table.show_tracks", "Show their tracks"));
  }
  if (order.size() > kMostRows)
    table.paragraph(say("window.and_more", "and {} more",
                        formatCount(static_cast<std::int64_t>(order.size() - kMostRows))),
                    kFaintPen);
}

void viewGroupDetails(Canvas& canvas, Rect area, const Session& session) {
  Column column(canvas, area);
  if (session.player()->selection()) return drawInspector(canvas, column, session);
  column.paragraph(say("group_table.about",
                       "A row is all the goroutines that were started with one function, and their time "
                       "added up. Click a row to see their tracks, or a heading to sort."),
                   {Font::Body, color::kMuted});
}

}  // namespace gmpsim::ui
