// The recorded side of a replay: a trace that is read on demand, and that the replay's events are held
// against.
#pragma once

#include <deque>
#include <exception>

#include "sim/fiber.hpp"
#include "sim/replay.hpp"

namespace gmpsim::sim {

// Sources push their events, so this one runs on a fiber that is resumed whenever more are needed.
class TracePuller final : TraceSink {
 public:
  // Reads the header.
  explicit TracePuller(const TraceSource& source);
  ~TracePuller() override;

  [[nodiscard]] const TraceHeader& header() const { return header_; }
  // Null past the end, or past the place at which reading failed.
  const Event* peek(std::size_t ahead = 0) {
    while (ahead >= events_.size() && !exhausted_) resumeSource();
    return ahead < events_.size() ? &events_[ahead] : nullptr;
  }
  void pop() { events_.pop_front(); }
  void rethrowFailure() const;

 private:
  struct Abandoned {};

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;
  void runSource();
  void resumeSource();
  void suspendSource();

  const TraceSource& source_;
  const TraceHeader* flowing_ = nullptr;
  TraceHeader header_;
  std::deque<Event> events_;
  std::exception_ptr failure_;
  bool exhausted_ = false;
  bool abandoned_ = false;
  Fiber reader_;
  Fiber* caller_ = nullptr;
};

// The sink of the replay. It passes on the events that the trace has too.
class Matcher final : public TraceSink {
 public:
  // Thrown by write() once there is nothing more to compare.
  struct Over {};

  Matcher(TracePuller& recorded, TraceSink& agreed) : recorded_(recorded), agreed_(agreed) {}

  void begin(const TraceHeader& header) override { replayed_ = &header; }
  void write(std::span<const Event> events) override;

  [[nodiscard]] bool over() const { return over_; }
  // The replay cannot produce the trace's next event.
  void diverge(Divergence::Kind kind, const Event& replayed = {});
  // Takes the trace's next event on trust if it ends the run in a way that no replay can. Also notices the
  // end of a partial trace.
  void checkForEnd();
  [[nodiscard]] const std::optional<Divergence>& divergence() const { return divergence_; }

 private:
  void accept(const Event& event);
  void compareNames();

  TracePuller& recorded_;
  TraceSink& agreed_;
  const TraceHeader* replayed_ = nullptr;
  std::uint64_t matched_ = 0;
  NameId namesCompared_ = 0;
  bool over_ = false;
  std::optional<Divergence> divergence_;
};

}  // namespace gmpsim::sim
