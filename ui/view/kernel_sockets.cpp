// The half of the kernel scene that is the same for any poller: a row for each socket, from its client to the
// goroutines that use it.
#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/poller_words.hpp"
#include "ui/model/kernel_state.hpp"
#include "ui/model/socket_text.hpp"
#include "ui/view/kernel.hpp"
#include "ui/view/token_view.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kSocketsHeading = 38, kSocketRow = 60;
// A row has two lines, the buffers and the goroutines, with room for an arrow between them.
constexpr float kSocketLine = 20, kSocketArrow = 12;

class SocketsView : public TokenView {
 public:
  SocketsView(Canvas& canvas, const Player& player) : TokenView(canvas, player, false) {}

  void draw(Rect area) {
    constexpr float kClientsShare = 0.22F, kNetworkShare = 0.16F, kSeam = 3;
    const auto rows = static_cast<std::size_t>(std::max((area.h - kSocketsHeading) / kSocketRow, 1.F));
    const SocketsInView sockets = socketsAt(player_, rows);
    const float width = area.w;
    const Rect clients =
        card(area.takeLeft(std::floor(width * kClientsShare), kSeam), "clients",
             {say("kernel.clients.title", "Clients")},
             say("kernel.clients.tip",
                 "The other end of each connection: a client, or a backend that the program has dialled."));
    const Rect network = area.takeLeft(std::floor(width * kNetworkShare), kSeam);
    drawNetworkHeading(network, sockets.bytes);
    const Rect table = drawHeading(area, sockets);
    for (std::size_t i = 0; i < sockets.shown.size(); ++i) {
      const float y = area.y + kSocketsHeading + kSocketRow * static_cast<float>(i);
      const auto rowOf = [y](Rect column) {
        return Rect{column.x, y, column.w, 2 * kSocketLine + kSocketArrow};
      };
      const float above = y - (kSocketRow - rowOf(table).h) / 2;
      if (i > 0) canvas_.line({table.x, above}, {table.right(), above}, color::kLine);
      drawPeer(rowOf(clients.inset(-4, 0)), sockets.shown[i]);
      drawWire(rowOf(network), sockets.shown[i]);
      drawSocket(rowOf(table), sockets.shown[i]);
    }
  }

 private:
  struct Columns {
    Rect name, receive, send;
  };

  [[nodiscard]] Columns columnsOf(Rect row) const {
    const std::vector<Lane>& fds = run_.lanes().of(Section::Fds);
    const Rect name = row.takeLeft(tokenWidth(fds.empty() ? Ref::fd(0) : fds.back().ref), 4);
    const Rect receive = row.takeLeft(std::floor((row.w - kGap) / 2), kGap);
    return {name, receive, row};
  }

  void drawNetworkHeading(Rect column, SocketsInView::Bytes bytes) {
    canvas_.anchor("packets", column);
    canvas_.tip(column, say("kernel.packets.tip",
                            "Packets on their way. One takes time only if its client has a delay; any other "
                            "arrives as it is sent."));
    column.takeTop(2);
    write(column.takeTop(kCaption - 2), {say("kernel.packets.title", "Packets")},
          {Font::SmallBold, color::kMuted, Align::Center});
    if (bytes == SocketsInView::Bytes::Known) return;
    write(column.takeTop(pitchOf(Font::Small)), {say("machine.unknown", "unknown")},
          {Font::Small, color::kFaint, Align::Center});
  }

  // Returns the room of the rows.
  Rect drawHeading(Rect area, const SocketsInView& sockets) {
    const std::string title = sockets.others == 0
                                  ? say("kernel.sockets.title", "Sockets")
                                  : say("kernel.sockets.some", "Sockets ({} more are not shown)",
                                        formatCount(static_cast<std::int64_t>(sockets.others)));
    Rect room = card(area, "sockets",
                     {title, say("kernel.sockets.title", "Sockets") + " " + moreText(sockets.others)},
                     say("kernel.sockets.tip",
                         "The kernel keeps two buffers for each connection. A read takes bytes from one, and "
                         "a write adds bytes to the other."));
    unknownTip_ = sockets.bytes == SocketsInView::Bytes::PastTheRecord
                      ? say("kernel.buffer.past_the_record",
                            "The buffers are kept only for the first part of a long run.")
                      : say("kernel.buffer.not_recorded",
                            "A trace does not record the buffers. They are known only for an ordinary run "
                            "that this window has simulated.");
    const Rect captions = room.takeTop(heightOf(Font::Small));
    if (sockets.shown.empty()) {
      if (sockets.others == 0)
        write(captions, {say("machine.netpoll.no_socket", "no socket is open")}, kFaintPen);
      return room;
    }
    const Columns columns = columnsOf(captions);
    write(columns.receive, {say("kernel.buffer.receive", "receive buffer")}, kNotePen);
    write(columns.send, {say("kernel.buffer.send", "send buffer")}, kNotePen);
    return room;
  }

