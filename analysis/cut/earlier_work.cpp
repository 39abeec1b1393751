#include "analysis/cut/earlier_work.hpp"

#include <algorithm>

#include "analysis/state/terms.hpp"

namespace gmpsim {
namespace {

template <class Fields>
Event withFields(const Event& event, const Fields& fields) {
  return Event::make(event.t, event.m, event.p, event.g, fields);
}

void countDown(std::int64_t& count) { count = std::max<std::int64_t>(count - 1, 0); }

}  // namespace

void EarlierWork::note(const Event& event) {
  if (event.is<ev::RequestStart>()) {
    Connection& its = connection(event.as<ev::RequestStart>().connection);
    ++its.toArrive;
    ++its.toEnd;
  } else if (event.is<ev::RequestArrive>()) {
    const auto arrival = event.as<ev::RequestArrive>();
    Connection& its = connection(arrival.connection);
    countDown(its.toArrive);
    its.unread += arrival.bytes;
    if (arrival.reply == kReportedReply) {
      ++its.toDelimit;
    } else if (arrival.reply != kStreamedReply) {
      its.unwritten += arrival.reply;
    }
  } else if (event.is<ev::Reply>()) {
    countDown(connection(event.as<ev::Reply>().connection).toDelimit);
  } else if (event.is<ev::RequestDone>()) {
    noteEnd(connection(event.as<ev::RequestDone>().connection));
  } else if (event.is<ev::RequestRetry>()) {
    noteEnd(connection(event.as<ev::RequestRetry>().connection));
  } else if (event.is<ev::Accepted>()) {
    const auto accepted = event.as<ev::Accepted>();
    connection(accepted.connection).fd = accepted.fd;
    byFd_[accepted.fd] = static_cast<ConnectionId>(accepted.connection);
  } else if (event.is<ev::Conn>()) {
    noteConnecting(event.as<ev::Conn>());
  } else if (const auto result = resultIn(event)) {
    noteCall(*result);
  }
}

void EarlierWork::noteEnd(Connection& its) {
  countDown(its.toEnd);
  // One that fails may never have arrived, or been answered.
  its.toArrive = std::min(its.toArrive, its.toEnd);
  its.toDelimit = std::min(its.toDelimit, its.toEnd);
}

void EarlierWork::noteConnecting(const ev::Conn& conn) {
  if (conn.phase != ConnPhase::Connecting) return;
  Connection& its = connection(conn.connection);
  its = {.toArrive = its.toArrive, .toEnd = its.toEnd};
}

void EarlierWork::noteCall(const ev::GSysret& call) {
  const ConnectionId* id = byFd_.find(call.fd);
  if (id == nullptr) return;
  Connection& its = connection(*id);
  if (call.call == Call::Close) byFd_.erase(call.fd);
  if (its.fd != call.fd) return;  // the client has connected again
  if (call.call == Call::Read) its.unread -= call.value;
  if (call.call != Call::Write) return;
  its.unwritten -= call.value;
  its.writtenBefore += call.value;
}

void EarlierWork::restateConnections(Restatement& restatement) const {
  std::vector<std::pair<ConnectionId, Fd>> open;
  byFd_.forEach([&](Fd fd, ConnectionId id) {
    if (connections_.find(id)->fd == fd) open.emplace_back(id, fd);
  });
  std::sort(open.begin(), open.end());
  for (const auto& [id, fd] : open) restatement.add(kNoM, kNoP, kNoG, ev::Accepted{id, fd});
}

void EarlierWork::passOn(const Event& event, std::vector<Event>& out) {
  switch (event.kind()) {
    case Kind::SpanEnd:
      if (!beganEarlier(event, event.as<ev::SpanEnd>().duration)) out.push_back(event);
      return;
    case Kind::TaskEnd:
      if (!beganEarlier(event, event.as<ev::TaskEnd>().duration)) out.push_back(event);
      return;
    case Kind::ServedArrival:
    case Kind::ServedHandler:
      return ofNextServed_.push_back(event);
    case Kind::Served:
      if (const auto served = event.as<ev::Served>(); !beganEarlier(event, served.latency + served.ago)) {
        out.insert(out.end(), ofNextServed_.begin(), ofNextServed_.end());
        out.push_back(event);
      }
      return ofNextServed_.clear();
    case Kind::RequestWait:
      return passOnUnlessEarlier(event, event.as<ev::RequestWait>().late, out);
    case Kind::RequestResume:
      return passOnUnlessEarlier(event, event.as<ev::RequestResume>().late, out);
    case Kind::RequestStart:
      return passOnUnlessEarlier(event, event.as<ev::RequestStart>().late, out);
    case Kind::RequestRetry:
      return passOnUnlessEarlier(event, event.as<ev::RequestRetry>().latency, out);
    case Kind::StreamEnd: {
      auto end = event.as<ev::StreamEnd>();
      end.written -= std::min(connection(end.connection).writtenBefore, end.written);
      return ofNextDone_.push_back(withFields(event, end));
    }
    case Kind::RequestDone: {
      const Duration latency = event.as<ev::RequestDone>().latency;
      if (!beganEarlier(event, latency)) out.insert(out.end(), ofNextDone_.begin(), ofNextDone_.end());
      ofNextDone_.clear();
      return passOnUnlessEarlier(event, latency, out);
    }
    case Kind::RequestArrive:
    case Kind::Reply:
      return passOnBytes(event, out);
    case Kind::Conn:
      noteConnecting(event.as<ev::Conn>());
      return out.push_back(event);
    case Kind::RunEnd: {
      auto end = event.as<ev::RunEnd>();
      end.cpu = 0;  // it is that of the whole run
      return out.push_back(withFields(event, end));
    }
    default:
      return out.push_back(event);
  }
}

void EarlierWork::passOnUnlessEarlier(const Event& event, Duration age, std::vector<Event>& out) {
  if (beganEarlier(event, age)) return note(event);
  out.push_back(event);
}

void EarlierWork::passOnBytes(const Event& event, std::vector<Event>& out) {
  if (event.is<ev::RequestArrive>()) {
    auto arrival = event.as<ev::RequestArrive>();
    Connection& its = connection(arrival.connection);
    if (its.toArrive > 0) return note(event);
    arrival.bytes += its.unread;
    if (arrival.reply != kReportedReply && arrival.reply != kStreamedReply) arrival.reply += its.unwritten;
    its.unread = its.unwritten = 0;
    out.push_back(withFields(event, arrival));
  } else {
    auto reply = event.as<ev::Reply>();
    const Connection& its = connection(reply.connection);
    if (its.toDelimit > 0) return note(event);
    reply.written -= std::min(its.writtenBefore, reply.written);
    out.push_back(withFields(event, reply));
  }
}

}  // namespace gmpsim
