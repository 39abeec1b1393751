#include "sim/peer_links.hpp"

#include <algorithm>

namespace gmpsim::sim {

void PeerLinks::runDue(Time now) {
  clock_.now = now;
  peers_->runDue(now);
  if (!threadCosts_) deliverWakeUps();
}

void PeerLinks::deliverWakeUps() {
  while (!wakeUps_.empty()) deliverOne(clock_.now);
}

void PeerLinks::deliverOne(Time now) {
  clock_.now = now;
  const WakeUp wakeUp = wakeUps_.front();
  wakeUps_.pop_front();
  if (wakeUp.connected) {
    peers_->connected(wakeUp.peer, now, IoError::None);
  } else {
    peers_->ready(wakeUp.peer, now);
  }
}

void PeerLinks::recordIn(SocketRecord& record) {
  record_ = &record;
  kernel_.recorder = [this](Fd fd, const SocketState& state, const Packet& packet) {
    record_->add(
        {.eventsBefore = log_.count(), .time = clock_.now, .fd = fd, .state = state, .packet = packet});
  };
}

void PeerLinks::noteCrossing(const rt::Crossing& crossing) {
  if (record_ == nullptr) return;
  const Packet packet{crossing.kind == rt::Crossing::Kind::Connect ? Packet::Kind::Syn : Packet::Kind::Data,
                      crossing.kind != rt::Crossing::Kind::Reply, crossing.peer, crossing.bytes};
  record_->add(Flight{packet, crossing.from, crossing.until});
}

rt::IoResult PeerLinks::dial(const rt::PeerAddress& backend) {
  const rt::PeerId peer = peers_->addBackendEnd(backend.index, backend.seed);
  if (record_ != nullptr) record_->noteDial(peer, backend.index);
  const rt::IoResult result = kernel_.connect(peer);
  setLink(peer, kernel_.linkOf(static_cast<Fd>(result.value)));
  outsideWoken(peer);
  if (threadCosts_) cost_ += threadCosts_->accept(true);
  return result;
}

void PeerLinks::observe(rt::M& m, const rt::ServerReport& report, bool quiet) {
  peers_->take(report, std::max(clock_.now, m.clock));
  if (quiet || threadCosts_) hooks_.peersChanged(m);
}

void PeerLinks::setLink(rt::PeerId peer, LinkId link) {
  if (peer >= links_.size()) links_.resize(peer + 1);
  links_[peer] = link;
}

void PeerLinks::outsideConnected(std::uint32_t tag, LinkId link) {
  setLink(tag, link);
  wakeUps_.push_back({tag, true});
}

void PeerLinks::connect(rt::PeerId peer, std::uint32_t listener) {
  kernel_.connectFromOutside(listener, peer);
  if (threadCosts_) cost_ += threadCosts_->connect();
}

rt::IoResult PeerLinks::send(rt::PeerId peer, std::int64_t bytes) {
  const rt::IoResult result = kernel_.write(links_[peer], Side::Outside, bytes);
  if (threadCosts_) cost_ += threadCosts_->write(clock_.now, result.value);
  return result;
}

rt::IoResult PeerLinks::receive(rt::PeerId peer, std::int64_t bytes) {
  const rt::IoResult result = kernel_.read(links_[peer], Side::Outside, bytes);
  if (threadCosts_) cost_ += threadCosts_->read(result.value);
  return result;
}

void PeerLinks::shutdown(rt::PeerId peer) {
  kernel_.shutdown(links_[peer], Side::Outside);
  if (threadCosts_) cost_ += threadCosts_->shutdown();
}

void PeerLinks::close(rt::PeerId peer, bool reset) {
  kernel_.close(links_[peer], Side::Outside, reset);
  if (threadCosts_) cost_ += threadCosts_->close();
}

}  // namespace gmpsim::sim
