// Finds the moment of each stop of a guide in the runs, and the values that its texts speak of.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "ui/model/run.hpp"
#include "workload/scenario/guide.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::ui {

struct LessonRun {
  std::string title;  // in English; empty for a scenario that no variant names
  std::shared_ptr<const Scenario> scenario;
  std::shared_ptr<Run> run;
  std::optional<Population> slowest;  // if a stop shows its causes
};

// The runs of a guide, in the order of their columns.
struct LessonRuns {
  std::vector<LessonRun> all;
  std::size_t own = 0;           // the scenario itself
  std::size_t firstVariant = 0;  // the variants follow in their order

  [[nodiscard]] std::size_t indexOf(std::optional<std::size_t> variant) const {
    return variant ? firstVariant + *variant : own;
  }
  // Those that the stop shows, in order.
  [[nodiscard]] std::vector<std::size_t> shownAt(const GuideStop& stop) const;
};

struct FoundStop {
  const GuideStop* written = nullptr;
  std::size_t run = 0;  // in which its event lies
  std::vector<std::size_t> shown;
  std::size_t event = 0;
  Time time = 0;
  std::optional<std::size_t> check;  // a row of the pass that ends at the event `pass`
  std::size_t pass = 0;
  Ref followed;
  std::map<std::string, std::string> values;  // by the name between braces

  // With each {name} replaced by its value.
  [[nodiscard]] std::string filled(std::string_view text) const;
};

// The names between braces in a text, in order.
std::vector<std::string> placeholdersIn(std::string_view text);

// Throws InputError, with the place of the stop, if one does not happen or speaks of what is not there.
std::vector<FoundStop> findStops(const Guide& guide, const LessonRuns& runs);

}  // namespace gmpsim::ui
