#include "report/explore_text.hpp"

#include "core/base/text.hpp"
#include "report/finding_text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "report/phrases.hpp"
#include "report/terms.hpp"

namespace gmpsim {
namespace {

std::string raceText(const study::Race& race, const study::Coverage& coverage, const std::string& output) {
  std::string text = say("explore.found", "found a race in schedule {}; it needs {}",
                         counted::number(coverage.schedules), counted::switches(race.switches)) +
                     "\n\n";
  for (const std::string& line : storyLines(race)) text += "  " + line + '\n';
  text += '\n' + findingLine(race.finding);
  if (output.empty())
    return text + say("explore.keep_it", "give -o TRACE to keep it, for gmpsim-ui and gmpsim replay") + '\n';
  return text + say("explore.see_it", "see it with: gmpsim-ui {}", printable(output)) + '\n';
}

std::string searchedText(const study::Coverage& coverage, const study::Search& search) {
  if (!search.preemptions)
    return say("explore.random", "they were drawn by random priorities, each with one to four preemptions");
  const std::string bound = counted::preemptions(*search.preemptions);
  if (search.shard.count > 1) {
    if (coverage.complete)
      return say("explore.all_of_shard", "they are all of this shard's with at most {}", bound);
    return say("explore.some_of_shard", "they are only some of this shard's with at most {}", bound);
  }
  if (coverage.complete) return say("explore.all", "they are all of those with at most {}", bound);
  return say("explore.some", "they are only some of those with at most {}", bound);
}

std::string noRaceText(const study::Coverage& coverage, const study::Search& search) {
  std::string text =
      say("explore.clean", "no invariant was broken in {}, with {}", counted::schedules(coverage.schedules),
          counted::choicePoints(coverage.choicePoints)) +
      '\n';
  text += searchedText(coverage, search) + '\n';
  for (const Outcome outcome : {Outcome::Deadlock, Outcome::Panic, Outcome::Stalled}) {
    const std::int64_t count = coverage.outcomes[outcome];
    if (count == 0) continue;
    text += say("explore.ended_as", "the program itself ended as \"{}\" in {} of them", termFor(outcome),
                formatCount(count)) +
            '\n';
  }
  if (coverage.cutOff > 0)
    text +=
        say("explore.cut_off", "{} of them were too long to run to their end", formatCount(coverage.cutOff)) +
        '\n';
  return text +
         say("explore.no_proof",
             "this is no proof: other schedules exist, and missing memory fences are outside the search") +
         '\n';
}

}  // namespace

std::vector<std::string> storyLines(const study::Race& race) {
  std::vector<std::string> lines;
  lines.reserve(race.story.size());
  for (const study::StoryLine& line : race.story) {
    lines.push_back(line.heldUp == kNoM ? sentence(race.trace.events.at(line.event), race.trace.header)
                                        : say("explore.held_up", "-- M{} is held up here --", line.heldUp));
  }
  return lines;
}

std::string explorationText(const study::Exploration& result, const study::Search& search,
                            const std::string& output) {
  return result.race ? raceText(*result.race, result.coverage, output) : noRaceText(result.coverage, search);
}

}  // namespace gmpsim
