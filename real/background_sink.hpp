// Passes a trace on from a thread of its own, so that compressing, writing or analysing it does not hold up
// the run. The run waits only when the sink is so far behind that memory would suffer.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "core/trace/trace.hpp"

namespace gmpsim::real {

class BackgroundSink final : public TraceSink {
 public:
  explicit BackgroundSink(TraceSink& sink) : sink_(sink) {}
  ~BackgroundSink() override { drain(); }

  void begin(const TraceHeader& header) override;
  // These two throw what the sink has thrown.
  void write(std::span<const Event> events) override;
  void end() override;
  // From any thread.
  [[nodiscard]] bool failed();

 private:
  struct Batch {
    std::vector<std::string> names;  // that are new with it
    std::vector<Event> events;
  };

  void passOn();
  void drain();

  TraceSink& sink_;
  const TraceHeader* source_ = nullptr;
  NameId namesSent_ = 0;
  TraceHeader header_;  // the thread's copy, as the source's names grow meanwhile

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Batch> waiting_;
  std::size_t waitingEvents_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace gmpsim::real
