#include "real/peer_driver.hpp"

#include <sys/epoll.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <span>

#include "core/base/random.hpp"
#include "real/tcp.hpp"

namespace gmpsim::real {
namespace {

constexpr std::uint32_t kFirstClientAddress = 0x7f010000;  // 127.1.0.0
constexpr std::uint32_t kFirstDialAddress = 0x7f800000;    // 127.128.0.0
constexpr std::uint32_t kDialAddresses = 1 << 22;
constexpr int kBurst = rt::kPeerBurst;

// The upper half of epoll's data. The lower is the peer or the backend.
enum class Watched : std::uint8_t { Peer, Backend, Timer, Nudge, Stop };

std::uint64_t tagged(Watched kind, std::uint32_t index = 0) {
  return static_cast<std::uint64_t>(kind) << 32 | index;
}

OwnedFd openTimer() {
  raiseDescriptorLimit();
  return OwnedFd(orFail(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK), "create a timer"));
}

std::int64_t machineBacklog() {
  std::int64_t backlog = SOMAXCONN;
  std::ifstream("/proc/sys/net/core/somaxconn") >> backlog;
  return std::max<std::int64_t>(backlog, 1);
}

}  // namespace

PeerDriver::PeerDriver(const rt::Workload& workload, Report report)
    : spec_(workload.spec()),
      report_(std::move(report)),
      peers_(workload.makePeers(*this)),
      timer_(openTimer()),
      listeners_(spec_.listeners),
      backlog_(machineBacklog()) {
  epoll_.add(timer_.get(), EPOLLIN | EPOLLET, tagged(Watched::Timer));
  epoll_.add(nudge_.fd(), EPOLLIN, tagged(Watched::Nudge));
  const sockaddr_in anyPort = tcp::ipv4(INADDR_LOOPBACK, 0);
  for (std::uint32_t index = 0; index < spec_.backends; ++index) {
    const rt::IoResult opened = tcp::listen(&anyPort);
    if (opened.error != IoError::None) failSystem("open a backend on 127.0.0.1", errno);
    const auto fd = static_cast<Fd>(opened.value);
    backends_.push_back({OwnedFd(fd), tcp::localPort(fd)});
    epoll_.add(fd, EPOLLIN, tagged(Watched::Backend, index));
  }
}

std::optional<EndReason> PeerDriver::run(const Clock& clock, const Check& check, Fd stop) {
  const ShortSlice punctual(rt::kPeerSlice);
  clock_ = clock;
  if (stop != kNoFd) epoll_.add(stop, EPOLLIN, tagged(Watched::Stop));
  const auto clientsDone = [&] { return spec_.duration == kForever && peers_->finished(); };
  for (Time nextCheck = kCheckEvery; !clientsDone();) {
    takeReports();
    const Time now = clock_.now();
    if (now >= spec_.duration) {
      peers_->startOverdue(spec_.duration, now);
      return EndReason::Duration;
    }
    if (now >= nextCheck) {
      if (!check(now)) return std::nullopt;
      nextCheck = now + kCheckEvery;
    }
    runAlarms();
    const bool moreToAdmit = admitClients();
    const Time due = std::min({peers_->nextDue(), nextCheck, spec_.duration});
    if (clientsDone()) break;
    const bool goesOn = waitAndServe(moreToAdmit || !putOff_.empty() ? 0 : due);
    if (!goesOn) return std::nullopt;
  }
  return EndReason::ClientsDone;
}

// Only alarms that use a socket count towards the burst. Otherwise the starts of thousands of connections,
// which merely join a queue, would hold back every request that falls due behind them.
void PeerDriver::runAlarms() {
  const std::uint64_t enough = calls_ + kBurst;
  const Time due = std::min(clock_.now(), spec_.duration - 1);
  while (calls_ < enough && peers_->nextDue() <= due) peers_->runDue(clock_.now());
}

void PeerDriver::observe(rt::M& /*m*/, const rt::ServerReport& report, bool quiet) {
  queueReport(report);
  if (quiet) nudge_.raise();
}

