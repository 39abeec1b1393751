// Runs a workload's clients and backends over real loopback sockets, on the calling thread. The server may be
// this process or another:
//
//   PeerDriver driver(workload, [&](const Event& event) { log.append(event); });
//   ...start the server, telling it driver.backendPort(i)...
//   driver.listenerOpened(0, port);
//   const auto reason = driver.run(Clock(), [&](Time) { return serverIsAlive(); });
//
// Every connection has a loopback address of its own to come from. That tells the other end which one it is,
// and means that ports do not run out: client connection N comes from 127.1.0.0 + N.
#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "real/os.hpp"
#include "workload/workload.hpp"

namespace gmpsim::real {

class PeerDriver final : public rt::ServerObserver, rt::PeerNetwork {
 public:
  using Report = std::function<void(const Event&)>;
  using Check = std::function<bool(Time now)>;
  static constexpr Duration kCheckEvery = 5 * kMillisecond;

  // Opens the backends, on 127.0.0.1. The workload must outlive it. `report` gets the clients' events, with
  // times that never fall.
  PeerDriver(const rt::Workload& workload, Report report);

  // For a server in another process, which cannot call observe(). `next` gives its reports, one at a time.
  using ReportSource = std::function<std::optional<rt::ServerReport>()>;
  void takeReportsFrom(ReportSource next) { reportSource_ = std::move(next); }

  // Until Duration or ClientsDone; or, with no result, until `stop` is readable or `check`, which is called
  // every kCheckEvery, gives false. Throws Error if descriptors run out.
  std::optional<EndReason> run(const Clock& clock, const Check& check, Fd stop = kNoFd);
  [[nodiscard]] const rt::PeerModel& peers() const { return *peers_; }

  // The rest may be called from any thread.
  [[nodiscard]] std::uint16_t backendPort(std::uint32_t backend) const { return backends_[backend].port; }
  // Its clients have been waiting for this. If the server `reportsAccepts`, they also wait for room in its
  // backlog; otherwise they are left to the kernel, which tries again after a second. False if it is open.
  bool listenerOpened(std::uint32_t listener, std::uint16_t port, bool reportsAccepts = false);
  // The client connection that came from this IPv4 address, unless a stranger did.
  std::optional<std::uint32_t> accepted(std::uint32_t listener, std::uint32_t from);
  void observe(rt::M& m, const rt::ServerReport& report, bool quiet) override;
  // The address to dial from, so that the backend's end draws from `seed`. Other dials are seeded by their
  // order.
  std::uint32_t addressForDial(std::uint64_t seed);

 private:
  struct Listener {
    std::deque<rt::PeerId> waiting;
    std::atomic<std::uint16_t> port{0};
    std::atomic<std::int64_t> room{0};
  };
  struct BackendSocket {
    OwnedFd fd;
    std::uint16_t port = 0;
  };
  struct Link {
    OwnedFd fd;
    bool connecting = false;
    bool endPutOff = false;
  };

  void report(const Event& event) override { report_(event); }
  void connect(rt::PeerId peer, std::uint32_t listener) override;
  rt::IoResult send(rt::PeerId peer, std::int64_t bytes) override;
  rt::IoResult receive(rt::PeerId peer, std::int64_t bytes) override;
  void shutdown(rt::PeerId peer) override;
  void close(rt::PeerId peer, bool reset) override;

  void runAlarms();
  void queueReport(const rt::ServerReport& report);
  void fetchReports();
  void takeReports();
  bool admitClients();
  void dial(rt::PeerId peer, std::uint16_t port);
  void acceptAtBackend(std::uint32_t backend);
  void attach(rt::PeerId peer, Fd fd, bool connecting);
  void socketWoken(rt::PeerId peer, std::uint32_t mask);
  bool waitAndServe(Time until);

  const rt::WorkloadSpec& spec_;
  const Report report_;
  const std::unique_ptr<rt::PeerModel> peers_;
  Clock clock_;
  const Epoll epoll_;
  const EventFd nudge_;  // a listener has room, or the server has made a report that no write follows
  const OwnedFd timer_;
  Time timerSetFor_ = kForever;
  std::vector<Link> links_;  // by peer
  std::vector<Listener> listeners_;
  const std::int64_t backlog_;
  std::vector<std::uint32_t> awaited_;  // the listeners that clients are waiting for
  std::vector<BackendSocket> backends_;
  std::uint64_t unseededDials_ = 0;

  std::uint64_t calls_ = 0;         // on sockets
  bool behind_ = false;             // epoll had more events than one round takes
  std::vector<rt::PeerId> putOff_;  // see receive()
  std::vector<rt::ServerReport> takenReports_;
  ReportSource reportSource_;

  std::mutex reportsMutex_;
  std::vector<rt::ServerReport> reports_;
  std::atomic<bool> anyReports_{false};

  std::mutex dialsMutex_;                                       // for the next two
  std::unordered_map<std::uint32_t, std::uint64_t> dialSeeds_;  // by address
  std::uint32_t dials_ = 0;
};

}  // namespace gmpsim::real
