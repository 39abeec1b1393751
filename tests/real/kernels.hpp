// The fake kernel and Linux behind one set of calls, so that one test serves both. A connection has an end
// inside, which epoll may watch, and a peer outside. Every call has had its full effect when it returns.
#pragma once

#include <doctest/doctest.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <map>
#include <vector>

#include "real/os.hpp"
#include "real/tcp.hpp"
#include "sim/kernel.hpp"

namespace gmpsim::test {

// Asked of both kernels. Linux doubles the figure, for its own bookkeeping.
inline constexpr int kSendBuffer = 400 << 10;
inline constexpr int kReceiveBuffer = 128 << 10;

using Peer = std::uint32_t;

class FakeKernel : sim::KernelObserver, sim::OutsideObserver {
 public:
  FakeKernel() : kernel_(machine(), 1, *this, *this) { kernel_.pollInit(); }

  Fd listen() { return static_cast<Fd>(kernel_.listen(0).value); }
  Peer connectFromOutside() {
    kernel_.connectFromOutside(0, static_cast<Peer>(links_.size()));
    return static_cast<Peer>(links_.size() - 1);
  }
  rt::IoResult accept(Fd listener) { return kernel_.accept(listener); }
  rt::IoResult dial() { return kernel_.connect(0); }

  rt::IoResult read(Fd fd, std::int64_t size) {
    return kernel_.read(kernel_.linkOf(fd), sim::Side::Inside, size);
  }
  rt::IoResult write(Fd fd, std::int64_t size) {
    return kernel_.write(kernel_.linkOf(fd), sim::Side::Inside, size);
  }
  IoError shutdown(Fd fd) { return kernel_.shutdown(kernel_.linkOf(fd), sim::Side::Inside); }
  void close(Fd fd) { kernel_.close(fd); }

  rt::IoResult peerRead(Peer peer, std::int64_t size) {
    return kernel_.read(links_[peer], sim::Side::Outside, size);
  }
  rt::IoResult peerWrite(Peer peer, std::int64_t size) {
    return kernel_.write(links_[peer], sim::Side::Outside, size);
  }
  void peerShutdown(Peer peer) { kernel_.shutdown(links_[peer], sim::Side::Outside); }
  void peerClose(Peer peer, bool reset = false) { kernel_.close(links_[peer], sim::Side::Outside, reset); }

  void watch(Fd fd, Trigger trigger = Trigger::Edge) {
    kernel_.pollAdd(fd, static_cast<std::uint64_t>(fd), trigger);
  }
  void unwatch(Fd fd) { kernel_.pollRemove(fd); }
  void setBreak(bool pending) { kernel_.setBreak(pending); }
  std::size_t harvest(std::span<rt::Readiness> events) { return kernel_.harvest(events); }

 private:
  static Machine machine() { return {.sendBuffer = kSendBuffer, .receiveBuffer = kReceiveBuffer}; }

  void readyListChanged(Fd /*fd*/, ReadyListOp /*op*/) override {}
  void fdWoken(Fd /*fd*/) override {}
  void outsideWoken(std::uint32_t /*tag*/) override {}
  void outsideConnected(std::uint32_t /*tag*/, sim::LinkId link) override { links_.push_back(link); }

  sim::Kernel kernel_;
  std::vector<sim::LinkId> links_;
};

class LinuxKernel {
 public:
  LinuxKernel() {
    epoll_.add(break_.fd(), EPOLLIN, rt::Readiness::kBreak);
    backend_ = listen();
    ping_ = keep(connectTo(backend_));
    awaitInput(backend_);
    pong_ = keep(real::tcp::accept(backend_));
  }

  Fd listen() {
    const sockaddr_in anyPort = real::tcp::ipv4(INADDR_LOOPBACK, 0);
    listener_ = keep(real::tcp::listen(&anyPort));
    return listener_;
  }
  Peer connectFromOutside() { return static_cast<Peer>(keep(settled(connectTo(listener_)))); }
  rt::IoResult accept(Fd listener) { return kept(real::tcp::accept(listener)); }
  rt::IoResult dial() { return kept(settled(connectTo(backend_))); }

  rt::IoResult read(Fd fd, std::int64_t size) {
    return settled(real::tcp::read(fd, nullptr, static_cast<std::size_t>(size)));
  }
  rt::IoResult write(Fd fd, std::int64_t size) {
    return settled(real::tcp::write(fd, nullptr, static_cast<std::size_t>(size)));
  }
  IoError shutdown(Fd fd) { return settled({0, real::tcp::shutdown(fd)}).error; }
  void close(Fd fd) {
    open_.erase(fd);
    settled({});
  }

  rt::IoResult peerRead(Peer peer, std::int64_t size) { return read(static_cast<Fd>(peer), size); }
  rt::IoResult peerWrite(Peer peer, std::int64_t size) { return write(static_cast<Fd>(peer), size); }
  void peerShutdown(Peer peer) { shutdown(static_cast<Fd>(peer)); }
  void peerClose(Peer peer, bool reset = false) {
    if (reset) real::tcp::resetOnClose(static_cast<Fd>(peer));
    close(static_cast<Fd>(peer));
  }

  void watch(Fd fd, Trigger trigger = Trigger::Edge) {
    epoll_.add(fd, real::tcp::epollEvents(trigger), static_cast<std::uint64_t>(fd));
  }
  void unwatch(Fd fd) { epoll_.remove(fd); }
  void setBreak(bool pending) { pending ? break_.raise() : break_.clear(); }
  std::size_t harvest(std::span<rt::Readiness> events) {
    std::vector<epoll_event> raw(events.size());
    const auto count =
        static_cast<std::size_t>(epoll_wait(epoll_.fd(), raw.data(), static_cast<int>(raw.size()), 0));
    for (std::size_t i = 0; i < count; ++i) events[i] = {raw[i].data.u64, raw[i].events};
    return count;
  }

 private:
  static rt::IoResult connectTo(Fd listener) {
    const sockaddr_in address = real::tcp::ipv4(INADDR_LOOPBACK, real::tcp::localPort(listener));
    return real::tcp::connect(&address);
  }
  static void awaitInput(Fd fd) {
    pollfd watched{fd, POLLIN, 0};
    REQUIRE(poll(&watched, 1, 60'000) == 1);
  }

  rt::IoResult kept(rt::IoResult opened) {
    if (opened.value == 0) return opened;
    const auto fd = static_cast<Fd>(opened.value);
    open_.emplace(fd, fd);
    for (const auto& [option, size] :
         {std::pair(SO_SNDBUF, kSendBuffer / 2), std::pair(SO_RCVBUF, kReceiveBuffer / 2)}) {
      setsockopt(fd, SOL_SOCKET, option, &size, sizeof size);
    }
    return opened;
  }
  Fd keep(rt::IoResult opened) {
    REQUIRE(opened.value > 0);
    return static_cast<Fd>(kept(opened).value);
  }

  // Loopback delivers in order, so bytes sent to and fro behind a packet outlast it and its answers.
  rt::IoResult settled(rt::IoResult result) {
    for (const auto& [from, to] :
         {std::pair(ping_, pong_), std::pair(pong_, ping_), std::pair(ping_, pong_)}) {
      real::tcp::write(from, nullptr, 1);
      awaitInput(to);
      real::tcp::read(to, nullptr, 1);
    }
    return result;
  }

  real::Epoll epoll_;
  real::EventFd break_;
  std::map<Fd, real::OwnedFd> open_;
  Fd listener_ = kNoFd;
  Fd backend_ = kNoFd;
  Fd ping_ = kNoFd;
  Fd pong_ = kNoFd;
};

}  // namespace gmpsim::test
