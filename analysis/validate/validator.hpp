// Checks the runtime's invariants on a trace as it flows past, from its events alone.
//
// The problem. A scheduler's bugs seldom show in its results: a goroutine that is queued twice, or a wake-up
// that is lost, costs a little latency until sysmon or a timer hides it. Assertions inside the runtime would
// share its mistakes, and could not check a trace from Go or from an earlier release.
//
// The protocol. Each event is written just after the atomic step that it reports, so a trace is a true order
// of steps. The validator holds each event against the fold of all events before it (analysis/state), and
// only then applies it. An operation of several steps, such as a steal or a park, leaves a note of what its
// thread still owes, and the note must be clear when the thread goes on to something else.
//
// Two things cannot be checked at every event. A counter that the runtime reads without a lock (nmspinning,
// npidle, netpollWaiters) may be stale by as many changes as were made since the reader's previous event, so
// that much slack is allowed. And "no wake-up is lost" is false for a moment in every hand-off, so it is
// checked only where the explorer reports that all threads are at rest.
#pragma once

#include <memory>
#include <vector>

#include "analysis/validate/finding.hpp"

namespace gmpsim {

class Checker;

// begin() starts afresh and keeps the memory, so one validator serves any number of traces cheaply. Checking
// stops at the first wrong event, since nothing after it can be trusted. A guard that the policy switches
// off excuses nothing: what Go 1.17 rightly does without its guards is told from the scenario's profile.
class Validator final : public TraceSink {
 public:
  Validator();
  ~Validator() override;

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;

  // One for each rule that the first wrong event breaks, in order. Good as soon as write() has returned.
  [[nodiscard]] const std::vector<Finding>& findings() const;
  [[nodiscard]] bool valid() const { return findings().empty(); }

 private:
  std::unique_ptr<Checker> checker_;
};

std::vector<Finding> validate(const Trace& trace);

}  // namespace gmpsim
