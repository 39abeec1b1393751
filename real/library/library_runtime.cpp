// What the runs of one process share. Handles may outlive their run, so they know it only by its number.
#include "real/library/library_runtime.hpp"

#include <sys/socket.h>

namespace gmpsim {
inline namespace library {
namespace detail {
namespace {

std::atomic<std::uint32_t> lastRunNumber{0};
std::atomic<std::uint32_t> lastObjectId{0};

struct LiveRuntimes {
  std::mutex mutex;  // also for their orphans
  std::vector<LibraryRuntime*> all;
};

// Never destroyed, as a global Conn may go at any point of the process's exit.
LiveRuntimes& liveRuntimes() {
  static auto* const runtimes = new LiveRuntimes;
  return *runtimes;
}

}  // namespace

LibraryRuntime::LibraryRuntime(real::Runner& runner, real::LinuxSockets& itsSockets, const rt::Config& config,
                               NameId itsMainName, Main itsMain)
    : Runtime(runner.world(), config, runner.log(), itsMainName, std::move(itsMain)),
      sockets(itsSockets),
      turns(runner.recorder()),
      number(++lastRunNumber) {
  const std::lock_guard<std::mutex> locked(liveRuntimes().mutex);
  liveRuntimes().all.push_back(this);
}

LibraryRuntime::~LibraryRuntime() {
  const std::lock_guard<std::mutex> locked(liveRuntimes().mutex);
  std::erase(liveRuntimes().all, this);
}

void LibraryRuntime::orphan(std::unique_ptr<SocketState> socket) {
  if (socket->closed || socket->socket.fd() == kNoFd) return;
  const std::lock_guard<std::mutex> locked(liveRuntimes().mutex);
  for (LibraryRuntime* runtime : liveRuntimes().all) {
    if (runtime->number != socket->run || runtime->ended) continue;
    ::shutdown(socket->socket.fd(), SHUT_RDWR);
    runtime->orphans_.push_back(std::move(socket));
    return;
  }
}

void LibraryRuntime::closeOrphans(rt::M& m) {
  std::vector<std::unique_ptr<SocketState>> taken;
  {
    const std::lock_guard<std::mutex> locked(liveRuntimes().mutex);
    taken.swap(orphans_);
  }
  for (const auto& each : taken) each->socket.closeUnused(m);
}

void RunBinding::bind(rt::M& m) {
  const std::uint32_t number = runtimeOf(m).number;
  std::uint32_t bound = 0;
  if (run_.compare_exchange_strong(bound, number) || bound == number) return;
  throw Error("gmpsim: a Channel, Mutex or WaitGroup belongs to the first run() that uses it");
}

std::uint32_t nextObjectId() { return lastObjectId.fetch_add(1, std::memory_order_relaxed); }

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
