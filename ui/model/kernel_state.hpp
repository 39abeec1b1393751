// The kernel's sockets at the cursor, and the poll that is being made. Which sockets are open, and who waits
// for them, comes from the trace. Their bytes and packets come from the run's SocketRecord, which only a
// scenario that was simulated in the window has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/socket_record.hpp"
#include "ui/model/player.hpp"

namespace gmpsim::ui {

struct PacketInView {
  sim::Packet packet;
  float way = 0;  // how far it has come, from 0 to 1
};

// A goroutine that is parked on a socket, is in a system call on it, or has just returned from one.
struct SocketUser {
  GId g = kNoG;
  std::optional<Call> call;  // none if it is parked
  std::optional<ev::GSysret> result;
  bool ofOperation = false;  // the result is that of a whole operation, and of no system call
};

struct SocketInView {
  Fd fd = kNoFd;
  SocketRole role = SocketRole::Listener;
  std::optional<sim::SocketState> state;  // none if it is not known
  std::string peer;                       // printable; empty if there is none, or it is not known
  std::optional<PacketInView> inbound, outbound;
  std::optional<SocketUser> reader, writer;  // any call but a write counts as the reader's
};

struct SocketsInView {
  // Whether the bytes are known, and why not.
  enum class Bytes : std::uint8_t { Known, NotRecorded, PastTheRecord };

  Bytes bytes = Bytes::NotRecorded;
  std::vector<SocketInView> shown;  // in the order of their fds
  std::size_t others = 0;           // that are open
};

// At most `most`: first those of the current event and the selection, then those that a poll returns,
// those with a packet, and the ready ones.
SocketsInView socketsAt(const Player& player, std::size_t most);
// The first `most` fds that have a pollDesc, of which that of the current event is always one.
std::vector<Fd> fdsWithPollDesc(const Player& player, std::size_t most);
// Whether it is known to have nothing to read, so that only its room to write can have made it ready.
bool isOnlyWritable(const Player& player, Fd fd);

struct OperationInView {
  OperationInfo operation;
  // Once the kernel is done with it, though no poll may know that yet. It is InProgress if none will soon.
  std::optional<ev::GSysret> outcome;
};

struct OperationsInView {
  std::vector<OperationInView> shown;  // in the order of their fds
  std::size_t others = 0;
};

// With iocp and io_uring: at most `most` of the operations that the kernel has been given.
OperationsInView operationsAt(const Player& player, std::size_t most);

struct PollInView {
  MId m = kNoM;
  ev::Poll poll;
  std::vector<ev::PollEvent> events;  // the first few of `poll.events`
};

// The poll that has just returned, or whose events are being handed out.
std::optional<PollInView> pollAt(const Player& player, std::size_t mostEvents);

}  // namespace gmpsim::ui
