#include "ui/model/socket_text.hpp"

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/tones.hpp"

namespace gmpsim::ui {
namespace {

// What a system call returns, as Linux calls it.
std::string errnoName(IoError error) {
  switch (error) {
    case IoError::Again:
      return "EAGAIN";
    case IoError::Eof:
      return "EOF";
    case IoError::Reset:
      return "ECONNRESET";
    case IoError::BrokenPipe:
      return "EPIPE";
    case IoError::Refused:
      return "ECONNREFUSED";
    case IoError::Interrupted:
      return "EINTR";
    case IoError::Aborted:
      return "ECONNABORTED";
    case IoError::InProgress:
      return "EINPROGRESS";
    default:
      return wordsOf(error);
  }
}

}  // namespace

std::string packetLabel(const sim::Packet& packet) {
  switch (packet.kind) {
    case sim::Packet::Kind::Syn:
      return "SYN";
    case sim::Packet::Kind::Fin:
      return "FIN";
    case sim::Packet::Kind::Reset:
      return "RST";
    default:
      return packet.bytes == 0 ? say("kernel.packet.reply", "reply") : formatBytes(packet.bytes);
  }
}

std::string packetTip(const sim::Packet& packet) {
  switch (packet.kind) {
    case sim::Packet::Kind::Syn:
      return say("kernel.packet.syn", "SYN asks for a new connection.");
    case sim::Packet::Kind::Fin:
      return say("kernel.packet.fin", "FIN says that its sender will send nothing more.");
    case sim::Packet::Kind::Reset:
      return say("kernel.packet.reset", "RST ends the connection at once.");
    default:
      return say("kernel.packet.data",
                 "The bytes of one write. A real network would cut them into smaller packets.");
  }
}

std::string callResultText(const ev::GSysret& result) {
  if (result.error != IoError::None) return errnoName(result.error);
  const auto value = static_cast<std::int64_t>(result.value);
  if (result.call == Call::Accept) return refText(Ref::fd(value));
  return result.call == Call::Read || result.call == Call::Write ? formatBytes(value) : "";
}

}  // namespace gmpsim::ui