  void drawPeer(Rect cell, const SocketInView& socket) {
    if (socket.peer.empty()) return;
    canvas_.anchor(anchorName("client", Ref::fd(socket.fd)), cell);
    const Rect name = cell.takeTop(kSocketLine, 2);
    const bool gone = socket.state && socket.state->peerClosed;
    canvas_.box(name, color::kControl, 4);
    const Rect inner = name.inset(2, 0);
    const Font font = canvas_.width(socket.peer, Font::Body) <= inner.w ? Font::Body : Font::Small;
    canvas_.text(inner, socket.peer, {font, gone ? color::kFaint : color::kText, Align::Center});
    if (!socket.state) return;
    const auto note = [&](const std::string& text, const std::string& tip) {
      const float height = canvas_.paragraph(cell, text, kNotePen);
      canvas_.tip(cell.takeTop(height), tip);
    };
    cell = cell.inset(2, 0);
    cell.h += kGap;
    if (gone)
      note(say("kernel.socket.closed", "closed"),
           say("kernel.client.closed_tip", "It has closed its end of the connection."));
    if (const std::int64_t bytes = socket.state->peerReceived; bytes > 0) {
      note(say("kernel.buffer.unread", "{} unread", formatBytes(bytes)),
           say("kernel.client.unread_tip", "Its own receive buffer holds {} bytes that it has not read.",
               formatCount(bytes)));
    }
    if (const std::int64_t bytes = socket.state->peerSending; bytes > 0) {
      note(say("kernel.buffer.unsent", "{} unsent", formatBytes(bytes)),
           say("kernel.client.unsent_tip",
               "Its own send buffer holds {} bytes for which the socket has no room.", formatCount(bytes)));
    }
  }

  void drawWire(Rect cell, const SocketInView& socket) {
    const Rect first = cell.takeTop(kSocketLine, kGap), second = cell.takeTop(kSocketLine);
    if (socket.inbound) drawPacket(first, socket.fd, *socket.inbound);
    if (socket.outbound) drawPacket(socket.inbound ? second : first, socket.fd, *socket.outbound);
    if (socket.inbound || socket.outbound || socket.peer.empty()) return;
    canvas_.line({first.x, first.center().y}, {first.right(), first.center().y}, color::kDim);
  }

  void drawPacket(Rect lane, Fd fd, const PacketInView& moving) {
    constexpr float kHead = 10, kPacketHeight = 18;
    const sim::Packet& packet = moving.packet;
    const std::string label = packetLabel(packet);
    Rect track = lane.middle(kPacketHeight);
    // The head of the arrow stays clear.
    if (packet.inbound) {
      track.takeRight(kHead);
    } else {
      track.takeLeft(kHead);
    }
    const float width = std::min(labelWidth(label), track.w);
    const Rect chip{track.x + (track.w - width) * (packet.inbound ? moving.way : 1 - moving.way), track.y,
                    width, track.h};
    canvas_.chip(chip, label, packet.kind == sim::Packet::Kind::Reset ? Tone::Syscall : Tone::Unpolled);
    canvas_.tip(chip, packetTip(packet));
    canvas_.anchor(anchorName("packet", Ref::fd(fd)), lane);
    const Position left{lane.x, lane.center().y}, right{lane.right(), lane.center().y};
    canvas_.arrowBehindWords(packet.inbound ? left : right, packet.inbound ? right : left, color::kWhite, 2);
  }

