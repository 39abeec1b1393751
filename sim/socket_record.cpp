#include "sim/socket_record.hpp"

#include <algorithm>

#include "workload/scenario/scenario.hpp"

namespace gmpsim::sim {
namespace {

template <class Entry>
Entry& grownTo(std::vector<Entry>& table, std::size_t key) {
  if (key >= table.size()) table.resize(key + 1);
  return table[key];
}

}  // namespace

SocketRecord::SocketRecord(const Scenario& scenario, std::size_t mostChanges)
    : receiveBuffer(scenario.machine.receiveBuffer),
      sendBuffer(scenario.machine.sendBuffer),
      backlog(scenario.machine.backlog),
      mostChanges_(mostChanges) {
  for (const ClientGroup& group : scenario.clients)
    clients_.push_back({group.name, group.firstConnection, group.connections, group.listener});
  for (const Backend& backend : scenario.backends) backends_.push_back(backend.name);
}

void SocketRecord::add(SocketChange change) {
  if (changes_.size() + flights_.size() >= mostChanges_) {
    fullAt_ = std::min(fullAt_, change.time);
    return;
  }
  const auto index = static_cast<std::uint32_t>(changes_.size());
  change.openSockets = changes_.empty() ? 0 : changes_.back().openSockets;
  if (change.fd != kNoFd) {
    SocketState& state = change.state;
    if (state.role == SocketRole::Accepted && clientsOf(state.peer) == nullptr) {
      state.role = SocketRole::Dialed;
      state.address = backendOfPeer_[state.peer];
    }
    const SocketState* before = stateOf(change.fd, index);
    const bool wasOpen = before != nullptr && before->open;
    if (wasOpen && !state.open) --change.openSockets;
    if (!wasOpen && state.open) {
      ++change.openSockets;
      if (state.role == SocketRole::Listener) grownTo(openingsByListener_, state.address).push_back(index);
      if (state.role == SocketRole::Accepted) grownTo(openingsByClient_, state.peer).push_back(index);
    }
    grownTo(byFd_, static_cast<std::size_t>(change.fd)).push_back(index);
  }
  changes_.push_back(change);
}

void SocketRecord::add(const Flight& flight) {
  if (changes_.size() + flights_.size() >= mostChanges_) {
    fullAt_ = std::min(fullAt_, flight.sent);
  } else if (flight.arrives > flight.sent) {
    flights_.push_back(flight);
  }
}

void SocketRecord::noteDial(rt::PeerId peer, std::uint32_t backend) {
  grownTo(backendOfPeer_, peer) = backend;
}

// A script's packet is reported only as it arrives.
void SocketRecord::finish() {
  std::stable_sort(flights_.begin(), flights_.end(),
                   [](const Flight& a, const Flight& b) { return a.sent < b.sent; });
}

const SocketChange* SocketRecord::latest(const Index& index, std::size_t key, std::size_t count) const {
  if (key >= index.size()) return nullptr;
  const auto later = std::lower_bound(index[key].begin(), index[key].end(), count);
  return later == index[key].begin() ? nullptr : &changes_[*(later - 1)];
}

const SocketState* SocketRecord::stateOf(Fd fd, std::size_t count) const {
  const SocketChange* change = latest(byFd_, static_cast<std::size_t>(fd), count);
  return change == nullptr ? nullptr : &change->state;
}

Fd SocketRecord::socketFor(rt::PeerId client, std::size_t count) const {
  const Clients* group = clientsOf(client);
  if (group == nullptr) return kNoFd;
  // Either fd may have been closed since, and given to another socket.
  if (const SocketChange* accepted = latest(openingsByClient_, client, count)) {
    const SocketState& now = *stateOf(accepted->fd, count);
    if (now.open && now.role == SocketRole::Accepted && now.peer == client && !now.peerClosed)
      return accepted->fd;
  }
  if (const SocketChange* listened = latest(openingsByListener_, group->listener, count)) {
    const SocketState& now = *stateOf(listened->fd, count);
    if (now.open && now.role == SocketRole::Listener && now.address == group->listener) return listened->fd;
  }
  return kNoFd;
}

std::vector<Flight> SocketRecord::flightsAt(Time time, std::size_t most) const {
  const auto end = std::partition_point(flights_.begin(), flights_.end(),
                                        [time](const Flight& flight) { return flight.sent <= time; });
  std::vector<Flight> found;
  std::copy_if(end - std::min(end - flights_.begin(), static_cast<std::ptrdiff_t>(most)), end,
               std::back_inserter(found), [time](const Flight& flight) { return time <= flight.arrives; });
  return found;
}

const SocketRecord::Clients* SocketRecord::clientsOf(rt::PeerId peer) const {
  const auto found = std::partition_point(clients_.begin(), clients_.end(), [peer](const Clients& group) {
    return group.first + group.count <= peer;
  });
  return found == clients_.end() ? nullptr : &*found;
}

}  // namespace gmpsim::sim
