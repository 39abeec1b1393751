#include "ui/model/kernel_state.hpp"

#include <algorithm>
#include <map>

#include "analysis/state/terms.hpp"
#include "core/base/text.hpp"
#include "ui/model/holds.hpp"

namespace gmpsim::ui {
namespace {

// These bound the cost of a picture, whatever the size of the run.
constexpr std::size_t kPacketsLookedAt = 256, kFdsLookedAt = 4'096, kPollReach = 4'096;
constexpr std::size_t kOutcomeReach = 65'536;

// How many of the record's changes have happened. At an event, those before it; later, those up to that time.
std::size_t changesAt(const sim::SocketRecord& record, const Player& player) {
  const Event event = player.event();
  // A request's arrival is reported just before its bytes are delivered.
  const std::size_t events = player.index() + (event.is<ev::RequestArrive>() ? 1 : 0);
  const auto happened = [&](const sim::SocketChange& change) {
    return change.time <= player.time() && (player.time() > event.t || change.eventsBefore <= events);
  };
  const std::vector<sim::SocketChange>& changes = record.changes();
  return static_cast<std::size_t>(std::partition_point(changes.begin(), changes.end(), happened) -
                                  changes.begin());
}

// The client that the event says is about to send something.
std::optional<rt::PeerId> senderOf(const Event& event) {
  if (event.is<ev::RequestStart>()) return static_cast<rt::PeerId>(event.as<ev::RequestStart>().connection);
  if (event.is<ev::Conn>()) return static_cast<rt::PeerId>(event.as<ev::Conn>().connection);
  return std::nullopt;
}

// By the fd that each is drawn at, and whether it is inbound.
using PacketsByFd = std::map<std::pair<Fd, bool>, PacketInView>;

PacketsByFd packetsAt(const sim::SocketRecord& record, std::size_t count, const Player& player) {
  PacketsByFd packets;
  const auto add = [&](Fd fd, const sim::Packet& packet, float way) {
    if (packet.kind == sim::Packet::Kind::None) return;
    const Fd socket = fd != kNoFd ? fd : record.socketFor(packet.peer, count);
    if (socket != kNoFd) packets.emplace(std::pair(socket, packet.inbound), PacketInView{packet, way});
  };
  const Time now = player.time();
  const Event event = player.event();
  for (const sim::Flight& flight : record.flightsAt(now, kPacketsLookedAt)) {
    add(kNoFd, flight.packet,
        static_cast<float>(now - flight.sent) / static_cast<float>(flight.arrives - flight.sent));
  }
  // A packet that takes no time is seen at that instant, and at the first event after it.
  const std::vector<sim::SocketChange>& changes = record.changes();
  for (std::size_t at = count; at > 0 && count - at < kPacketsLookedAt; --at) {
    const sim::SocketChange& change = changes[at - 1];
    if (change.time < now && (now > event.t || change.eventsBefore < player.index())) break;
    add(change.fd, change.packet, 1);
  }
  // And half way, at the event in which its client sends it.
  const std::optional<rt::PeerId> sender = senderOf(event);
  for (std::size_t at = count; at < changes.size() && at - count < kPacketsLookedAt; ++at) {
    const sim::SocketChange& change = changes[at];
    if (change.time > now) break;
    if (change.packet.inbound && change.packet.peer == sender) add(change.fd, change.packet, 0.5F);
  }
  return packets;
}

std::string clientName(const sim::SocketRecord& record, rt::PeerId peer) {
  const sim::SocketRecord::Clients* group = record.clientsOf(peer);
  if (group == nullptr) return "";
  return printable(group->name) + (group->count == 1 ? "" : " " + std::to_string(peer - group->first));
}

std::string peerName(const sim::SocketRecord& record, const sim::SocketState& state,
                     const SocketInView& socket) {
  if (state.role == SocketRole::Dialed) return printable(record.backendName(state.address));
  if (state.role == SocketRole::Accepted) return clientName(record, state.peer);
  if (socket.inbound) return clientName(record, socket.inbound->packet.peer);
  if (socket.outbound) return clientName(record, socket.outbound->packet.peer);
  return state.accepting > 0 ? clientName(record, state.peer) : "";
}

// A trace names the groups of clients, but says of an accepted connection only its number among them all.
std::string peerNameInTrace(const Run& run, const PdInfo& pd) {
  if (pd.connection == kNoConnection) return "";
  const std::vector<std::string>& groups = run.header().clientGroups;
  return (groups.size() == 1 ? printable(groups.front()) + " " : "#") + std::to_string(pd.connection);
}

void findUsers(const Player& player, SocketInView& socket) {
  const State& state = player.state();
  if (const PdInfo* pd = state.pdOf(socket.fd)) {
    if (pd->rg().word == Word::Parked) socket.reader = {.g = pd->rg().g};
    if (pd->wg().word == Word::Parked) socket.writer = {.g = pd->wg().g};
  }
  const auto userFor = [&](GId g, Call call) -> auto& {
    const OperationInfo* writing = state.operation(socket.fd, Direction::Write);
    const bool cancelsWrite = call == Call::Cancel && writing != nullptr && writing->g == g;
    return call == Call::Write || cancelsWrite ? socket.writer : socket.reader;
  };
  for (const MInfo& m : state.ms()) {
    const GInfo* g = state.g(m.g);
    if (g != nullptr && g->status == GStatus::Syscall && g->fd == socket.fd)
      userFor(g->id, g->call) = {.g = g->id, .call = g->call};
  }
  const Event event = player.event();
  if (descriptorOf(event) != socket.fd) return;
  if (event.is<ev::GSysret>()) {
    const auto result = event.as<ev::GSysret>();
    userFor(event.g, result.call) = {event.g, result.call, result};
  } else if (event.is<ev::Operation>() && event.as<ev::Operation>().stage == OperationStage::Ended) {
    const auto ended = event.as<ev::Operation>();
    userFor(event.g, ended.call) = {event.g, ended.call,
                                    ev::GSysret{ended.call, ended.fd, ended.error, ended.value}, true};
  }
}

// The most important first. Some may be repeated, or not open.
std::vector<Fd> fdsThatMatter(const Player& player, const PacketsByFd& packets, std::size_t most) {
  std::vector<Fd> fds{descriptorOf(player.event())};
  const Ref followed = player.shownFd();
  if (followed && player.selection()) fds.push_back(static_cast<Fd>(followed.id));
  if (const std::optional<PollInView> poll = pollAt(player, most)) {
    for (const ev::PollEvent& event : poll->events) fds.push_back(event.fd);
  }
  if (followed) fds.push_back(static_cast<Fd>(followed.id));
  for (const auto& [key, packet] : packets) fds.push_back(key.first);
  for (const Fd fd : player.state().readyFds(most)) fds.push_back(fd);
  for (const NoticeInfo& notice : player.state().notices(most)) fds.push_back(notice.fd);
  return fds;
}

// Up to `most` that are `present`: the `preferred`, and then the lowest. They are returned in order.
template <class Present>
std::vector<Fd> chooseFds(const Run& run, const std::vector<Fd>& preferred, std::size_t most,
                          Present present) {
  std::vector<Fd> chosen;
  const auto consider = [&](Fd fd) {
    if (chosen.size() < most && std::find(chosen.begin(), chosen.end(), fd) == chosen.end() && present(fd))
      chosen.push_back(fd);
  };
  for (const Fd fd : preferred) consider(fd);
  const std::vector<Lane>& lanes = run.lanes().of(Section::Fds);
  for (std::size_t i = 0; i < std::min(lanes.size(), kFdsLookedAt) && chosen.size() < most; ++i)
    consider(static_cast<Fd>(lanes[i].ref.id));
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

SocketsInView socketsInTrace(const Player& player, std::size_t most) {
  const State& state = player.state();
  SocketsInView sockets;
  const auto open = [&state](Fd fd) { return state.pdOf(fd) != nullptr; };
  for (const Fd fd : chooseFds(player.run(), fdsThatMatter(player, {}, most), most, open)) {
    const PdInfo& pd = *state.pdOf(fd);
    sockets.shown.push_back({.fd = fd, .role = pd.role, .peer = peerNameInTrace(player.run(), pd)});
  }
  const std::size_t all = openFdCount(state);
  sockets.others = all - std::min(all, sockets.shown.size());
  return sockets;
}

SocketsInView socketsInRecord(const sim::SocketRecord& record, const Player& player, std::size_t most) {
  const std::size_t count = changesAt(record, player);
  const PacketsByFd packets = packetsAt(record, count, player);
  SocketsInView sockets{.bytes = SocketsInView::Bytes::Known};
  sockets.others = count == 0 ? 0 : record.changes()[count - 1].openSockets;
  // A socket that has just been closed stays for that event, or while its last packet is seen.
  const auto present = [&](Fd fd) {
    const sim::SocketState* state = record.stateOf(fd, count);
    return state != nullptr && (state->open || fd == descriptorOf(player.event()) ||
                                packets.contains({fd, false}) || packets.contains({fd, true}));
  };
  for (const Fd fd : chooseFds(player.run(), fdsThatMatter(player, packets, most), most, present)) {
    const sim::SocketState& state = *record.stateOf(fd, count);
    SocketInView socket{.fd = fd, .role = state.role, .state = state};
    if (packets.contains({fd, true})) socket.inbound = packets.at({fd, true});
    if (packets.contains({fd, false})) socket.outbound = packets.at({fd, false});
    socket.peer = peerName(record, state, socket);
    if (state.open) --sockets.others;
    sockets.shown.push_back(std::move(socket));
  }
  return sockets;
}

// The latest event that belongs to a poll which is still of interest.
std::optional<std::size_t> eventOfPoll(const Player& player) {
  const Event event = player.event();
  const bool delivers = event.is<ev::PdWord>() && event.as<ev::PdWord>().cause == WordCause::Io;
  if (event.is<ev::Poll>() || event.is<ev::PollEvent>() || delivers) return player.index();
  for (const auto& [m, holds] : player.run().lanes().holds) {
    const std::optional<ActiveHold> hold = holdOn(player, m);
    if (hold && hold->point == Point::AfterHarvest) return hold->event;
  }
  return std::nullopt;
}

// The kernel gives a completion up a little before the poll reports it, so its notice may be gone already.
bool isFinishedInKernel(const Player& player, const OperationInfo& operation) {
  const Direction direction = directionOf(operation.call);
  if (player.state().notice(operation.fd, direction) != nullptr) return true;
  const EventReader& events = player.run().events();
  EventFilter changes{Kind::Notice, Kind::Operation};
  changes.require(Ref::fd(operation.fd));
  const std::size_t first = player.index() - std::min(player.index(), kPollReach);
  for (auto at = changes.lastBefore(events, player.index() + 1, first); at;
       at = changes.lastBefore(events, *at, first)) {
    const Event event = events[*at];
    if (event.is<ev::Notice>() && event.as<ev::Notice>().direction == direction) return true;
    if (event.is<ev::Operation>() && event.as<ev::Operation>().call == operation.call &&
        event.as<ev::Operation>().stage != OperationStage::Cancelling)
      return false;
  }
  return false;
}

// The trace gives a result only when a poll takes it, so it is looked up ahead.
std::optional<ev::GSysret> outcomeOf(const Player& player, const OperationInfo& operation) {
  if (operation.stage == OperationStage::Completed)
    return ev::GSysret{operation.call, operation.fd, operation.error, operation.value};
  if (!isFinishedInKernel(player, operation)) return std::nullopt;
  const EventReader& events = player.run().events();
  EventFilter changes{Kind::Operation};
  changes.require(Ref::fd(operation.fd));
  const std::size_t end = std::min(player.index() + kOutcomeReach, events.size());
  for (auto at = changes.firstIn(events, player.index() + 1, end); at;
       at = changes.firstIn(events, *at + 1, end)) {
    const std::optional<ev::GSysret> result = resultIn(events[*at]);
    if (result && result->call == operation.call) return result;
  }
  return ev::GSysret{operation.call, operation.fd, IoError::InProgress};
}

}  // namespace

OperationsInView operationsAt(const Player& player, std::size_t most) {
  const State& state = player.state();
  const auto given = [&state](Fd fd, Direction direction) {
    const OperationInfo* operation = state.operation(fd, direction);
    return operation != nullptr && operation->stage != OperationStage::Queued ? operation : nullptr;
  };
  const auto hasAny = [&](Fd fd) {
    return fd != kNoFd && (given(fd, Direction::Read) != nullptr || given(fd, Direction::Write) != nullptr);
  };
  OperationsInView operations;
  for (const Fd fd : chooseFds(player.run(), fdsThatMatter(player, {}, most), most, hasAny)) {
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      const OperationInfo* operation = given(fd, direction);
      if (operation != nullptr && operations.shown.size() < most)
        operations.shown.push_back({*operation, outcomeOf(player, *operation)});
    }
  }
  const std::vector<SubmissionInfo>& queue = state.submissionQueue();
  const auto queued = static_cast<std::size_t>(
      std::count_if(queue.begin(), queue.end(), [](const SubmissionInfo& entry) { return !entry.cancels; }));
  const std::size_t all = state.operations().size();
  operations.others = all - std::min(all, queued + operations.shown.size());
  return operations;
}

SocketsInView socketsAt(const Player& player, std::size_t most) {
  const sim::SocketRecord* record = player.run().sockets();
  const bool known = record != nullptr && player.time() < record->fullAt();
  SocketsInView sockets = known ? socketsInRecord(*record, player, most) : socketsInTrace(player, most);
  if (record != nullptr && !known) sockets.bytes = SocketsInView::Bytes::PastTheRecord;
  for (SocketInView& socket : sockets.shown) findUsers(player, socket);
  return sockets;
}

bool isOnlyWritable(const Player& player, Fd fd) {
  const sim::SocketRecord* record = player.run().sockets();
  if (record == nullptr || player.time() >= record->fullAt()) return false;
  const sim::SocketState* state = record->stateOf(fd, changesAt(*record, player));
  return state != nullptr && state->role != SocketRole::Listener && state->received == 0 &&
         !state->endOfStream;
}

std::vector<Fd> fdsWithPollDesc(const Player& player, std::size_t most) {
  const State& state = player.state();
  return chooseFds(player.run(), {descriptorOf(player.event())}, most,
                   [&state](Fd fd) { return state.pdOf(fd) != nullptr; });
}

std::optional<PollInView> pollAt(const Player& player, std::size_t mostEvents) {
  const std::optional<std::size_t> part = eventOfPoll(player);
  if (!part) return std::nullopt;
  const EventReader& events = player.run().events();
  const MId m = events[*part].m;
  EventFilter polls{Kind::Poll}, harvested{Kind::PollEvent};
  polls.require(Ref::m(m));
  harvested.require(Ref::m(m));
  std::optional<std::size_t> at = polls.lastBefore(events, *part + 1, *part - std::min(*part, kPollReach));
  if (!at) return std::nullopt;
  PollInView poll{m, events[*at].as<ev::Poll>(), {}};
  const std::size_t end = std::min(*part + kPollReach, events.size());
  while (poll.events.size() < std::min<std::uint64_t>(poll.poll.events, mostEvents)) {
    at = harvested.firstIn(events, *at + 1, end);
    if (!at) break;
    poll.events.push_back(events[*at].as<ev::PollEvent>());
  }
  return poll;
}

}  // namespace gmpsim::ui
