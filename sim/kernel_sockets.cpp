// The fake kernel's descriptors and connections. A direction's bytes are one count, which may fill the
// receiver's buffer and then the sender's.
#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"  // for errors
#include "sim/kernel.hpp"

namespace gmpsim::sim {
namespace {

constexpr std::size_t kStandardStreams = 3;  // fds 0 to 2 are taken, as in any process

Side opposite(Side side) { return side == Side::Inside ? Side::Outside : Side::Inside; }

}  // namespace

Kernel::Kernel(const Machine& machine, std::size_t listeners, KernelObserver& observer,
               OutsideObserver& outside)
    : sendBuffer_(machine.sendBuffer),
      receiveBuffer_(machine.receiveBuffer),
      backlog_(machine.backlog),
      observer_(observer),
      outside_(outside),
      files_(kStandardStreams, {.type = Type::Other}),
      listeners_(listeners) {}

Fd Kernel::openFile(Type type, std::uint32_t target) {
  Fd fd = fdLimit();
  if (!freeFds_.empty()) {
    fd = freeFds_.top();
    freeFds_.pop();
  } else if (fd >= limits::kDescriptors) {
    throw Error("more than " + formatCount(limits::kDescriptors) +
                " file descriptors are open, which is the limit");
  } else {
    files_.emplace_back();
  }
  file(fd) = {.target = target, .type = type};
  return fd;
}

LinkId Kernel::newLink(std::uint32_t tag) {
  if (freeLinks_.empty()) {
    freeLinks_.push_back(static_cast<LinkId>(links_.size()));
    links_.emplace_back();
  }
  const LinkId id = freeLinks_.back();
  freeLinks_.pop_back();
  links_[id] = {{}, kNoFd, tag};
  return id;
}

rt::IoResult Kernel::listen(std::uint32_t listener) {
  Listener& address = listeners_[listener];
  if (address.fd != kNoFd) return {0, IoError::AddressInUse};
  address.fd = openFile(Type::Listener, listener);
  noteListener(address.fd, address);
  admit(address);
  return {address.fd};
}

void Kernel::connectFromOutside(std::uint32_t listener, std::uint32_t tag) {
  listeners_[listener].waiting.push_back(tag);
  admit(listeners_[listener]);
}

void Kernel::admit(Listener& listener) {
  while (listener.fd != kNoFd && !listener.waiting.empty() && listener.backlog.size() < backlog_) {
    const std::uint32_t tag = listener.waiting.front();
    listener.waiting.pop_front();
    listener.backlog.push_back(newLink(tag));
    noteListener(listener.fd, listener, {Packet::Kind::Syn, true, tag});
    outside_.outsideConnected(tag, listener.backlog.back());
    wake(listener.fd, Direction::Read);
  }
}

rt::IoResult Kernel::accept(Fd listener) {
  Listener& address = listeners_[file(listener).target];
  if (address.backlog.empty()) return {0, IoError::Again};
  const LinkId id = address.backlog.front();
  address.backlog.pop_front();
  links_[id].fd = openFile(Type::Socket, id);
  noteListener(listener, address);
  note(links_[id]);
  admit(address);
  return {links_[id].fd, IoError::None, links_[id].tag};
}

rt::IoResult Kernel::connect(std::uint32_t tag) {
  const LinkId id = newLink(tag);
  links_[id].fd = openFile(Type::Socket, id);
  note(links_[id], Packet::Kind::Syn, Side::Inside);
  return {links_[id].fd, IoError::InProgress};
}

void Kernel::close(Fd fd) {
  pollRemove(fd);
  const File closed = std::exchange(file(fd), {});
  freeFds_.push(fd);
  if (closed.type == Type::Socket) return close(closed.target, Side::Inside, false);
  Listener& address = listeners_[closed.target];
  address.fd = kNoFd;
  const std::deque<LinkId> unaccepted = std::exchange(address.backlog, {});
  noteListener(fd, address);
  for (const LinkId link : unaccepted) close(link, Side::Inside, true);
}

// A full socket is writable again once a third of its send buffer is free.
bool Kernel::hasRoom(const End& receiver) const {
  const std::int64_t queued = receiver.unread - receiveBuffer_;
  return sendBuffer_ - queued >= (queued + 1) / 2;
}

rt::IoResult Kernel::read(LinkId link, Side side, std::int64_t size) {
  Link& connection = links_[link];
  End& own = connection.own(side);
  if (own.unread == 0) {
    if (own.pendingError == IoError::Reset) return {0, own.takeError()};
    return {0, own.endOfStream ? IoError::Eof : IoError::Again};
  }
  const std::int64_t moved = std::min(size, own.unread);
  own.unread -= moved;
  note(connection);
  if (connection.other(side).wantsRoom && hasRoom(own)) {
    connection.other(side).wantsRoom = false;
    wake(connection, opposite(side), Direction::Write);
  }
  return {moved};
}

rt::IoResult Kernel::write(LinkId link, Side side, std::int64_t size) {
  Link& connection = links_[link];
  End& own = connection.own(side);
  End& other = connection.other(side);
  if (own.pendingError != IoError::None) return {0, own.takeError()};
  if (own.shutDown) return {0, IoError::BrokenPipe};
  const std::int64_t moved = std::min(size, sendBuffer_ + receiveBuffer_ - other.unread);
  own.wantsRoom |= moved < size;
  if (moved == 0) return {0, IoError::Again};
  // What the other end has no room for stays in the send buffer, and is in no packet.
  const std::int64_t sent = std::min(moved, receiveBuffer_ - other.unread);
  if (!other.closed) other.unread += moved;
  note(connection, sent > 0 ? Packet::Kind::Data : Packet::Kind::None, side, std::max<std::int64_t>(sent, 0));
  if (other.closed) {  // this write succeeds, and is answered with a reset
    resetEnd(connection, side);
  } else {
    wake(connection, opposite(side), Direction::Read);
  }
  return {moved};
}

IoError Kernel::shutdown(LinkId link, Side side) {
  Link& connection = links_[link];
  if (connection.own(side).reset) return IoError::Other;  // ENOTCONN
  connection.own(side).shutDown = true;
  connection.other(side).endOfStream = true;
  note(connection, Packet::Kind::Fin, side);
  wake(connection, side, Direction::Write);
  wake(connection, opposite(side), Direction::Read);
  return IoError::None;
}

void Kernel::resetEnd(Link& link, Side side) {
  End& end = link.own(side);
  if (end.reset) return;
  end.reset = true;
  end.pendingError = end.endOfStream ? IoError::BrokenPipe : IoError::Reset;
  end.endOfStream = true;
  end.shutDown = true;
  note(link, Packet::Kind::Reset, opposite(side));
  wake(link, side, Direction::Both);
}

void Kernel::breakLink(LinkId link) {
  for (const Side side : {Side::Inside, Side::Outside}) resetEnd(links_[link], side);
}

void Kernel::close(LinkId link, Side side, bool reset) {
  Link& connection = links_[link];
  End& own = connection.own(side);
  const bool unread = own.unread > 0;
  own.unread = 0;
  own.closed = true;
  note(connection);
  if (connection.other(side).closed) return freeLinks_.push_back(link);
  if (reset || unread) return resetEnd(connection, opposite(side));
  if (connection.other(side).endOfStream) return;
  connection.other(side).endOfStream = true;
  note(connection, Packet::Kind::Fin, side);
  wake(connection, opposite(side), Direction::Read);
}

void Kernel::wake(Link& link, Side side, Direction direction) {
  if (link.own(side).closed) return;
  if (side == Side::Outside) return outside_.outsideWoken(link.tag);
  if (link.fd != kNoFd) wake(link.fd, direction);
}

}  // namespace gmpsim::sim
