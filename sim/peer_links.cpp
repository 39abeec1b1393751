#include "sim/peer_links.hpp"

#include <algorithm>

namespace gmpsim::sim {

void PeerLinks::runDue(Time now) {
  clock_.now = now;
  peers_->runDue(now);
  if (!wakeUps_.empty()) deliverWakeUps();
}

void PeerLinks::deliverWakeUps() {
  for (std::size_t i = 0; i < wakeUps_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    const WakeUp wakeUp = wakeUps_[i];
    if (wakeUp.connected) {
      peers_->connected(wakeUp.peer, clock_.now, IoError::None);
    } else {
      peers_->ready(wakeUp.peer, clock_.now);
    }
  }
  wakeUps_.clear();
}

rt::IoResult PeerLinks::dial(const rt::PeerAddress& backend) {
  const rt::PeerId peer = peers_->addBackendEnd(backend.index, backend.seed);
  const rt::IoResult result = kernel_.connect(peer);
  setLink(peer, kernel_.linkOf(static_cast<Fd>(result.value)));
  outsideWoken(peer);
  return result;
}

void PeerLinks::observe(rt::M& m, const rt::ServerReport& report, bool quiet) {
  peers_->take(report, std::max(clock_.now, m.clock));
  if (quiet) hooks_.peersChanged(m);
}

void PeerLinks::setLink(rt::PeerId peer, LinkId link) {
  if (peer >= links_.size()) links_.resize(peer + 1);
  links_[peer] = link;
}

void PeerLinks::outsideConnected(std::uint32_t tag, LinkId link) {
  setLink(tag, link);
  wakeUps_.push_back({tag, true});
}

rt::IoResult PeerLinks::send(rt::PeerId peer, std::int64_t bytes) {
  return kernel_.write(links_[peer], Side::Outside, bytes);
}

rt::IoResult PeerLinks::receive(rt::PeerId peer, std::int64_t bytes) {
  return kernel_.read(links_[peer], Side::Outside, bytes);
}

}  // namespace gmpsim::sim
