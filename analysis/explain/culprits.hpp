// Adds up the charges of many paths by who caused them: the verdict with which `explain` opens.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/explain/charges.hpp"

namespace gmpsim {

// A place in the program's source. In a scenario, `function` is the name of a program and the rest is empty.
struct SourcePlace {
  std::string function;
  std::string file;
  std::uint32_t line = 0;
  std::string inside;  // the function that this line is in, if the stack lacks the frame of `function` itself
  NameId stack = 0;    // in which it is a frame
  bool ownCode = false;  // and not Go's library or the like
};

struct Culprit {
  CulpritKind kind = CulpritKind::OwnWork;
  Resource resource = Resource::None;
  std::string object;            // a scenario's name for the resource, or Go's for the stop of the world
  double share = 0;              // of all the paths' time
  Parts parts;                   // for one path, on average
  Cause doing = Cause::Running;  // what the holder mostly did
  SourcePlace holder;
  SourcePlace waiter;  // for its lock or pool, if it holds one
  // The kind, resource and doing above are those of its largest way. These are the rest, which `share` and
  // `parts` include.
  std::vector<Culprit> otherWays;

  [[nodiscard]] Cause cause() const { return parts.largest(); }
};

// Largest first, without those of under half a percent.
std::vector<Culprit> culpritsOf(const History& history, std::span<const Subject> subjects);
// The same for one piece of a path.
std::vector<Culprit> culpritsOf(const History& history, const Segment& segment);

// For a program with no requests: stretches of the lives of the goroutines that wait most often for others.
// Going backwards from each wait to whoever ended it, every path comes to the stage that waits for nobody,
// and stays there.
std::vector<Subject> pathsToBottleneck(const History& history);

}  // namespace gmpsim
