// What a goroutine passes on to the goroutines that it starts and the jobs that it submits, as a Go program
// does with a context.Context and the variables that a closure captures.
#pragma once

#include <atomic>

#include "core/poll/socket.hpp"
#include "workload/run/drawn_row.hpp"
#include "workload/run/pooled.hpp"
#include "workload/run/replies.hpp"
#include "workload/run/streams.hpp"

namespace gmpsim::rt {

// A socket, and if it is a client's, what the client is told of it.
struct Connection {
  [[no_unique_address]] Socket socket;
  std::uint32_t client = 0;
  // They are not the program's own variables, so they are not Shared: using them is no step of a schedule.
  std::atomic<std::int64_t> read{0};
  std::atomic<std::int64_t> written{0};
  std::uint32_t visit = 0;
  std::atomic<bool> readFailed{false};
  std::atomic<bool> spoiled{false};  // by an error or a close, so no pool may keep it
  Framing framing = Framing::Known;  // so nothing is reported of a dialled one
  bool streams = false;
};

// A `task` step. It is over when its block, and every goroutine, job and task begun inside it, has let go of
// it.
struct OpenTask {
  OpenTask* parent = nullptr;
  Time start = 0;
  std::uint32_t id = 0;
  NameId label = 0;
  Shared<std::int32_t> holders{1};
  std::atomic<bool> failed{false};
};

// `complete` is false if an error has cut the holder's part short.
void leaveTask(G& g, OpenTask* task, bool complete);

struct Context {
  static constexpr std::uint32_t kNoClient = 0xffffffff;

  RefCounted<Connection>* connection = nullptr;  // the current one
  OpenTask* task = nullptr;                      // the innermost
  DrawnRow* row = nullptr;                       // likewise
  // The end of the earliest timeout. Each wait takes it as its own limit, so there is nobody to cancel, and
  // no cancellation to be missed.
  Time deadline = kForever;
  RequestTag request{};              // that the work is for, on a connection with streams
  std::uint32_t client = kNoClient;  // the client connection that the work is for

  // A copy for an heir, who must release it.
  [[nodiscard]] Context share(M& m) const;
  void release(G& g, bool complete) const;
};

}  // namespace gmpsim::rt
