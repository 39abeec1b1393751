#include "report/profile/profile_text.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "report/activity_text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/profile/frame_text.hpp"
#include "report/table.hpp"

namespace gmpsim {
namespace {

// Where no stack shows what a goroutine was doing, only its first function is known. A profile with no stacks
// at all has no lines, and need not say so in every row.
std::string placeLineText(const ProfileFrame& place, bool profileHasStacks) {
  if (profileHasStacks && std::holds_alternative<GoroutineFrame>(place))
    return say("profile.unknown_line", "[somewhere on this goroutine]");
  return frameSourceText(place);
}

std::string placesTableText(const StackProfile& profile, std::size_t rows) {
  TextTable table("rrrl");
  table.add({say("profile.column.share", "share"), say("profile.column.time", "time"),
             say("profile.column.count", "count"), say("profile.column.function", "function"),
             say("profile.column.how", "how"), say("profile.column.line", "line")});
  const auto addRow = [&](const Weight& weight, std::vector<std::string> cells) {
    cells.insert(cells.begin(), {shareText(weight.time, profile.total.time), formatDuration(weight.time),
                                 formatCount(weight.count)});
    table.add(std::move(cells));
  };
  const bool hasStacks =
      std::any_of(profile.frames.begin(), profile.frames.end(),
                  [](const ProfileFrame& frame) { return std::holds_alternative<CodeFrame>(frame); });
  const std::vector<ProfilePlace> places = placesOf(profile);
  Weight rest;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const ProfilePlace& each = places[i];
    if (i >= rows) {
      rest.add(each.weight);
      continue;
    }
    const ProfileFrame& place = profile.frames[each.place];
    addRow(each.weight, {profileFrameText(place),
                         each.manner == each.place ? "" : profileFrameText(profile.frames[each.manner]),
                         placeLineText(place, hasStacks)});
  }
  if (rest.count != 0) addRow(rest, {say("profile.rest", "the rest")});
  return table.text();
}

}  // namespace

std::string profileText(const StackProfile& profile, std::size_t rows) {
  std::string out = profileHeadline(profile) + '\n';
  if (rows != 0 && !profile.samples.empty()) out += '\n' + placesTableText(profile, rows) + '\n';
  for (const std::string& remark : profileRemarks(profile)) out += remark + '\n';
  if (profile.beforeFirstRun.time != 0 || profile.unfinished.time != 0)
    out += say("profile.how_to_count_all", "--all counts that time too.") + '\n';
  if (out.ends_with("\n\n")) out.pop_back();
  return out;
}

std::string goroutineGroupsText(std::span<const GoroutineGroup> groups, std::size_t rows) {
  const std::span<const GoroutineGroup> shown = groups.first(std::min(rows, groups.size()));
  std::vector<Activity> columns;
  std::vector<std::string> headings{say("groups.column.count", "count"), say("groups.column.total", "total")};
  for (const Activity activity : kGoroutineActivities) {
    if (std::none_of(shown.begin(), shown.end(),
                     [&](const auto& group) { return group.times[activity] != 0; }))
      continue;
    columns.push_back(activity);
    headings.push_back(activityText(activity));
  }
  // The name is last, since one long one would push all the figures off the screen.
  TextTable table(std::string(headings.size(), 'r') + 'l');
  headings.push_back(say("groups.column.name", "goroutines"));
  table.add(headings);
  for (const GoroutineGroup& group : shown) {
    std::vector<std::string> cells{formatCount(group.count), formatDuration(group.times.total())};
    for (const Activity activity : columns) cells.push_back(durationCell(group.times[activity]));
    cells.push_back(goroutineGroupText(group));
    table.add(std::move(cells));
  }
  if (shown.size() == groups.size()) return table.text();
  return table.text() +
         say("groups.rest", "Groups not shown: {}.", formatCount(std::ssize(groups) - std::ssize(shown))) +
         '\n';
}

std::string utilisationText(double utilisation) { return fmt::format("{:.1f}%", 100 * utilisation); }

std::string utilisationHeadline(const MutatorUtilisation& utilisation) {
  return say("mmu.headline",
             "Minimum mutator utilisation. Over all {}, the collector left the program {} of the Ps.",
             formatDuration(utilisation.length()), utilisationText(utilisation.mean()));
}

std::string utilisationTableText(const MutatorUtilisation& utilisation) {
  TextTable table("rrrl");
  table.add({say("mmu.column.window", "window"), say("mmu.column.minimum", "minimum"),
             say("mmu.column.from", "from"), say("mmu.column.next", "next worst")});
  for (Duration length = 10 * kMicrosecond; length < std::min(utilisation.length(), kForever);
       length = multiplied(length, 10)) {
    const std::vector<UtilisationWindow> worst = utilisation.worstWindows(length, kWorstWindowsShown);
    std::vector<std::string> cells{formatDuration(length), utilisationText(worst.front().utilisation)};
    if (worst.front().utilisation < 1) cells.push_back(formatInstant(worst.front().from));
    for (const UtilisationWindow& next : std::span(worst).subspan(1))
      cells.push_back(
          say("mmu.window", "{} from {}", utilisationText(next.utilisation), formatInstant(next.from)));
    table.add(std::move(cells));
  }
  return utilisationHeadline(utilisation) + "\n\n" + table.text();
}

std::string profileWrittenText(const std::string& path) {
  return say("profile.written", "Wrote {}.", outputName(path));
}

}  // namespace gmpsim
