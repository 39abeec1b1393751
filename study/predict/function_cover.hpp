// Which of a model's steps, and how much of the work between them, belong to one function.
//
// A step has a stack, so that is plain. Work has none. It belongs to the function if the steps on both sides
// of it do, and otherwise as far as preemptions and CPU samples found the goroutine there. Most short pieces
// of work have neither, and take their share from the pieces of about their length between the same two
// lines.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "study/derive/code.hpp"
#include "study/derive/model.hpp"

namespace gmpsim::study {

// All that the trace names.
std::set<std::string_view> functionsOf(const derive::Model& model, derive::Code& code);

class FunctionCover {
 public:
  // Throws Error, with the nearest name, if the trace does not hold the function.
  FunctionCover(const derive::Model& model, const std::string& function);

  struct Shares {
    double work = 0;    // before the step
    bool step = false;  // itself
  };
  // One for each step of the episode.
  std::vector<Shares> sharesOf(derive::Index episode);

 private:
  // The work from one step to the next, apart from sightings.
  struct Piece {
    std::size_t first = 0, last = 0;
    NameId from = 0, to = 0;
    int size = 0;  // the logarithm of its length
    int sightings = 0, inside = 0;
  };
  struct Tally {
    std::int64_t sightings = 0, inside = 0;
  };

  bool holds(NameId stack);
  bool isOutermostOwn(NameId stack);
  std::vector<Piece> piecesOf(const derive::Episode& episode);
  double shareOf(const Piece& piece, bool ofHandler);

  const derive::Model& model_;
  const std::string function_;
  derive::Code code_;
  std::map<NameId, bool> holds_;
  std::vector<bool> whole_;  // by episode: all of it is the function's
  std::map<std::tuple<NameId, NameId, int>, Tally> tallies_;
};

}  // namespace gmpsim::study
