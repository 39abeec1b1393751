// Finds the requests that a Go program served, in a trace that has no annotation.
//
// Go records a stack with every system call, wait, wake-up and `go` statement. That shows which goroutines
// belong to a server, when each got the first bytes of a request, and when it wrote the last of the reply.
// The finder stands between a reader of traces and whatever takes the events, and adds what it finds as
// events of its own, all marked as inferred. So the summary, `explain`, the export and the window see the
// same requests.
//
// A request is known to be over only when its goroutine turns to something else, so its event comes a little
// late, and says how late. A request that began before the trace did is left out, since its latency cannot be
// known.
#pragma once

#include <memory>

#include "core/trace/trace.hpp"

namespace gmpsim {

// Any trace that is not Go's passes through unchanged.
class RequestFinder final : public TraceSink {
 public:
  explicit RequestFinder(TraceSink& next);
  ~RequestFinder() override;

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

 private:
  class Search;

  TraceSink& next_;
  std::unique_ptr<Search> search_;
};

}  // namespace gmpsim
