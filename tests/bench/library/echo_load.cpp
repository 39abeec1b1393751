// Starts an echo server, keeps one 64-byte request in flight on each connection, and prints what the server
// has used. The server and this client get a CPU each.
//   usage: bench-echo-load CONNECTIONS SECONDS SERVER [ARGUMENT...]
#include <sched.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <vector>

#include "core/base/error.hpp"
#include "real/os.hpp"
#include "real/tcp.hpp"

namespace gmpsim::real {
namespace {

// To the `place`-th of the CPUs that the process may use, or to the last.
void pinTo(int place) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  cpu_set_t one;
  for (int cpu = 0; cpu < CPU_SETSIZE && place >= 0; ++cpu) {
    if (!CPU_ISSET(cpu, &allowed)) continue;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    --place;
  }
  sched_setaffinity(0, sizeof one, &one);
}

class MeasuredServer {
 public:
  struct Usage {
    double user = 0;  // microseconds
    double system = 0;
    double resident = 0;  // bytes
  };

  explicit MeasuredServer(char** command) {
    std::array<int, 2> output{};
    orFail(pipe(output.data()), "make a pipe");
    pid_ = orFail(fork(), "start the server");
    if (pid_ == 0) {
      pinTo(0);
      dup2(output[1], STDOUT_FILENO);
      execvp(command[0], command);
      _exit(127);
    }
    close(output[1]);
    if (std::fscanf(fdopen(output[0], "r"), "listening on 127.0.0.1:%hu", &port) != 1) {
      throw Error(std::string(command[0]) + " has not told its port");
    }
  }
  MeasuredServer(const MeasuredServer&) = delete;
  ~MeasuredServer() {
    kill(pid_, SIGTERM);
    waitpid(pid_, nullptr, 0);
  }

  [[nodiscard]] Usage usage() const {
    const double tick = 1e6 / static_cast<double>(sysconf(_SC_CLK_TCK));
    return {numberAfter("stat", ")", 11) * tick, numberAfter("stat", ")", 12) * tick,
            numberAfter("smaps_rollup", "Rss:", 0) * 1024};
  }

  std::uint16_t port = 0;

 private:
  // The number that is `skipped` words after the first word that ends in `ending`.
  [[nodiscard]] double numberAfter(const char* file, std::string_view ending, int skipped) const {
    std::ifstream in("/proc/" + std::to_string(pid_) + '/' + file);
    std::string word;
    while (in >> word && !word.ends_with(ending)) continue;
    for (; skipped >= 0; --skipped) in >> word;
    return std::stod(word);
  }

  pid_t pid_ = 0;
};

class EchoLoad {
 public:
  // Each connection has had one reply when this returns.
  EchoLoad(int connections, std::uint16_t port) {
    const sockaddr_in address = tcp::ipv4(INADDR_LOOPBACK, port);
    for (int i = 0; i < connections; ++i) {
      const Fd fd = fds_.emplace_back(orFail(socket(AF_INET, SOCK_STREAM, 0), "open a socket")).get();
      tcp::resetOnClose(fd);  // leaves no port in TIME_WAIT
      orFail(connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");
      ask(fd);
      takeReply(fd);
      epoll_.add(fd, EPOLLIN | EPOLLET, fd);
    }
  }

  void begin() {
    for (const OwnedFd& fd : fds_) ask(fd.get());
  }
  // Gives the number of replies.
  double keepUp(Duration length) {
    std::array<epoll_event, 128> events{};
    double replies = 0;
    for (const Time end = readClock() + length; readClock() < end;) {
      const int count = epoll_wait(epoll_.fd(), events.data(), events.size(), 100);
      for (int i = 0; i < count; ++i, ++replies) {
        takeReply(static_cast<Fd>(events[i].data.u64));
        ask(static_cast<Fd>(events[i].data.u64));
      }
    }
    return replies;
  }

 private:
  void ask(Fd fd) {
    orFail(static_cast<int>(send(fd, message_.data(), message_.size(), MSG_NOSIGNAL)), "send");
  }
  void takeReply(Fd fd) {
    if (recv(fd, message_.data(), message_.size(), MSG_WAITALL) != std::ssize(message_)) {
      throw Error("the server has dropped a connection");
    }
  }

  Epoll epoll_;
  std::vector<OwnedFd> fds_;
  std::array<char, 64> message_{};
};

void measureEcho(int connections, double seconds, char** command) {
  raiseDescriptorLimit();
  const MeasuredServer server(command);
  pinTo(1);
  const EchoLoad first(1, server.port);  // what the first connection sets up is not the others' memory
  const double empty = server.usage().resident;
  EchoLoad load(connections, server.port);
  const double idle = server.usage().resident;
  load.begin();
  load.keepUp(200 * kMillisecond);
  const MeasuredServer::Usage before = server.usage();
  const double replies = load.keepUp(static_cast<Duration>(seconds * kSecond));
  const MeasuredServer::Usage after = server.usage();
  const double user = (after.user - before.user) / replies;
  std::printf("{\"requests\": %.0f, \"user_us\": %f, \"total_us\": %f, \"idle_bytes\": %f}\n", replies, user,
              user + (after.system - before.system) / replies, (idle - empty) / connections);
}

}  // namespace
}  // namespace gmpsim::real

int main(int argc, char** argv) try {
  if (argc < 4) throw gmpsim::Error("usage: bench-echo-load CONNECTIONS SECONDS SERVER [ARGUMENT...]");
  gmpsim::real::measureEcho(std::stoi(argv[1]), std::stod(argv[2]), argv + 3);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
