#include "ui/model/lesson_stops.hpp"

#include <algorithm>
#include <utility>

#include "core/base/spelling.hpp"
#include "core/base/text.hpp"
#include "report/expectation_text.hpp"
#include "report/message.hpp"
#include "ui/model/event_filter.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/model/player.hpp"

namespace gmpsim::ui {
namespace {

// The next {name} at or after `from`. Other braces, as in struct{}, are ordinary text.
std::optional<std::string_view> nextPlaceholder(std::string_view text, std::size_t from) {
  for (std::size_t open = text.find('{', from); open != std::string_view::npos;
       open = text.find('{', open + 1)) {
    const std::size_t close = text.find_first_of("{} \"", open + 1);
    if (close != std::string_view::npos && close > open + 1 && text[close] == '}')
      return text.substr(open, close - open + 1);
  }
  return std::nullopt;
}

std::string withoutBraces(std::string_view placeholder) {
  return std::string(placeholder.substr(1, placeholder.size() - 2));
}

// Where the search has come to in one run.
struct SearchPlace {
  std::optional<std::size_t> event;  // none before the first
  Time time = 0;
};

class StopFinder {
 public:
  StopFinder(const Guide& guide, const LessonRuns& runs)
      : guide_(guide), runs_(runs), places_(runs.all.size()) {}

  FoundStop find(const GuideStop& stop) {
    FoundStop found{&stop, runs_.indexOf(stop.in), runs_.shownAt(stop)};
    const Run& run = *runs_.all[found.run].run;
    SearchPlace& place = places_[found.run];
    const Time before = place.time;
    for (const std::string& words : stop.at) place = next(stop, run, words, place, &words == &stop.at.back());
    const Event event = run.events()[place.event.value_or(0)];
    if (stop.after > 0) place = later(stop, found.run, place);
    found.event = place.event.value_or(0);
    found.time = place.time;
    if (!stop.check.empty()) goBackToCheck(found);
    for (const std::string& name : namesUsedBy(stop))
      found.values[name] =
          name == "elapsed" ? formatDuration(place.time - before) : valueOf(name, found, event);
    found.followed = followedAt(found, run);
    for (const std::string& row : stop.rows) checkRow(stop, run, found.filled(row));
    return found;
  }

 private:
  [[noreturn]] static void fail(const GuideStop& stop, const std::string& cause) {
    throw InputError(stop.place, cause);
  }

  static bool isAbout(const Run& run, const Event& event, const std::string& name) {
    const Names& names = run.header().names;
    const Lane* lane = run.lanes().find(Ref::g(event.g));
    if (lane != nullptr && names[lane->name] == name) return true;
    const std::vector<FieldInfo>& fields = kindInfo(event.kind()).fields;
    return std::any_of(fields.begin(), fields.end(), [&](const FieldInfo& field) {
      return field.type == FieldType::Name && names[static_cast<NameId>(field.get(event))] == name;
    });
  }

  static SearchPlace next(const GuideStop& stop, const Run& run, const std::string& words, SearchPlace from,
                          bool isLast) {
    if (words == "start") return {};
    if (words == "end") return {run.events().size() - 1, run.end()};
    const EventFilter filter(words);
    if (!filter.problem().empty()) fail(stop, filter.problem());
    std::optional<std::size_t> at = from.event;
    for (std::int64_t left = isLast ? stop.nth : 1; left > 0;) {
      at = filter.firstIn(run.events(), at ? *at + 1 : 0, SIZE_MAX);
      if (!at) {
        fail(stop, say("guide.never_happens", "this stop does not happen: after {}, too few events match {}",
                       formatInstant(from.time), inQuotes(words)));
      }
      if (!isLast || stop.of.empty() || isAbout(run, run.events()[*at], stop.of)) --left;
    }
    return {at, run.events()[at.value_or(0)].t};
  }

  [[nodiscard]] SearchPlace later(const GuideStop& stop, std::size_t run, SearchPlace from) const {
    const PlaybackSettings settings;
    Player player(runs_.all[run].run, settings);
    const Time time = from.time + stop.after;
    if (time > player.run().end())
      fail(stop, say("guide.after_the_end", "this stop lies after the end of the run, which is at {}",
                     formatInstant(player.run().end())));
    player.seekTime(time);
    return {player.index(), time};
  }

  // The search goes on from the end of the pass, so the next stop can be at another of its checks.
  void goBackToCheck(FoundStop& found) const {
    const GuideStop& stop = *found.written;
    std::vector<std::string> names;
    for (std::size_t row = 0; row < kChecks; ++row) names.emplace_back(checkInfo(row).key);
    const auto row =
        static_cast<std::size_t>(std::find(names.begin(), names.end(), stop.check) - names.begin());
    if (row == kChecks)
      fail(stop, say("guide.no_check", "{} is no check of findRunnable{}", inQuotes(stop.check),
                     spellingHint(stop.check, names)));
    const PlaybackSettings settings;
    Player player(runs_.all[found.run].run, settings);
    player.seekEvent(found.event);
    if (player.event().is<ev::Find>()) player.showCheck(row);
    if (player.check() != row)
      fail(stop,
           say("guide.check_not_made", "this stop is not at a \"find\" event whose pass gets as far as {}",
               inQuotes(stop.check)));
    found.pass = std::exchange(found.event, player.index());
    found.time = player.time();
    found.check = row;
  }

