// What a trace consists of, and the interface through which it flows from a run or a file to its users.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/config/policy.hpp"
#include "core/trace/event.hpp"
#include "core/trace/names.hpp"

namespace gmpsim {

// Library is a C++ program on the real runtime; Go is an imported execution trace.
GMPSIM_ENUM(Source, Simulated, Real, Explored, Library, Go)

// A part of a run, with both its ends.
struct TimeRange {
  Time from = 0;
  Time until = kForever;

  [[nodiscard]] bool isWhole() const { return from == 0 && until == kForever; }
  bool operator==(const TimeRange&) const = default;
};

struct TraceHeader {
  Source source = Source::Simulated;
  std::string scenario;  // Scenario::json; empty for Library and Go
  std::uint64_t seed = 0;
  Policy policy;
  std::vector<std::string> clientGroups;  // by the `group` of events
  std::vector<std::string> notes;         // for people: the Go version, where a file was cut short
  // It may grow while the trace flows. A text added after begin() is added just before the first event
  // that uses it, so that a reader which numbers texts as it meets them arrives at the same numbers.
  Names names;
  std::uint32_t cpus = 0;  // of the machine, simulated or real; 0 if they are not known
  // What a cut holds of its run, in the run's own times. The run may have ended before `until`.
  TimeRange range;

  // Whether the event only tells the state in which a cut begins, and is nothing that happened then.
  [[nodiscard]] bool restates(const Event& event) const {
    return range.from != 0 && event.t == range.from && event.inferred();
  }
};

class TraceSink {
 public:
  virtual ~TraceSink() = default;
  // The header stays at that address until end() has returned.
  virtual void begin(const TraceHeader& /*header*/) {}
  // Events come in order, and their times never fall.
  virtual void write(std::span<const Event> events) = 0;
  // Not called if the producer fails.
  virtual void end() {}
};

// Sends a whole trace to the sink that it is given.
using TraceSource = std::function<void(TraceSink&)>;

// Passes a trace on to several sinks.
class TeeSink final : public TraceSink {
 public:
  explicit TeeSink(std::vector<TraceSink*> sinks = {}) : sinks_(std::move(sinks)) {}
  void add(TraceSink& sink) { sinks_.push_back(&sink); }

  void begin(const TraceHeader& header) override {
    for (TraceSink* sink : sinks_) sink->begin(header);
  }
  void write(std::span<const Event> events) override {
    for (TraceSink* sink : sinks_) sink->write(events);
  }
  void end() override {
    for (TraceSink* sink : sinks_) sink->end();
  }

 private:
  std::vector<TraceSink*> sinks_;
};

// A whole trace in memory.
class Trace final : public TraceSink {
 public:
  TraceHeader header;
  std::vector<Event> events;

  void begin(const TraceHeader& flowing) override {
    flowing_ = &flowing;
    header = flowing;
    events.clear();
  }
  void write(std::span<const Event> more) override {
    events.insert(events.end(), more.begin(), more.end());
    header.names.catchUpWith(flowing_->names);
  }
  void end() override { header.notes = std::exchange(flowing_, nullptr)->notes; }

  void sendTo(TraceSink& sink) const {
    sink.begin(header);
    sink.write(events);
    sink.end();
  }

 private:
  const TraceHeader* flowing_ = nullptr;
};

}  // namespace gmpsim
