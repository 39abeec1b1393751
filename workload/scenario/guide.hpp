// A scenario's guide, as it is written. It has no effect on a run. The loader checks its form; which moment
// each stop means is known only once there is a run, and the window works that out. docs/guides.md describes
// every key.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/enum.hpp"
#include "core/base/time.hpp"
#include "core/json/field.hpp"

namespace gmpsim {

GMPSIM_ENUM(Scene, Code, Machine, Procs, Kernel, PollDesc, FindRunnable, Timeline, Latency, Causes, Figures)

// Another run that a guide shows.
struct Variant {
  std::string name;
  std::string title;
  std::string open;              // a bundled scenario, in place of this one
  std::vector<std::string> set;  // PATH=VALUE
  std::string expect;            // as JSON; empty if it has none
  InputError::Place place;

  [[nodiscard]] bool isScenarioItself() const { return open.empty() && set.empty(); }
  // `set`, and its own `expect` in place of the scenario's, which need not hold once that is changed.
  [[nodiscard]] std::vector<std::string> overrides() const;
};

struct GuideQuestion {
  std::vector<std::string> choices;
  std::size_t answer = 0;  // an index into `choices`
  std::string because;
};

struct GuideFigure {
  std::string label;
  std::string path;  // in the summary
};

struct GuideStop {
  // The moment. Each entry of `at` is looked for after the one before, and the first after the previous stop.
  std::vector<std::string> at;
  std::int64_t nth = 1;  // this and `of` are about the last entry
  std::string of;
  Duration after = 0;
  std::string check;                // of the pass of findRunnable that the event ends
  std::optional<std::size_t> in;    // an index into the variants; none for the scenario itself
  std::vector<std::size_t> beside;  // the same

  // What is shown.
  std::vector<Scene> show;
  std::vector<std::string> point;
  std::string follow;
  Duration span = 0;  // of the timeline; 0 for the whole run
  std::vector<std::string> rows;
  std::vector<GuideFigure> figures;

  // What is said.
  std::string say;
  std::optional<GuideQuestion> ask;
  std::string erratum;
  std::string label;  // of the button that leads here, if this is the stop to try

  InputError::Place place;
};

struct Guide {
  std::vector<Variant> variants;
  std::vector<GuideStop> stops;  // never empty. The one to try, if there is one, is last
  std::string json;              // of both lists, to tell whether two guides are the same

  [[nodiscard]] bool hasTrial() const { return !stops.back().label.empty(); }
  // Without the one to try.
  [[nodiscard]] std::size_t length() const { return stops.size() - (hasTrial() ? 1 : 0); }
};

// Nothing if the scenario has none.
std::optional<Guide> readGuide(const Field& root);

}  // namespace gmpsim