  static std::vector<std::string> namesUsedBy(const GuideStop& stop) {
    std::string texts = stop.say + stop.erratum + stop.follow;
    for (const std::string& text : stop.point) texts += text;
    for (const std::string& text : stop.rows) texts += text;
    if (stop.ask) {
      texts += stop.ask->because;
      for (const std::string& text : stop.ask->choices) texts += text;
    }
    return placeholdersIn(texts);
  }

  // A field of the event, or else a path in a summary.
  [[nodiscard]] std::string valueOf(const std::string& name, const FoundStop& found,
                                    const Event& event) const {
    const GuideStop& stop = *found.written;
    const Run& run = *runs_.all[found.run].run;
    if (name == "t") return formatDuration(found.time);
    if (name == "g" && event.g != kNoG) return refText(Ref::g(event.g));
    if (name == "m" && event.m != kNoM) return refText(Ref::m(event.m));
    if (name == "p" && event.p != kNoP) return refText(Ref::p(event.p));
    const FieldInfo* field = kindInfo(event.kind()).field(name);
    if (field != nullptr && noneOf(field->type) != field->get(event))
      return fieldText(*field, event, run.header().names);

    const Run* source = &run;
    std::string path = name;
    for (std::size_t variant = 0; variant < guide_.variants.size(); ++variant) {
      const std::string prefix = guide_.variants[variant].name + ":";
      if (!name.starts_with(prefix)) continue;
      source = runs_.all[runs_.indexOf(variant)].run.get();
      path = name.substr(prefix.size());
    }
    const ExpectationResult value = checkExpectations({{path}}, source->figures()->summary).front();
    if (!value.found) {
      fail(stop, say("guide.no_value", "{} is neither a value of this stop's {} event nor one of the summary",
                     inQuotes(name), kindInfo(event.kind()).name));
    }
    return foundText(value);
  }

  static Ref followedAt(const FoundStop& found, const Run& run) {
    const std::string id = found.filled(found.written->follow);
    const Ref ref = parseRef(id);
    if (!id.empty() && run.lanes().find(ref) == nullptr)
      fail(*found.written, say("guide.nothing_to_follow", "the run has no {} to follow", inQuotes(id)));
    return ref;
  }

  static void checkRow(const GuideStop& stop, const Run& run, const std::string& row) {
    if (run.lanes().find(parseRef(row)) != nullptr || enumeratorNamed<Gauge>(row)) return;
    fail(stop, say("guide.no_row", "{} is no G, M, P or fd of the run, and no counter{}", inQuotes(row),
                   spellingHint(row, enumNames<Gauge>())));
  }

  const Guide& guide_;
  const LessonRuns& runs_;
  std::vector<SearchPlace> places_;
};

void checkFigures(const FoundStop& found, const LessonRuns& runs) {
  const GuideStop& stop = *found.written;
  if (std::count(stop.show.begin(), stop.show.end(), Scene::Figures) == 0) return;
  for (const std::size_t shown : found.shown) {
    for (const GuideFigure& figure : stop.figures) {
      const Summary& summary = runs.all[shown].run->figures()->summary;
      const ExpectationResult value = checkExpectations({{figure.path}}, summary).front();
      if (!value.found) throw InputError(stop.place, printable(figure.path) + ": " + foundText(value));
    }
  }
}

}  // namespace

std::vector<std::size_t> LessonRuns::shownAt(const GuideStop& stop) const {
  std::vector<std::size_t> shown{indexOf(stop.in)};
  for (const std::size_t variant : stop.beside) shown.push_back(indexOf(variant));
  std::sort(shown.begin(), shown.end());
  shown.erase(std::unique(shown.begin(), shown.end()), shown.end());
  return shown;
}

std::string FoundStop::filled(std::string_view text) const {
  std::string whole;
  std::size_t done = 0;
  while (const std::optional<std::string_view> placeholder = nextPlaceholder(text, done)) {
    const auto start = static_cast<std::size_t>(placeholder->data() - text.data());
    const auto value = values.find(withoutBraces(*placeholder));
    whole += text.substr(done, start - done);
    whole += value == values.end() ? *placeholder : std::string_view(value->second);
    done = start + placeholder->size();
  }
  return whole.append(text.substr(done));
}

std::vector<std::string> placeholdersIn(std::string_view text) {
  std::vector<std::string> names;
  std::size_t done = 0;
  while (const std::optional<std::string_view> placeholder = nextPlaceholder(text, done)) {
    names.push_back(withoutBraces(*placeholder));
    done = static_cast<std::size_t>(placeholder->data() - text.data()) + placeholder->size();
  }
  return names;
}

std::vector<FoundStop> findStops(const Guide& guide, const LessonRuns& runs) {
  StopFinder finder(guide, runs);
  std::vector<FoundStop> stops;
  for (const GuideStop& stop : guide.stops) {
    stops.push_back(finder.find(stop));
    checkFigures(stops.back(), runs);
  }
  return stops;
}

}  // namespace gmpsim::ui
