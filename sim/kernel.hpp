// The fake kernel: TCP-like connections with finite buffers, listeners with a backlog, and one epoll
// instance. The other pollers are built on it in pollers/, as an FdWatcher. It knows nothing of time, and
// never blocks.
//
// Go registers each socket once, edge-triggered, and so relies on exactly when Linux reports an edge. The
// rules here are Linux's, and tests/real holds both kernels to the same cases:
//   - A wake-up only puts an fd on the ready list, once. Its mask is worked out from the socket's state when
//     it is harvested, so several arrivals make one event, and data that has been read meanwhile makes none.
//   - Every arrival is a wake-up, even if older data is unread. Room to write is one only after a write has
//     run out of it.
//   - A new descriptor gets the lowest free number. So numbers are reused at once, while an event for the
//     last owner may still be in some thread's hands.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <queue>
#include <span>
#include <vector>

#include "core/config/machine.hpp"
#include "core/poll/poll_backend.hpp"
#include "sim/socket_record.hpp"

namespace gmpsim::sim {

using LinkId = std::uint32_t;
// A connection has an end inside the process, which has an fd, and one outside it.
enum class Side : std::uint8_t { Inside, Outside };

class KernelObserver {
 public:
  virtual ~KernelObserver() = default;
  virtual void readyListChanged(Fd fd, ReadyListOp op) = 0;
  // A wake-up on the fd, whether or not epoll watches it. The break eventfd is kNoFd.
  virtual void fdWoken(Fd fd) = 0;
};

// Stands in for epoll. It is told in the midst of the kernel's work, but may read, write and accept.
class FdWatcher {
 public:
  virtual ~FdWatcher() = default;
  // Something has happened that a reader or a writer of the fd may be waiting for.
  virtual void woken(Fd fd, Direction direction) = 0;
};

// Hears of the outside ends, each by the tag that it was given.
class OutsideObserver {
 public:
  virtual ~OutsideObserver() = default;
  virtual void outsideWoken(std::uint32_t tag) = 0;
  virtual void outsideConnected(std::uint32_t tag, LinkId link) = 0;
};

class Kernel {
 public:
  Kernel(const Machine& machine, std::size_t listeners, KernelObserver& observer, OutsideObserver& outside);

  // If it is set, it hears of each change of a socket, with the packet that belongs to it.
  std::function<void(Fd, const SocketState&, const Packet&)> recorder;

  rt::IoResult listen(std::uint32_t listener);
  // The peer is the tag of the outside end.
  rt::IoResult accept(Fd listener);
  // The connection is established at once, though the result is InProgress, as on loopback.
  rt::IoResult connect(std::uint32_t tag);
  void close(Fd fd);
  [[nodiscard]] LinkId linkOf(Fd fd) const { return file(fd).target; }

  // Waits for the listener to exist and have room; then the observer is told.
  void connectFromOutside(std::uint32_t listener, std::uint32_t tag);

  rt::IoResult read(LinkId link, Side side, std::int64_t size);
  rt::IoResult write(LinkId link, Side side, std::int64_t size);
  // For the inside end.
  [[nodiscard]] std::int64_t roomToWrite(LinkId link) const {
    return sendBuffer_ + receiveBuffer_ - links_[link].ends[1].unread;
  }
  IoError shutdown(LinkId link, Side side);
  // It is a reset if `reset` is asked for, or if data is left unread.
  void close(LinkId link, Side side, bool reset);
  // A fault: both ends see a reset.
  void breakLink(LinkId link);

  // In place of pollInit(). The poller takes that many descriptors for itself.
  void watchWith(FdWatcher& watcher, int descriptors);
  void pollInit();
  void pollAdd(Fd fd, std::uint64_t data, Trigger trigger);
  void pollRemove(Fd fd);
  void setBreak(bool pending);
  std::size_t harvest(std::span<rt::Readiness> events);
  [[nodiscard]] bool anyReady() const { return firstReady_ != kNoFd; }
  // What epoll would report of it now.
  [[nodiscard]] std::uint32_t maskOf(Fd fd) const;
  // Every open fd is below this.
  [[nodiscard]] Fd fdLimit() const { return static_cast<Fd>(files_.size()); }
  [[nodiscard]] bool isSocket(Fd fd) const {
    return file(fd).type == Type::Listener || file(fd).type == Type::Socket;
  }

 private:
  enum class Type : std::uint8_t { Free, Other, Break, Listener, Socket };
  struct File {
    std::uint64_t data = 0;
    std::uint32_t target = 0;  // the link or listener
    Fd previous = kNoFd;       // on the ready list
    Fd next = kNoFd;
    Type type = Type::Free;
    bool watched = false;
    bool level = false;
    bool queued = false;
  };
  struct End {
    std::int64_t unread = 0;
    bool endOfStream = false;  // nothing more will arrive
    bool shutDown = false;     // it may not write
    bool reset = false;
    bool closed = false;
    bool wantsRoom = false;  // a write has given EAGAIN
    IoError pendingError = IoError::None;

    // Like SO_ERROR, it is reported once.
    IoError takeError() {
      const IoError error = pendingError;
      pendingError = IoError::None;
      return error;
    }
  };
  struct Link {
    std::array<End, 2> ends;
    Fd fd = kNoFd;  // until accepted
    std::uint32_t tag = 0;

    End& own(Side side) { return ends[static_cast<std::size_t>(side)]; }
    End& other(Side side) { return ends[1 - static_cast<std::size_t>(side)]; }
  };
  struct Listener {
    Fd fd = kNoFd;
    std::deque<LinkId> backlog;
    std::deque<std::uint32_t> waiting;  // tags
  };

  File& file(Fd fd) { return files_[static_cast<std::size_t>(fd)]; }
  [[nodiscard]] const File& file(Fd fd) const { return files_[static_cast<std::size_t>(fd)]; }
  // For the recorder. The packet, if there is one, is sent by `from`.
  void note(const Link& link, Packet::Kind packet = {}, Side from = {}, std::int64_t bytes = 0) const {
    if (recorder) [[unlikely]]
      record(link, {packet, from == Side::Outside, link.tag, bytes});
  }
  void record(const Link& link, const Packet& packet) const;
  void noteListener(Fd fd, const Listener& listener, const Packet& packet = {}) const;
  Fd openFile(Type type, std::uint32_t target);
  LinkId newLink(std::uint32_t tag);
  void admit(Listener& listener);
  [[nodiscard]] bool hasRoom(const End& receiver) const;
  void resetEnd(Link& link, Side side);
  void wake(Link& link, Side side, Direction direction);
  void wake(Fd fd, Direction direction);
  void enqueue(Fd fd);
  void dequeue(Fd fd, ReadyListOp why);

  const std::int64_t sendBuffer_;
  const std::int64_t receiveBuffer_;
  const std::size_t backlog_;
  KernelObserver& observer_;
  OutsideObserver& outside_;
  FdWatcher* watcher_ = nullptr;
  std::vector<File> files_;
  std::priority_queue<Fd, std::vector<Fd>, std::greater<>> freeFds_;
  std::vector<Link> links_;
  std::vector<LinkId> freeLinks_;
  std::vector<Listener> listeners_;
  Fd firstReady_ = kNoFd;
  Fd lastReady_ = kNoFd;
  Fd breakFd_ = kNoFd;
  bool breakPending_ = false;
};

}  // namespace gmpsim::sim
