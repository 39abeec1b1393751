// What the runs of one process share. Handles may outlive their run, so they know it only by its number.
#include "real/library/session.hpp"

#include <sys/socket.h>

namespace gmpsim {
inline namespace library {
namespace detail {
namespace {

std::atomic<std::uint32_t> lastSessionNumber{0};
std::atomic<std::uint32_t> lastObjectId{0};

struct LiveSessions {
  std::mutex mutex;  // also for their orphans
  std::vector<Session*> all;
};

// Never destroyed, as a global Conn may go at any point of the process's exit.
LiveSessions& liveSessions() {
  static auto* const sessions = new LiveSessions;
  return *sessions;
}

}  // namespace

Session::Session(real::LinuxWorld& itsMachine, rt::World& itsWorld, const rt::Config& config,
                 EventLog* itsLog, NameId itsMainName, Main itsMain)
    : Runtime(itsWorld, config, itsLog, itsMainName, std::move(itsMain)),
      machine(itsMachine),
      number(++lastSessionNumber) {
  const std::lock_guard<std::mutex> locked(liveSessions().mutex);
  liveSessions().all.push_back(this);
}

Session::~Session() {
  const std::lock_guard<std::mutex> locked(liveSessions().mutex);
  std::erase(liveSessions().all, this);
}

void Session::orphan(std::unique_ptr<SocketState> socket) {
  if (socket->closed || socket->socket.fd() == kNoFd) return;
  const std::lock_guard<std::mutex> locked(liveSessions().mutex);
  for (Session* session : liveSessions().all) {
    if (session->number != socket->run || session->ended) continue;
    ::shutdown(socket->socket.fd(), SHUT_RDWR);
    session->orphans_.push_back(std::move(socket));
    return;
  }
}

void Session::closeOrphans(rt::M& m) {
  std::vector<std::unique_ptr<SocketState>> taken;
  {
    const std::lock_guard<std::mutex> locked(liveSessions().mutex);
    taken.swap(orphans_);
  }
  for (const auto& each : taken) each->socket.closeUnused(m);
}

void RunBinding::bind(rt::M& m) {
  const std::uint32_t number = sessionOf(m).number;
  std::uint32_t bound = 0;
  if (run_.compare_exchange_strong(bound, number) || bound == number) return;
  throw Error("gmpsim: a Channel, Mutex or WaitGroup belongs to the first run() that uses it");
}

std::uint32_t nextObjectId() { return lastObjectId.fetch_add(1, std::memory_order_relaxed); }

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