  void drawSocket(Rect row, const SocketInView& socket) {
    const Ref ref = Ref::fd(socket.fd);
    canvas_.anchor(anchorName("socket", ref), row);
    Columns columns = columnsOf(row);
    const Rect name = columns.name.takeTop(kSocketLine, 2);
    const bool closed = socket.state && !socket.state->open;
    if (state_.unpolledSince(socket.fd)) {
      canvas_.chip(name, refText(ref), Tone::Unpolled);
    } else {
      canvas_.token(name, refText(ref), color::kControl, closed ? color::kFaint : color::kAccent, 4);
    }
    place(ref, name, socketTitle(socket.fd, socket.role));
    if (socket.state && socket.state->endOfStream && !closed) {
      const Rect mark = columns.name.takeTop(pitchOf(Font::Small));
      const sim::Packet ending{socket.state->reset ? sim::Packet::Kind::Reset : sim::Packet::Kind::Fin};
      write(mark, {packetLabel(ending)}, {Font::SmallBold, color::kWarning, Align::Center});
      canvas_.tip(mark, packetTip(ending));
    }
    Rect both{columns.receive.x, row.y, row.right() - columns.receive.x, row.h};
    if (closed) {
      write(both.takeTop(kSocketLine), {say("kernel.socket.closed", "closed")}, {Font::Body, color::kFaint});
    } else if (socket.role == SocketRole::Listener) {
      drawAcceptQueue(both.takeTop(kSocketLine), socket);
    } else {
      drawBuffers(columns.receive.takeTop(kSocketLine), columns.send.takeTop(kSocketLine), socket);
    }
    // A reader that is alone has the writer's room too.
    if (socket.reader)
      drawUser((socket.writer ? columns.receive : both).takeBottom(kSocketLine), socket, Direction::Read);
    if (socket.writer) drawUser(columns.send.takeBottom(kSocketLine), socket, Direction::Write);
  }

  // Any content at all tints the bar and fills a sliver, or a few bytes could not be seen in a large buffer.
  void drawBar(Rect bar, std::int64_t content, std::int64_t capacity, Alternatives words) {
    constexpr float kSliver = 5;
    const bool full = content >= capacity;
    const Color fill = full ? color::kWarning : fillOf(Tone::Network);
    canvas_.box(bar, color::kPanel, 3);
    if (content > 0) {
      const float share = static_cast<float>(content) / static_cast<float>(capacity);
      canvas_.box(bar, withAlpha(fill, 0x24), 3);
      canvas_.box({bar.x, bar.y, std::clamp(bar.w * share, std::min(kSliver, bar.w), bar.w), bar.h},
                  withAlpha(fill, 0x70), 3);
    }
    canvas_.outline(bar, content > 0 ? fill : color::kLine, 3);
    const Rect inner = bar.inset(2, 0);
    if (content == 0) return write(inner, words, {Font::Body, color::kFaint, Align::Center});
    const bool roomy = canvas_.width(*words.begin(), Font::Bold) <= inner.w;
    write(inner, words, {roomy ? Font::Bold : Font::SmallBold, color::kText, Align::Center});
  }

  void drawUnknown(Rect bar, const std::string& words) {
    canvas_.outline(bar, color::kLine, 3);
    write(bar, {words}, {Font::Small, color::kFaint, Align::Center});
    canvas_.tip(bar, unknownTip_);
  }

  void drawAcceptQueue(Rect bar, const SocketInView& socket) {
    canvas_.anchor(anchorName("accept_queue", Ref::fd(socket.fd)), bar);
    if (!socket.state) return drawUnknown(bar, say("kernel.accept_queue.unknown", "accept queue: unknown"));
    const std::int64_t waiting = socket.state->accepting, most = run_.sockets()->backlog;
    drawBar(bar, waiting, most,
            {waiting == 0 ? say("kernel.accept_queue.empty", "accept queue: empty")
                          : say("kernel.accept_queue.waiting", "accept queue: {}", formatCount(waiting))});
    canvas_.tip(bar, say("kernel.accept_queue.tip",
                         "Connections that the kernel has made, and the program has not accepted yet. There "
                         "is room for {}.",
                         formatCount(most)));
  }

