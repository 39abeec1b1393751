// The other ends of a program's connections, as a world sees them: its clients and backends. They run outside
// the runtime, as one non-blocking state machine that each world drives over its own sockets.
#pragma once

#include "core/poll/socket_api.hpp"
#include "core/trace/event.hpp"

namespace gmpsim::rt {

// A client connection's number, or, above those, a backend's end of a dialled connection. An accept gives the
// former as IoResult::peer.
using PeerId = std::uint32_t;

// For the one thread that drives all peers on the program's own machine. It does this much of each kind of
// work before the others have a turn, so that none makes the rest late, and asks the kernel for a short
// slice.
inline constexpr int kPeerBurst = 16;
inline constexpr Duration kPeerSlice = 100 * kMicrosecond;

// What an Address points to in a world that has peers.
struct PeerAddress {
  static const PeerAddress& in(Address address) { return *static_cast<const PeerAddress*>(address.native); }

  std::uint32_t index = 0;  // the listener to open, or the backend to dial
  std::uint64_t seed = 0;   // of a dial: the random stream of the backend's end
};

// A workload's bytes have no content, so a server tells its client beside the socket where its replies end.
// See run/replies.hpp.
struct ServerReport {
  enum class Kind : std::uint8_t { Accepted, Writes, EndsReply, ReadsAgain };

  Kind kind = Kind::Accepted;
  // One goroutine does all the reading and writing, so it reads no further than it answers.
  bool alone = false;
  std::uint32_t connection = 0;
  std::uint32_t visit = 0;  // how often that client had been accepted before
  std::int64_t read = 0;    // in all, on this visit
  std::int64_t written = 0;
  bool readFailed = false;  // at any time on this visit
  // With streams: the size of this write, and how much had been read when its request was, or 0.
  std::int64_t size = 0;
  std::int64_t request = 0;
};

// How a world passes the server's reports on to the clients.
class ServerObserver {
 public:
  virtual ~ServerObserver() = default;
  // `quiet`: no write follows that would wake the client.
  virtual void observe(M& m, const ServerReport& report, bool quiet) = 0;
};

// Something that takes time between a client and the server, because the client has a `delay`.
struct Crossing {
  enum class Kind : std::uint8_t { Connect, Request, Reply };

  Kind kind = Kind::Connect;
  PeerId peer = 0;
  std::int64_t bytes = 0;  // 0 if they are not known
  Time from = 0;
  Time until = 0;
};

// What the peers need from their world. No call blocks, or calls them back.
class PeerNetwork {
 public:
  virtual ~PeerNetwork() = default;

  // The time is that of the call into the peers, which the world may replace with a later one.
  virtual void report(const Event& event) = 0;
  // Only for a world that wants to show it.
  virtual void noteCrossing(const Crossing& /*crossing*/) {}
  // The world calls connected() once the listener exists and its backlog has room.
  virtual void connect(PeerId peer, std::uint32_t listener) = 0;
  // After Again, the world calls ready() when it is worth another try. It may call it at other times.
  virtual IoResult send(PeerId peer, std::int64_t bytes) = 0;
  virtual IoResult receive(PeerId peer, std::int64_t bytes) = 0;
  virtual void shutdown(PeerId peer) = 0;
  virtual void close(PeerId peer, bool reset) = 0;
};

// Its calls throw Error if the program has answered a client in a way that cannot be matched.
class PeerModel {
 public:
  virtual ~PeerModel() = default;

  // A simulated world asks these two at every switch of threads, so they are stored and not virtual.
  // When runDue() is next needed, or kForever.
  [[nodiscard]] Time nextDue() const { return nextDue_; }
  // There are clients, and all have finished.
  [[nodiscard]] bool finished() const { return finished_; }
  // How far the run is, from 0 to 1, or negative if that cannot be told.
  [[nodiscard]] virtual double progress(Time now) const = 0;

  // Carries out the earliest alarm, which is due.
  virtual void runDue(Time now) = 0;
  virtual void connected(PeerId peer, Time now, IoError error) = 0;
  virtual void ready(PeerId peer, Time now) = 0;
  // It may set an alarm, but does not use the network.
  virtual void take(const ServerReport& report, Time now) = 0;
  // The backend has accepted a connection. The world then calls ready() for it.
  virtual PeerId addBackendEnd(std::uint32_t backend, std::uint64_t seed) = 0;
  // For a world whose clients can fall behind: starts, without sending them, the requests that were due
  // before the run's end. Nothing may be called afterwards.
  virtual void startOverdue(Time end, Time now) = 0;

 protected:
  // At the end of the constructor, and of each call that may have changed them.
  void publish(Time nextDue, bool finished) {
    nextDue_ = nextDue;
    finished_ = finished;
  }

 private:
  Time nextDue_ = kForever;
  bool finished_ = false;
};

}  // namespace gmpsim::rt
