#include "ui/model/action_options.hpp"

#include <array>

#include "core/json/quantity.hpp"

namespace gmpsim::ui {
namespace {

Period periodIn(const std::string& value) {
  const auto ends = halves(value, "..", "FROM..TO, such as 1ms..3ms");
  const Period range{parseTime(ends.first), parseTime(ends.second)};
  if (range.length() <= 0) throw Error("it must end after it begins");
  return range;
}

Player& playerOf(Session& session) {
  if (session.player() == nullptr) throw Error("it needs a FILE");
  session.changeView().showGuide = false;
  return *session.changeView().player();
}

StartupAction seekingTime(const std::string& value) {
  return [time = parseTime(value)](Session& session) { playerOf(session).seekTime(time); };
}

StartupAction seekingEvent(const std::string& value) {
  return [number = numberIn<std::size_t>(value, 1, SIZE_MAX, "the number of an event, from 1")](
             Session& session) { playerOf(session).seekEvent(number - 1); };
}

StartupAction finding(const std::string& value) {
  const EventFilter filter(value);
  if (!filter.problem().empty()) throw Error(filter.problem());
  return [filter](Session& session) {
    Player& player = playerOf(session);
    const auto found = filter.firstIn(player.run().events(), player.index() + 1, SIZE_MAX);
    if (!found) throw Error("no later event matches");
    player.seekEvent(*found);
  };
}

StartupAction selecting(const std::string& value) {
  const Ref ref = parseRef(value);
  if (!ref) throw Error("write G5, M2, P0 or fd7");
  return [ref](Session& session) {
    if (playerOf(session).run().lanes().find(ref) == nullptr) throw Error("the run has no such object");
    session.apply(Action::select(ref));
  };
}

StartupAction viewing(const std::string& value) {
  return [range = periodIn(value)](Session& session) { playerOf(session).moveView(range); };
}

StartupAction selectingRange(const std::string& value) {
  return [range = periodIn(value)](Session& session) { playerOf(session).range = range; };
}

StartupAction steppingBy(const std::string& value) {
  return [step = chosenEnumerator<StepBy>(value)](Session& session) {
    session.changeView().playback.step = step;
  };
}

StartupAction showingTab(const std::string& value) {
  return [tab = chosenEnumerator<Tab>(value)](Session& session) {
    const std::span<const Tab> tabs = tabsOf(session.document().run().get());
    if (std::find(tabs.begin(), tabs.end(), tab) == tabs.end()) throw Error("only a Go trace has that tab");
    session.changeView().tab = tab;
  };
}

StartupAction picking(const std::string& value) {
  const auto found =
      std::find_if(kPercentiles.begin(), kPercentiles.end(), [&](const auto& p) { return value == p.first; });
  if (found == kPercentiles.end()) throw Error("write p50, p90, p99 or max");
  return [index = static_cast<std::size_t>(found - kPercentiles.begin())](Session& session) {
    const std::vector<Series>& all = playerOf(session).run().figures()->series;
    if (all.empty()) throw Error("the run has no requests, spans or waits for a P");
    const std::optional<std::size_t> sample = session.view().plot().percentileSamples.at(index);
    if (!sample)
      throw Error(all.at(session.view().series()).title() + ": all failed, so there is no percentile");
    session.changeView().tab = Tab::Latency;
    session.apply(Action::with(Action::Type::PickSample, *sample));
  };
}

StartupAction pickingCulprit(const std::string& value) {
  return [number = numberIn<std::size_t>(value, 1, SIZE_MAX,
                                         "the place of a culprit in the verdict, from 1")](Session& session) {
    static_cast<void>(playerOf(session));
    session.changeView().tab = Tab::Latency;
    session.apply(Action::with(Action::Type::PickCulprit, number - 1));
  };
}

StartupAction profiling(const std::string& value) {
  return [kind = chosenEnumerator<ProfileKind>(value)](Session& session) {
    if (!playerOf(session).run().fromGo()) throw Error("only a Go trace has flame graphs here");
    session.apply(Action::with(Action::Type::PickProfile, kind));
    session.apply(Action::run(UiCommand::ShowFlameGraph));
  };
}

StartupAction setting(const std::string& value) {
  if (value.find('=') == std::string::npos) throw Error("write PATH=VALUE");
  return [value](Session& session) {
    if (session.document().goTrace())
      return session.predict([&](study::Change& change) { setAssignment(change, value); });
    session.edit([&](Draft& draft) { draft.assign(value); });
  };
}

StartupAction predicting(std::function<void(study::Change&)> edit) {
  return [change = std::move(edit)](Session& session) { session.predict(change); };
}

StartupAction scalingLoad(const std::string& value) {
  return predicting([factor = study::parseFactor(value)](study::Change& change) { change.load = factor; });
}

StartupAction speedingUp(const std::string& value) {
  return predicting(
      [speedup = study::Speedup::parse(value)](study::Change& change) { setSpeedup(change, speedup); });
}

StartupAction removing(const std::string& value) {
  return predicting([value](study::Change& change) { setWithout(change, value); });
}

StartupAction openingRace(const std::string& value) {
  return [value](Session& session) {
    const auto found = std::find_if(session.gallery().begin(), session.gallery().end(),
                                    [&](const GalleryEntry& entry) { return entry.guard == value; });
    if (value.empty() || found == session.gallery().end()) {
      std::string guards;
      for (const GalleryEntry& entry : session.gallery()) {
        if (!entry.guard.empty()) guards += (guards.empty() ? "; it has " : ", ") + entry.guard;
      }
      throw Error("the gallery has no race of that name" + guards);
    }
    session.apply(Action::with(Action::Type::OpenUnguarded, found - session.gallery().begin()));
  };
}

StartupAction openingBeside(const std::string& value) {
  return [value](Session& session) {
    static_cast<void>(playerOf(session));
    session.openBeside(value);
  };
}

StartupAction stopping(const std::string& value) {
  return [number = numberIn<std::size_t>(value, 1, SIZE_MAX, "the number of a stop, from 1")](
             Session& session) { session.showStop(number - 1); };
}

StartupAction pressing(const std::string& value) {
  if (!actionForKey(value, false) && !actionForKey(value, true))
    throw Error("write a key as the help spells it, such as Right, W or Ctrl+R");
  return [value](Session& session) { session.apply(actionForKey(value, session.view().showsGuide())); };
}

const std::vector<std::string>& percentileKeys() {
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> all;
    all.reserve(kPercentiles.size());
    for (const auto& percentile : kPercentiles) all.emplace_back(percentile.first);
    return all;
  }();
  return keys;
}

constexpr auto kActionOptions = std::to_array<ActionOption>({
    {{"race", "GUARD", "Opens that race of the gallery without its guard; needs no FILE"}, openingRace},
    {{"stop", "N", "Shows the N-th stop of the scenario's guide"}, stopping},
    {{"at", "TIME", "Moves the cursor to that time, such as 1.2ms"}, seekingTime},
    {{"event", "N", "Moves it to the N-th event"}, seekingEvent},
    {{"find", "WORDS", "Moves it to the next event that matches, such as \"steal P1\""}, finding},
    {{"select", "ID", "Selects G5, M2, P0 or fd7"}, selecting},
    {{"view", "FROM..TO", "Zooms the timeline"}, viewing},
    {{"range", "FROM..TO", "Selects that range of the timeline"}, selectingRange},
    {{"step", "KIND", "Steps by event, decision, check, word or selection", enumNames<StepBy>}, steppingBy},
    {{"tab", "TAB", "Shows scheduler, code, latency, what_if, summary, checks, flame_graph or goroutines",
      enumNames<Tab>},
     showingTab},
    {{"pick", "PERCENTILE", "Explains the request, span or wait at p50, p90, p99 or max", percentileKeys},
     picking},
    {{"culprit", "N", "Follows a request that the verdict's N-th culprit delayed"}, pickingCulprit},
    {{"profile", "KIND", "Shows a flame graph: latency, sync, syscall, network, sched or cpu",
      enumNames<ProfileKind>},
     profiling},
    {{"set", "PATH=VALUE", "Makes a what-if edit"}, setting},
    {{"load", "FACTOR", "For a Go trace, predicts that many times the load"}, scalingLoad},
    {{"speedup", "F=FACTOR", "The same with the function F that many times as fast"}, speedingUp},
    {{"without", "F", "The same without the function F"}, removing},
    {{"beside", "FILE", "Shows that scenario or trace beside FILE, on one clock; may be given twice"},
     openingBeside},
    {{"press", "KEY", "Does what that key does, such as Right or Shift+G"}, pressing},
});

}  // namespace

std::span<const ActionOption> actionOptions() { return kActionOptions; }

}  // namespace gmpsim::ui