  void drawBuffers(Rect receive, Rect send, const SocketInView& socket) {
    canvas_.anchor(anchorName("receive_buffer", Ref::fd(socket.fd)), receive);
    canvas_.anchor(anchorName("send_buffer", Ref::fd(socket.fd)), send);
    if (!socket.state) {
      for (const Rect bar : {receive, send}) drawUnknown(bar, say("machine.unknown", "unknown"));
      return;
    }
    const auto buffer = [this](Rect bar, std::int64_t bytes, std::int64_t capacity,
                               const std::string& partly) {
      const std::string size = formatBytes(bytes);
      if (bytes == 0) return drawBar(bar, 0, capacity, {say("machine.empty", "empty")});
      drawBar(bar, bytes, capacity,
              {bytes >= capacity ? say("kernel.buffer.full", "{} full", size) : partly, size});
    };
    const sim::SocketState& state = *socket.state;
    const sim::SocketRecord& record = *run_.sockets();
    buffer(receive, state.received, record.receiveBuffer,
           say("kernel.buffer.unread", "{} unread", formatBytes(state.received)));
    canvas_.tip(receive, say("kernel.buffer.receive_tip",
                             "{} bytes have arrived and are not read yet. There is room for {} in all.",
                             formatCount(state.received), formatCount(record.receiveBuffer)));
    buffer(send, state.sending, record.sendBuffer,
           say("kernel.buffer.unsent", "{} unsent", formatBytes(state.sending)));
    canvas_.tip(send, say("kernel.buffer.send_tip",
                          "{} bytes are written, and wait until the other end has room for them. There is "
                          "room for {} in all.",
                          formatCount(state.sending), formatCount(record.sendBuffer)));
  }

  void drawUser(Rect line, const SocketInView& socket, Direction direction) {
    const bool reads = direction == Direction::Read;
    const SocketUser user = (reads ? socket.reader : socket.writer).value_or(SocketUser{});
    canvas_.anchor(anchorName(reads ? "reader" : "writer", Ref::fd(socket.fd)), line);
    const Rect token = line.takeLeft(gWidth_, 4);
    gToken(token, user.g);
    const Position atToken{token.center().x, token.y}, atBar{token.center().x, token.y - kSocketArrow};
    canvas_.line(atToken, atBar, color::kDim, 2);
    if (!user.call) {
      const std::string parked =
          reads ? say("kernel.user.parked_rg", "parked in rg") : say("kernel.user.parked_wg", "parked in wg");
      return write(line, {parked, say("kernel.user.parked", "parked")}, kNotePen);
    }
    if (user.call == Call::WaitFd) {
      const std::string words = user.result ? say("kernel.user.unblocked", "its thread wakes")
                                            : say("kernel.user.blocked", "blocks its thread");
      return write(line, {words}, {Font::Small});
    }
    const bool onWindows =
        policy_.poller == PollerKind::Iocp && policy_.ioModel == IoModel::Netpoll && !user.ofOperation;
    const std::string_view windowsName = onWindows ? windowsCall(*user.call) : "";
    const std::string call = windowsName.empty() ? nameOf(*user.call) : std::string(windowsName);
    const bool pending = onWindows && user.result && user.result->error == IoError::InProgress;
    std::string result;
    if (user.result) result = pending ? "IO_PENDING" : callResultText(*user.result);
    const bool failed = user.result && user.result->error != IoError::None;
    if (result.empty()) {
      write(line, {call + "()", nameOf(*user.call)}, {Font::Body});
    } else {
      const std::string words =
          fitting({call + "() → " + result, call + " " + result, result}, Font::SmallBold, line.w);
      // A long errno does not fit under the send buffer, so it goes on the other side of the goroutine.
      const bool toTheLeft = !reads && !socket.reader && canvas_.width(words, Font::SmallBold) > line.w;
      const float width = labelWidth(words);
      write(toTheLeft ? Rect{token.x - width, line.y, width, line.h} : line, {words},
            {Font::SmallBold, failed ? color::kWarning : color::kText});
    }
    // The arrow is that of what moves: bytes, or a connection.
    if (failed) canvas_.line(atToken, atBar, color::kWarning, 2);
    if (failed || result.empty()) return;
    canvas_.arrow(reads ? atBar : atToken, reads ? atToken : atBar, color::kWhite, 2);
  }

  std::string unknownTip_;
};

}  // namespace

float socketsHeightFor(std::size_t rows) {
  return kSocketsHeading + kSocketRow * static_cast<float>(rows) + 2;
}

void drawSockets(Canvas& canvas, Rect area, const Player& player) { SocketsView(canvas, player).draw(area); }

}  // namespace gmpsim::ui
