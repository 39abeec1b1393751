#include "ui/model/producers.hpp"

#include "analysis/open.hpp"
#include "core/base/cpus.hpp"
#include "core/base/text.hpp"
#include "report/explore_text.hpp"
#include "report/message.hpp"
#include "sim/simulate.hpp"
#include "sim/socket_record.hpp"
#include "study/explore/explore.hpp"

namespace gmpsim::ui {

Producer fromFile(std::string path, TimeRange range) {
  return [file = std::move(path), range](TraceSink& sink, Progress& progress) {
    readTrace(file, sink, &progress, range);
  };
}

Producer fromSimulator(std::shared_ptr<const Scenario> scenario) {
  return [what = std::move(scenario)](Intake& intake, Progress& progress) {
    const auto sockets = std::make_shared<sim::SocketRecord>(*what);
    sim::simulate(*what, intake, &progress, sockets.get());
    intake.sockets = sockets;
  };
}

SearchOutcome searchInterleavings(const std::shared_ptr<const Scenario>& scenario, Progress& progress) {
  // With the runtime as Go has it, nothing is expected, and a short search is enough to show that.
  constexpr std::uint64_t kShortSearch = 5'000;
  study::Search search;
  if (scenario->policy == presetOf(scenario->profile)) search.runs = kShortSearch;
  search.threads = usableCpus();
  const auto found = std::make_shared<const study::Exploration>(study::explore(*scenario, search, &progress));
  const std::string schedules = formatCount(static_cast<std::int64_t>(found->coverage.schedules));
  if (!found->race) {
    const auto clean = [schedules] {
      return say("search.clean",
                 "{} schedules kept every invariant. That is evidence, not proof. An ordinary run is shown.",
                 schedules);
    };
    return {fromSimulator(scenario), {{true, clean}}};
  }
  const auto text = [schedules, found] {
    std::string story =
        say("search.found",
            "Schedule {} of the search breaks an invariant. This is it, with needless switches taken out:",
            schedules);
    for (const std::string& line : storyLines(*found->race)) story += "\n· " + printable(line);
    return story;
  };
  return {[found](TraceSink& sink, Progress& /*progress*/) { found->race->trace.sendTo(sink); },
          {{false, text}}};
}

}  // namespace gmpsim::ui
