// Takes in a trace as it is read or simulated, and has several sinks work on it at once.
//
// The producer fills one batch while the sinks, each as a piece of work on the executor, go through the one
// before. They meet only when a batch is handed over. The producer's header grows as it likes, so the sinks
// are given a copy, which is brought up to date at those moments. With no threads, the sinks run there too.
#pragma once

#include <memory>
#include <vector>

#include "core/trace/trace.hpp"
#include "ui/model/jobs.hpp"

namespace gmpsim::sim {
class SocketRecord;
}

namespace gmpsim::ui {

class Intake final : public TraceSink {
 public:
  // `header` becomes the copy. Past `limit` events it asks the producer to stop, and adds a note.
  Intake(TraceHeader& header, std::vector<TraceSink*> sinks, JobControl& control, std::size_t limit)
      : header_(header), sinks_(std::move(sinks)), control_(control), limit_(limit) {}

  void begin(const TraceHeader& flowing) override;
  void write(std::span<const Event> events) override;
  void end() override;

  // What a producer that simulates leaves beside the trace.
  std::shared_ptr<const sim::SocketRecord> sockets;

 private:
  void handOver();
  void awaitSinks();

  TraceHeader& header_;
  std::vector<TraceSink*> sinks_;
  JobControl& control_;
  std::size_t limit_;
  const TraceHeader* flowing_ = nullptr;
  std::size_t taken_ = 0;
  Time lastTime_ = 0;
  bool overflowed_ = false;
  std::vector<Event> filling_, handedOver_;
  std::vector<std::unique_ptr<Execution>> working_;  // last, so that the work stops before its batch goes
};

}  // namespace gmpsim::ui