void PeerDriver::queueReport(const rt::ServerReport& report) {
  const std::lock_guard<std::mutex> locked(reportsMutex_);
  reports_.push_back(report);
  anyReports_ = true;
}

void PeerDriver::fetchReports() {
  if (!reportSource_) return;
  for (auto report = reportSource_(); report; report = reportSource_()) queueReport(*report);
}

void PeerDriver::takeReports() {
  fetchReports();
  if (!anyReports_) return;
  {
    const std::lock_guard<std::mutex> locked(reportsMutex_);
    takenReports_.swap(reports_);
    anyReports_ = false;
  }
  const Time now = clock_.now();
  for (const rt::ServerReport& report : takenReports_) peers_->take(report, now);
  takenReports_.clear();
  const std::vector<rt::PeerId> putOff = std::exchange(putOff_, {});
  for (const rt::PeerId peer : putOff) peers_->ready(peer, clock_.now());
}

// False if it is to stop. A timerfd has neither the rounding nor the slack of epoll's own timeout.
bool PeerDriver::waitAndServe(Time until) {
  const bool waits = until > clock_.now();
  if (waits && timerSetFor_ != until) {
    timerSetFor_ = until;
    const itimerspec once{{}, toTimespec(clock_.epoch + until)};
    orFail(timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &once, nullptr), "set a timer");
  }
  std::array<epoll_event, kBurst> events{};
  const int count = epoll_wait(epoll_.fd(), events.data(), kBurst, waits ? -1 : 0);
  if (count < 0 && errno == EINTR) return true;
  orFail(count, "wait in epoll");
  behind_ = count == kBurst;
  takeReports();
  for (const epoll_event& event : std::span(events).first(static_cast<std::size_t>(count))) {
    const auto index = static_cast<std::uint32_t>(event.data.u64);
    switch (static_cast<Watched>(event.data.u64 >> 32)) {
      case Watched::Peer:
        socketWoken(index, event.events);
        break;
      case Watched::Backend:
        acceptAtBackend(index);
        break;
      case Watched::Timer:
        timerSetFor_ = kForever;
        break;
      case Watched::Nudge:
        nudge_.clear();
        break;
      case Watched::Stop:
        return false;
    }
  }
  return true;
}

// An event may be for a backend's end that has closed since the harvest, and whose number has a new owner.
// That costs the new one a try that finds nothing. A client connects again only between harvests.
void PeerDriver::socketWoken(rt::PeerId peer, std::uint32_t mask) {
  Link& link = links_[peer];
  if (link.fd.get() == kNoFd) return;
  if (link.connecting) {
    link.connecting = false;
    const IoError error = (mask & EPOLLERR) != 0 ? tcp::connectResult(link.fd.get()) : IoError::None;
    if (error != IoError::None) link.fd = OwnedFd();
    peers_->connected(peer, clock_.now(), error);
  }
  if (links_[peer].fd.get() != kNoFd) peers_->ready(peer, clock_.now());
}

void PeerDriver::attach(rt::PeerId peer, Fd fd, bool connecting) {
  if (peer >= links_.size()) links_.resize(peer + 1);
  links_[peer] = {OwnedFd(fd), connecting};
  epoll_.add(fd, tcp::epollEvents(Trigger::Edge), tagged(Watched::Peer, peer));
}

void PeerDriver::connect(rt::PeerId peer, std::uint32_t listener) {
  if (listeners_[listener].waiting.empty()) awaited_.push_back(listener);
  listeners_[listener].waiting.push_back(peer);
}

// True if it has left some for the next round.
bool PeerDriver::admitClients() {
  // Connecting is the dearest work and the least urgent, so it gives way to replies that are waiting.
  int budget = behind_ ? 1 : kBurst;
  for (const std::uint32_t index : awaited_) {
    Listener& listener = listeners_[index];
    for (; budget > 0 && !listener.waiting.empty() && listener.room > 0; --budget) {
      --listener.room;
      dial(listener.waiting.front(), listener.port);
      listener.waiting.pop_front();
    }
  }
  std::erase_if(awaited_, [&](std::uint32_t index) { return listeners_[index].waiting.empty(); });
  return budget == 0;
}

