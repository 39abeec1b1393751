#include "analysis/requests/http1_requests.hpp"

namespace gmpsim {

void Http1Requests::see(const Sighting& sighting) {
  if (!sighting.has(Trait::Http1Connection)) return;
  Connection& connection = connections_[sighting.g()];
  if (sighting.has(Trait::Multiplexed) || sighting.has(Trait::Hijacks)) connection = {.upgraded = true};
  if (connection.upgraded) return;
  if (sighting.has(Trait::Handshake) && !sighting.has(Trait::Http1Body)) {
    connection.between = true;
  } else if (sighting.has(Trait::Http1Input) && !sighting.has(Trait::Http1Body)) {
    seeInput(sighting, connection);
  } else {
    seeWork(sighting, connection);
  }
}

void Http1Requests::seeInput(const Sighting& sighting, Connection& connection) {
  std::optional<Request>& request = connection.request;
  connection.between = true;
  if (request && request->handled) finish(sighting.g(), connection, Ending::Completed);
  if (sighting.calls(Call::Read)) {
    if (!request) request = {sighting.input.take()};
    ++request->reads;
  } else if (sighting.waitsToRead() && request) {
    --request->reads;
    if (request->reads == 0) request.reset();
  }
}

void Http1Requests::seeWork(const Sighting& sighting, Connection& connection) {
  const bool startsWatch = sighting.has(Trait::Http1StartsWatch);
  const bool writes = sighting.calls(Call::Write) && sighting.has(Trait::Http1Output);
  std::optional<Request>& request = connection.request;
  // The next request was in the buffer already, behind this one.
  if (startsWatch && request && request->watched && request->lastWrite != kForever) {
    const Time previousEnd = request->lastWrite;
    finish(sighting.g(), connection, Ending::Completed);
    request = {Arrival{previousEnd}};
  }
  if (!request && connection.between && (startsWatch || writes || sighting.has(Trait::Http1Body)))
    request = {sighting.input.take()};
  if (!request) return;
  request->handler.see(sighting);
  request->handled |= startsWatch || writes || sighting.has(Trait::Http1Body);
  request->watched |= startsWatch;
  request->finishing = sighting.has(Trait::Http1Finishes);
  if (!sighting.calls(Call::Close)) request->lastSeen = found_.now();
  if (writes) request->lastWrite = found_.now();
}

void Http1Requests::finish(GId g, Connection& connection, Ending ending) {
  const Request request = *connection.request;
  connection.request.reset();
  if (request.handler.profiles()) return;
  // With no write of its own, another goroutine wrote for it, or its handler gave up.
  Time end = request.lastWrite != kForever ? request.lastWrite : request.lastSeen;
  if (ending == Ending::Unfinished) end = found_.now();
  found_.add({request.arrival, request.handler.stack(), g, end, ending});
}

void Http1Requests::exit(GId g) {
  Connection* connection = connections_.find(g);
  if (connection == nullptr) return;
  if (const std::optional<Request>& request = connection->request; request && request->handled) {
    const bool answered = request->lastWrite != kForever || request->finishing;
    finish(g, *connection, answered ? Ending::Completed : Ending::Failed);
  }
  connections_.erase(g);
}

void Http1Requests::leaveUnfinished(const GSpan& span, Input& input) {
  Connection* connection = connections_.find(span.g);
  if (connection == nullptr || connection->upgraded) return;
  std::optional<Request>& request = connection->request;
  const bool justWoken =
      span.status == GStatus::Runnable && span.reason == WaitReason::NetRead && span.waker == kNoG;
  if (!request && connection->between && justWoken) request = {input.take()};
  if (!request) return;
  const bool answered = request->finishing && request->lastWrite != kForever;
  finish(span.g, *connection, answered ? Ending::Completed : Ending::Unfinished);
}

}  // namespace gmpsim
