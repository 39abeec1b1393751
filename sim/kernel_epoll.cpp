// The fake kernel's epoll instance.
#include "sim/kernel.hpp"

namespace gmpsim::sim {

std::uint32_t Kernel::maskOf(Fd fd) const {
  const File& open = file(fd);
  if (open.type == Type::Break) return breakPending_ ? mask::kIn : 0;
  if (open.type == Type::Listener) return listeners_[open.target].backlog.empty() ? 0 : mask::kIn;
  const auto& [inside, outside] = links_[open.target].ends;
  std::uint32_t bits = inside.unread > 0 ? mask::kIn : 0;
  if (inside.shutDown || hasRoom(outside)) bits |= mask::kOut;
  if (inside.endOfStream) bits |= mask::kIn | mask::kReadHup | (inside.shutDown ? mask::kHup : 0);
  return inside.pendingError != IoError::None ? bits | mask::kErr : bits;
}

void Kernel::watchWith(FdWatcher& watcher, int descriptors) {
  watcher_ = &watcher;
  for (int i = 0; i < descriptors; ++i) openFile(Type::Other, 0);
}

void Kernel::pollInit() {
  openFile(Type::Other, 0);
  breakFd_ = openFile(Type::Break, 0);
  pollAdd(breakFd_, rt::Readiness::kBreak, Trigger::Level);
}

void Kernel::pollAdd(Fd fd, std::uint64_t data, Trigger trigger) {
  File& open = file(fd);
  open.data = data;
  open.watched = true;
  open.level = trigger == Trigger::Level;
  if (maskOf(fd) != 0) wake(fd, Direction::Both);
}

void Kernel::pollRemove(Fd fd) {
  file(fd).watched = false;
  if (file(fd).queued) dequeue(fd, ReadyListOp::Dropped);
}

void Kernel::setBreak(bool pending) {
  breakPending_ = pending;
  if (pending) wake(breakFd_, Direction::Read);
}

void Kernel::wake(Fd fd, Direction direction) {
  if (file(fd).watched) {
    if (!file(fd).queued) enqueue(fd);
  } else if (watcher_ != nullptr) {
    watcher_->woken(fd, direction);
  }
  observer_.fdWoken(fd == breakFd_ ? kNoFd : fd);
}

void Kernel::enqueue(Fd fd) {
  File& open = file(fd);
  open.queued = true;
  open.previous = lastReady_;
  open.next = kNoFd;
  (lastReady_ != kNoFd ? file(lastReady_).next : firstReady_) = fd;
  lastReady_ = fd;
  if (fd != breakFd_) observer_.readyListChanged(fd, ReadyListOp::Queued);
}

void Kernel::dequeue(Fd fd, ReadyListOp why) {
  File& open = file(fd);
  open.queued = false;
  (open.previous != kNoFd ? file(open.previous).next : firstReady_) = open.next;
  (open.next != kNoFd ? file(open.next).previous : lastReady_) = open.previous;
  if (fd != breakFd_) observer_.readyListChanged(fd, why);
}

std::size_t Kernel::harvest(std::span<rt::Readiness> events) {
  const Fd last = lastReady_;  // level-triggered fds go round to the back, for the next call
  std::size_t count = 0;
  for (Fd fd = kNoFd; fd != last && count < events.size();) {
    fd = firstReady_;
    const std::uint32_t bits = maskOf(fd);
    dequeue(fd, bits != 0 ? ReadyListOp::Harvested : ReadyListOp::Dropped);
    if (bits == 0) continue;
    events[count] = {file(fd).data, bits};
    ++count;
    if (file(fd).level) enqueue(fd);
  }
  return count;
}

}  // namespace gmpsim::sim
