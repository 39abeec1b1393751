// The events that lead from nothing to a given state, all at one instant: the reverse of the fold. They are
// marked as inferred, since nothing happened then. Counts, such as a P's ticks, and how long each thing had
// been as it is, are lost.
#pragma once

#include <vector>

#include "analysis/state/state.hpp"
#include "analysis/state/terms.hpp"

namespace gmpsim {

class Restatement {
 public:
  Restatement(Time at, std::vector<Event>& out) : at_(at), out_(out) {}

  void addState(const State& state);

  template <class Fields>
  void add(MId m, PId p, GId g, const Fields& fields) {
    out_.push_back(makeInferredEvent(at_, m, p, g, fields));
  }

 private:
  template <class Fields>
  void add(const Fields& fields) {
    add(kNoM, kNoP, kNoG, fields);
  }

  void addThread(const MInfo& m);
  void addGoroutine(const GInfo& g, const State& state);
  void addQueues(const State& state);
  void addPoller(const State& state);
  void addPollSet(const State& state);
  void addOperations(const State& state);
  void addWaitedFor(const State& state);
  void addCollector(const State& state);

  Time at_;
  std::vector<Event>& out_;
};

}  // namespace gmpsim
