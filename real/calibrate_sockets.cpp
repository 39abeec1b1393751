// The costs of system calls on loopback sockets, one thread playing both ends.
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <cerrno>

#include "real/calibrate_probes.hpp"
#include "real/tcp.hpp"

namespace gmpsim::real {
namespace {

constexpr int kProbeConnections = 32;
constexpr int kProbeRounds = 201;

OwnedFd ownOpened(rt::IoResult opened, const char* what) {
  if (!opened.hasNewFd()) failSystem(what, errno);
  return OwnedFd(static_cast<Fd>(opened.value));
}

class LoopbackListener {
 public:
  LoopbackListener() { address_ = tcp::ipv4(INADDR_LOOPBACK, tcp::localPort(fd_.get())); }

  [[nodiscard]] OwnedFd connect() const { return ownOpened(tcp::connect(&address_), "connect on 127.0.0.1"); }
  [[nodiscard]] OwnedFd accept() const {
    rt::IoResult accepted = tcp::accept(fd_.get());
    if (accepted.error == IoError::Again) {
      awaitReadable(fd_.get());
      accepted = tcp::accept(fd_.get());
    }
    return ownOpened(accepted, "accept on 127.0.0.1");
  }

 private:
  sockaddr_in address_ = tcp::ipv4(INADDR_LOOPBACK, 0);
  const OwnedFd fd_ = ownOpened(tcp::listen(&address_), "listen on 127.0.0.1");
};

class SocketProbe {
 public:
  explicit SocketProbe(Calibration& calibration) : calibration_(calibration) {}

  void probeConnections() {
    std::vector<Duration> connects, accepts, setups, closes;
    for (int round = 0; round < 9; ++round) {
      connects.push_back(connectAll());
      accepts.push_back(acceptAll());
      setups.push_back(timeEach(kProbeConnections, [&](int i) { tcp::setUpAsGo(servers_[i].get()); }));
      closes.push_back(timeEach(kProbeConnections, [&](int i) { servers_[i] = OwnedFd(); }));
      for (OwnedFd& client : clients_) client = OwnedFd();
    }
    calibration_.measured(&Costs::connect, medianOf(connects));
    calibration_.measured(&Costs::accept, medianOf(accepts));
    calibration_.measured(&Costs::socketSetup, medianOf(setups));
    calibration_.measured(&Costs::close, medianOf(closes));
    connectAll();
    acceptAll();
  }

  void probeSmallTransfers() {
    std::vector<Duration> writes, harvests, reads, agains, empties;
    const auto readAll = [&] {
      return timeEach(kProbeConnections,
                      [&](int i) { tcp::read(servers_[i].get(), nullptr, kSmallTransfer); });
    };
    for (int round = 0; round < kProbeRounds; ++round) {
      writes.push_back(timeEach(kProbeConnections,
                                [&](int i) { tcp::write(clients_[i].get(), nullptr, kSmallTransfer); }));
      harvests.push_back(timeEach(kProbeConnections, [&](int) { harvestOne(); }));
      reads.push_back(readAll());
      agains.push_back(readAll());
      empties.push_back(timeEach(kProbeConnections, [&](int) { harvestOne(); }));
      for (int i = 0; i < kProbeConnections; ++i) {  // a reply carries the acknowledgement, as in a server
        tcp::write(servers_[i].get(), nullptr, kSmallTransfer);
        tcp::read(clients_[i].get(), nullptr, kSmallTransfer);
      }
    }
    calibration_.measured(&Costs::write, medianOf(writes));
    calibration_.measured(&Costs::read, medianOf(reads));
    calibration_.measured(&Costs::readAgain, medianOf(agains));
    calibration_.measured(&Costs::epollEmpty, medianOf(empties));
    calibration_.measured(&Costs::epollEvent, medianOf(harvests) - medianOf(empties));
  }

  // A byte is copied twice, once by the write and once by the read.
  void probeCopying() {
    constexpr std::size_t kPiece = 32 << 10;
    const Duration both = medianOver(kProbeRounds, [&] {
      return timeEach(4, [&](int) {
        tcp::write(clients_[0].get(), nullptr, kPiece);
        tcp::read(servers_[0].get(), nullptr, kPiece);
      });
    });
    const Costs& costs = calibration_.costs();
    calibration_.measured(&Costs::copyPerMib,
                          (both - costs.write - costs.read) * Duration{(1 << 20) / kPiece} / 2);
  }

 private:
  Duration connectAll() {
    return timeEach(kProbeConnections, [&](int i) { clients_[i] = listener_.connect(); });
  }

  Duration acceptAll() {
    return timeEach(kProbeConnections, [&](int i) {
      servers_[i] = listener_.accept();
      epoll_.add(servers_[i].get(), tcp::epollEvents(Trigger::Edge), 0);
    });
  }

  void harvestOne() const {
    epoll_event event{};
    epoll_wait(epoll_.fd(), &event, 1, 0);
  }

  Calibration& calibration_;
  const Epoll epoll_;
  const LoopbackListener listener_;
  std::vector<OwnedFd> clients_ = std::vector<OwnedFd>(kProbeConnections);
  std::vector<OwnedFd> servers_ = std::vector<OwnedFd>(kProbeConnections);
};

}  // namespace

std::pair<OwnedFd, OwnedFd> connectedPair() {
  const LoopbackListener listener;
  OwnedFd client = listener.connect();
  return {std::move(client), listener.accept()};
}

std::vector<OwnedFd> connectedEnds(int connections) {
  const LoopbackListener listener;
  std::vector<OwnedFd> ends;
  for (int i = 0; i < connections; ++i) {
    ends.push_back(listener.connect());
    ends.push_back(listener.accept());
    tcp::resetOnClose(ends.back().get());  // or each would hold a port for a minute
  }
  return ends;
}

void awaitReadable(Fd fd) {
  pollfd wanted{fd, POLLIN, 0};
  poll(&wanted, 1, 1000);
}

void probeSockets(Calibration& calibration) {
  calibration.measured(&Costs::syscall,
                       medianOver(kProbeRounds, [] { return timeEach(100, [](int) { getppid(); }); }));
  SocketProbe probe(calibration);
  probe.probeConnections();
  probe.probeSmallTransfers();
  probe.probeCopying();
}

}  // namespace gmpsim::real
