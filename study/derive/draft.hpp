// Writes a workload as a scenario, with comments that say what was measured and what was guessed.
#pragma once

#include <string>
#include <vector>

#include "study/derive/outline.hpp"
#include "study/derive/workload.hpp"

namespace gmpsim::derive {

// Of every request and reply. A trace does not record sizes.
inline constexpr std::int64_t kMessageBytes = 64;

inline Outline transferStep(const std::string& key) { return step(key, std::to_string(kMessageBytes)); }

// What a trace leaves open, and is settled by simulating drafts.
struct Tuning {
  std::vector<double> pace;  // by group: multiplies how often its cycle begins
  double cpuScale = 1;
  double allocationScale = 1;
  double switchScale = 1;   // of the cost of a switch
  double wakeScale = 1;     // of the delay in waking a thread
  bool closedLoop = false;  // clients wait for each reply
  bool tightCpus = false;   // there are only as many CPUs as Ps
  bool yieldAfterCalls = false;
  bool yieldForBriefWaits = false;
  bool spinningSweeper = false;
  std::int64_t fewerSlots = 0;
  double connecting = 0;   // the share of the duration over which clients connect
  std::int64_t batch = 1;  // how many cycles come between two sleeps
  std::int64_t clump = 0;  // how many of half of the requests arrive at once; 0 for none

  bool operator==(const Tuning&) const = default;
};

class Drafter {
 public:
  Drafter(const Observation& observation, ObservedWorkload workload, std::string origin);

  // `verdict` is a comment for the top.
  [[nodiscard]] std::string text(const Tuning& tuning, const std::string& verdict = "") const;

  [[nodiscard]] const std::vector<Group>& groups() const { return workload_.groups; }
  [[nodiscard]] const std::string& programOf(GroupId id) const { return programs_[id]; }
  // The time in which the groups' cycles were counted.
  [[nodiscard]] Duration observed() const { return observation_.elapsed; }
  // Whether the group goes on for as long as the scenario does, and not for a number of cycles.
  [[nodiscard]] bool isEndless(const Group& group) const;
  // Whether over 1% of all acts are system calls that came back without a P.
  [[nodiscard]] bool oftenLosesP() const;
  // Whether allocation starts the collector's cycles.
  [[nodiscard]] bool allocates() const { return observation_.collector.starts.contains(GcTrigger::Heap); }

 private:
  [[nodiscard]] std::uint64_t gomaxprocs() const;
  [[nodiscard]] Outline costs(const Tuning& tuning) const;
  [[nodiscard]] Outline machine(const Tuning& tuning) const;
  [[nodiscard]] Outlines collector() const;
  [[nodiscard]] Outlines channels(const Tuning& tuning) const;
  [[nodiscard]] Outlines events() const;
  [[nodiscard]] Outlines clients(const Tuning& tuning) const;
  [[nodiscard]] Outline users(GroupId id, const Tuning& tuning) const;
  [[nodiscard]] Outline clumps(GroupId id, const Tuning& tuning) const;
  [[nodiscard]] double activeSpan(const Group& group) const;
  [[nodiscard]] double startOf(const Group& group) const;
  [[nodiscard]] Outline mainProgram(bool withSweeper) const;
  [[nodiscard]] Outlines spinningSweeper() const;
  [[nodiscard]] Outlines programs(const Tuning& tuning) const;
  [[nodiscard]] Outline program(GroupId id, const Tuning& tuning) const;
  [[nodiscard]] std::string describe(const Group& group) const;
  [[nodiscard]] std::int64_t turnsOf(const Group& group) const;

  const Observation& observation_;
  ObservedWorkload workload_;
  std::string origin_;
  std::vector<std::string> programs_;
  double duration_ = 0;
  double shortening_ = 1;  // the scenario's duration as a share of the trace's
};

// The steps of one cycle, after what begins it. (cycle.cpp)
Outlines cycleSteps(const Drafter& drafter, GroupId id, const Tuning& tuning);

// A name for a program: "net/http.(*conn).serve" gives "http_conn_serve".
std::string programName(std::string_view function);

}  // namespace gmpsim::derive
