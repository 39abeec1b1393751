// The other ends of a scenario's connections: its clients and backends. They run outside the runtime, as
// one non-blocking state machine that each world drives over its own sockets.
#pragma once

#include <deque>
#include <vector>

#include "core/base/quad_heap.hpp"
#include "workload/peer_model.hpp"
#include "workload/run/replies.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::rt {

// Over all client groups.
inline std::uint32_t connectionCount(const Scenario& scenario) {
  return scenario.clients.empty()
             ? 0
             : scenario.clients.back().firstConnection + scenario.clients.back().connections;
}
const ClientGroup& groupOf(const Scenario& scenario, std::uint32_t connection);
// Names the random streams of a client connection and of the goroutine that serves it.
std::uint64_t connectionActor(const ClientGroup& group, std::uint32_t connection);
// A client that connects again is served by a goroutine that draws other numbers. No child's ordinal is that
// large, so the two kinds of name cannot meet.
inline std::uint64_t visitActor(std::uint64_t firstVisit, std::uint32_t visit) {
  return visit == 0 ? firstVisit : Random::derive(firstVisit, ~std::uint64_t{visit});
}

class Peers {
 public:
  // Throws the scenario's refusal, if it has one. Later calls throw Error if a reply cannot be matched.
  Peers(const Scenario& scenario, PeerNetwork& network);

  // When runDue() is next needed, or kForever.
  [[nodiscard]] Time nextDue() const { return alarms_.empty() ? kForever : alarms_.top().when(); }
  // Carries out the earliest alarm, which is due.
  void runDue(Time now);
  void connected(PeerId id, Time now, IoError error = IoError::None);
  void ready(PeerId id, Time now);
  // It may set an alarm, but does not use the network.
  void take(const ServerReport& report, Time now);
  // For a world whose clients can fall behind: starts, without sending them, the requests that were due
  // before the run's end. Nothing may be called afterwards.
  void startOverdue(Time end, Time now);
  // The backend has accepted a connection. The world then calls ready() for it.
  PeerId addBackendEnd(std::uint32_t backend, std::uint64_t seed);

  // There are clients, and all have finished.
  [[nodiscard]] bool finished() const { return clients_ > 0 && clientsLeft_ == 0; }
  // How far the run is, from 0 to 1, or negative if that cannot be told.
  [[nodiscard]] double progress(Time now) const;

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  // Start, Dial: a client decides to connect; that reaches the server. Arrival: an open-loop group's next
  // request. Think: a closed loop's. Deliver, Answer: a request, and its reply, have crossed the network.
  enum class Action : std::uint8_t { Start, Dial, Arrival, Think, Deliver, Answer, Resume };
  struct Alarm {
    __uint128_t key;  // when, then a sequence number, then the action and the peer or group
    [[nodiscard]] Time when() const { return static_cast<Time>(key >> 64); }
    void placeAt(std::size_t /*index*/) const {}
  };

  // Everything about a request is drawn as it starts, so that timing cannot change what is drawn.
  struct Request {
    Time start;
    Time deliverAt;  // when it has crossed the network
    Duration wayBack;
    std::uint32_t send;
    std::uint32_t receive;
    std::uint32_t next;
    IoError error;
    bool lost;  // with its connection, so that no answer is on its way
  };

  struct Peer {
    Random random;
    std::uint32_t owner = 0;  // its group or backend
    bool connected = false;
    bool readable = false;
    bool over = false;     // its connection has closed, or failed with `error`
    bool counted = false;  // as finished
    IoError error = IoError::None;
    bool sendBegun = false;
    bool receiveBegun = false;  // a script, which waits for `receiveSize` bytes
    bool announced = false;     // the arrival of the request being sent
    bool asleep = false;        // a script
    std::uint32_t sendLeft = 0;
    std::uint32_t receiveSize = 0;
    std::int64_t held = 0;  // bytes received and not yet taken for a reply

    // Its unfinished requests, oldest first, and how far through them sending and receiving are.
    std::uint32_t oldest = kNone;
    std::uint32_t newest = kNone;
    std::uint32_t sending = kNone;
    std::uint32_t receiving = kNone;
    std::int64_t requestsLeft = 0;
    Time lastDeliver = 0;
    Time lastAnswer = 0;

    Pc pc = 0;
    std::uint32_t loop = 0;  // in loops_: the place after that of its innermost repeat
  };

  struct OpenLoop {
    Random random;
    std::deque<PeerId> turns;
    std::uint32_t started = 0;
    std::uint32_t gone = 0;  // connections that have closed for good
    double carry = 0;
  };

  // peers.cpp
  void setAlarm(Time when, Action action, std::uint32_t subject);
  void start(PeerId id, Time planned);
  void dial(PeerId id);
  void planArrival(std::uint32_t owner, Time last);
  void arrive(std::uint32_t owner, Time planned);
  void think(PeerId id);
  void issue(PeerId id, Time planned);
  Request& addRequest(PeerId id, Time planned, std::uint32_t send, std::uint32_t receive);
  void exchange(PeerId id);
  bool receiveReply(PeerId id);
  void finishOldest(PeerId id);
  void answer(PeerId id);
  void settle(PeerId id);
  void loseRequests(PeerId id);
  // True once all of sendLeft has gone.
  bool transmit(PeerId id, const Request* request);
  // True once it holds that many bytes.
  bool collect(PeerId id, std::int64_t bytes);
  void refuseIf(PeerId id, const std::string& mismatch) const;
  [[nodiscard]] bool reconnects(PeerId id) const;
  void hangUp(PeerId id, ConnPhase how, IoError error = IoError::None);
  void reportPhase(PeerId id, ConnPhase phase);
  [[nodiscard]] bool isClient(PeerId id) const { return id < clients_; }
  [[nodiscard]] const ClientGroup& group(PeerId id) const { return scenario_.clients[peers_[id].owner]; }
  static std::uint32_t drawSize(const Distribution& size, Random& random);

  // peer_scripts.cpp
  void runScript(PeerId id);
  bool sendStep(PeerId id, const std::vector<ScriptStep>& script);
  bool receiveStep(PeerId id, const ScriptStep& step);
  bool pause(PeerId id, Duration duration);
  void repeatStep(Peer& peer, const ScriptStep& step);

  const Scenario& scenario_;
  PeerNetwork& network_;
  Time now_ = 0;
  bool ended_ = false;  // see startOverdue()
  std::uint32_t clients_ = 0;
  std::uint32_t clientsLeft_ = 0;
  double requestsPlanned_ = 0;
  std::uint64_t requestsEnded_ = 0;
  std::vector<Peer> peers_;
  std::vector<ReplyMatcher> matchers_;  // by client, as far as the last whose framing is not Known
  std::vector<PeerId> freeBackendEnds_;
  std::vector<std::vector<ScriptStep>> backendScripts_;
  std::vector<std::int64_t> loops_;
  std::vector<OpenLoop> openLoops_;  // by group
  std::vector<Request> requests_;
  std::uint32_t freeRequest_ = kNone;
  QuadHeap<Alarm> alarms_;
  std::uint64_t alarmsSet_ = 0;
};

}  // namespace gmpsim::rt
