// What the fake kernel's sockets held during a run, and the packets that changed it.
//
// A trace does not have this: it would add several events to each request, for the sake of one picture. So a
// run keeps it on the side, and only if it is asked to. Keeping it changes no event.
#pragma once

#include <string>
#include <vector>

#include "workload/peer_model.hpp"

namespace gmpsim {
struct Scenario;
}

namespace gmpsim::sim {

struct Packet {
  enum class Kind : std::uint8_t { None, Data, Syn, Fin, Reset };

  Kind kind = Kind::None;
  bool inbound = false;  // from the peer to the process
  rt::PeerId peer = 0;
  std::int64_t bytes = 0;  // 0 for a reply whose size its client does not know beforehand
};

struct SocketState {
  SocketRole role = SocketRole::Listener;
  bool open = false;
  bool endOfStream = false;  // a FIN or a reset has come
  bool reset = false;
  bool peerClosed = false;
  rt::PeerId peer = 0;        // of a listener, the next to be accepted
  std::uint32_t address = 0;  // the number of the listener that it is, or of the backend that it has dialled
  std::uint32_t accepting = 0;  // connections in a listener's accept queue
  // The bytes in the four buffers of a connection.
  std::int64_t received = 0, sending = 0, peerReceived = 0, peerSending = 0;
};

struct SocketChange {
  std::uint64_t eventsBefore = 0;
  Time time = 0;
  Fd fd = kNoFd;  // none if the connection is yet to be accepted, or its number has gone to another
  std::uint32_t openSockets = 0;
  SocketState state;  // afterwards
  Packet packet;      // that made the change, or that it sent
};

// The fake kernel delivers at once. Only a client with a `delay` has packets that take time.
struct Flight {
  Packet packet;
  Time sent = 0;
  Time arrives = 0;
};

class SocketRecord {
 public:
  static constexpr std::size_t kMostChanges = 500'000;  // some 50 MB

  struct Clients {
    std::string name;
    std::uint32_t first = 0, count = 0, listener = 0;
  };

  explicit SocketRecord(const Scenario& scenario, std::size_t mostChanges = kMostChanges);

  // For the run. Once it is full, it takes no more.
  void add(SocketChange change);
  void add(const Flight& flight);
  void noteDial(rt::PeerId peer, std::uint32_t backend);
  void finish();

  // In order. A `count` below is of the first so many of them.
  [[nodiscard]] const std::vector<SocketChange>& changes() const { return changes_; }
  // From when nothing is known, or kForever.
  [[nodiscard]] Time fullAt() const { return fullAt_; }
  // Null for a number that no socket has had yet.
  [[nodiscard]] const SocketState* stateOf(Fd fd, std::size_t count) const;
  // The client's connection or, while the process has none with it, its listener; or kNoFd.
  [[nodiscard]] Fd socketFor(rt::PeerId client, std::size_t count) const;
  // Among the `most` that were sent last.
  [[nodiscard]] std::vector<Flight> flightsAt(Time time, std::size_t most) const;
  // Null for a backend.
  [[nodiscard]] const Clients* clientsOf(rt::PeerId peer) const;
  [[nodiscard]] const std::string& backendName(std::uint32_t backend) const { return backends_[backend]; }

  const std::int64_t receiveBuffer;
  const std::int64_t sendBuffer;
  const std::uint32_t backlog;

 private:
  // For each fd, client or listener, the indices of its changes.
  using Index = std::vector<std::vector<std::uint32_t>>;

  [[nodiscard]] const SocketChange* latest(const Index& index, std::size_t key, std::size_t count) const;

  std::size_t mostChanges_;
  Time fullAt_ = kForever;
  std::vector<Clients> clients_;
  std::vector<std::string> backends_;
  std::vector<SocketChange> changes_;
  std::vector<Flight> flights_;  // by `sent`, once it is finished
  std::vector<std::uint32_t> backendOfPeer_;
  Index byFd_, openingsByClient_, openingsByListener_;
};

}  // namespace gmpsim::sim