void PeerDriver::dial(rt::PeerId peer, std::uint16_t port) {
  const sockaddr_in server = tcp::ipv4(INADDR_LOOPBACK, port);
  const rt::IoResult begun = tcp::connect(&server, kFirstClientAddress + peer);
  if (begun.error == IoError::Refused) return peers_->connected(peer, clock_.now(), begun.error);
  if (!begun.hasNewFd()) failSystem("connect a client", errno);
  attach(peer, static_cast<Fd>(begun.value), true);
}

bool PeerDriver::listenerOpened(std::uint32_t listener, std::uint16_t port, bool reportsAccepts) {
  std::uint16_t closed = 0;
  if (!listeners_[listener].port.compare_exchange_strong(closed, port)) return false;
  listeners_[listener].room = reportsAccepts ? backlog_ : limits::kConnections;
  nudge_.raise();
  return true;
}

std::optional<std::uint32_t> PeerDriver::accepted(std::uint32_t listener, std::uint32_t from) {
  const std::uint32_t connection = from - kFirstClientAddress;
  if (connection >= spec_.clientConnections) return std::nullopt;
  const std::int64_t roomBefore = listeners_[listener].room.fetch_add(1);
  if (roomBefore == 0) nudge_.raise();
  return connection;
}

std::uint32_t PeerDriver::addressForDial(std::uint64_t seed) {
  const std::lock_guard<std::mutex> locked(dialsMutex_);
  const std::uint32_t address = kFirstDialAddress + dials_ % kDialAddresses;
  ++dials_;
  dialSeeds_[address] = seed;
  return address;
}

void PeerDriver::acceptAtBackend(std::uint32_t backend) {
  for (int i = 0; i < kBurst; ++i) {
    const rt::IoResult result = tcp::accept(backends_[backend].fd.get());
    if (result.error == IoError::Again) return;
    if (result.error == IoError::Aborted || result.error == IoError::Interrupted) continue;
    if (result.error != IoError::None) failSystem("accept a connection at a backend", errno);
    std::unique_lock<std::mutex> locked(dialsMutex_);
    const auto known = dialSeeds_.extract(result.peer);
    locked.unlock();
    const std::uint64_t seed = known ? known.mapped() : Random::derive(spec_.seed, unseededDials_);
    if (!known) ++unseededDials_;
    attach(peers_->addBackendEnd(backend, seed), static_cast<Fd>(result.value), false);
  }
}

rt::IoResult PeerDriver::send(rt::PeerId peer, std::int64_t bytes) {
  ++calls_;
  return tcp::write(links_[peer].fd.get(), nullptr, static_cast<std::size_t>(bytes));
}

// The server may have ended a reply and then closed since its reports were last taken. The client must learn
// of the two in that order.
rt::IoResult PeerDriver::receive(rt::PeerId peer, std::int64_t bytes) {
  ++calls_;
  const rt::IoResult result = tcp::read(links_[peer].fd.get(), nullptr, static_cast<std::size_t>(bytes));
  if (result.error == IoError::Eof) fetchReports();
  const bool hasBeenPutOff = std::exchange(links_[peer].endPutOff, result.error == IoError::Eof);
  if (result.error != IoError::Eof || hasBeenPutOff || !anyReports_) return result;
  putOff_.push_back(peer);
  return {0, IoError::Again};
}

void PeerDriver::shutdown(rt::PeerId peer) { tcp::shutdown(links_[peer].fd.get()); }

void PeerDriver::close(rt::PeerId peer, bool reset) {
  if (reset) tcp::resetOnClose(links_[peer].fd.get());
  links_[peer].fd = OwnedFd();
}

}  // namespace gmpsim::real
