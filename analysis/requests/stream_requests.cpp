#include "analysis/requests/stream_requests.hpp"

#include <algorithm>

namespace gmpsim {

void StreamRequests::see(const Sighting& sighting) {
  if (const GId* connection = writers_.size() == 0 ? nullptr : writers_.find(sighting.g()))
    return seeWriter(sighting, *connection);
  if (Stream* stream = streams_.size() == 0 ? nullptr : streams_.find(sighting.g())) {
    stream->handler.see(sighting);
    const bool wakesWriter =
        sighting.has(Trait::WakesWriter) && sighting.has(Trait::Multiplexed) && sighting.woken != nullptr;
    if (wakesWriter) {
      writers_[sighting.woken->g] = stream->connection;
      connections_[stream->connection].writerIdle = false;
    }
    if (wakesWriter || sighting.has(Trait::QueuesFrame))
      queue(sighting.g(), *stream, sighting.span.status == GStatus::Waiting);
    return;
  }
  if (sighting.woken == nullptr) {
    if (sighting.has(Trait::Multiplexed) && sighting.calls(Call::Write)) seeWriter(sighting, sighting.g());
  } else if (sighting.starts()) {
    if (sighting.has(Trait::StartsStream)) start(sighting);
    if (sighting.has(Trait::StartsWriter)) writers_[sighting.woken->g] = sighting.g();
  } else if (sighting.has(Trait::ReadsFrames) && sighting.has(Trait::WakesWriter)) {
    writers_[sighting.woken->g] = sighting.g();
    connections_[sighting.g()].writerIdle = false;
  } else if (sighting.has(Trait::PassesFrames)) {
    connections_[sighting.woken->g].reader = sighting.g();
  }
}

void StreamRequests::start(const Sighting& sighting) {
  Input* input = inputOf_(connections_[sighting.g()].reader);
  if (input == nullptr) input = &sighting.input;
  Arrival arrival = input->takeOneOfMany(sequence_);
  if (arrival.seen == 0) arrival.seen = found_.now();  // it was read before the trace began
  streams_[sighting.woken->g] = {.arrival = arrival, .connection = sighting.g()};
}

void StreamRequests::queue(GId handler, Stream& stream, bool waits) {
  const bool listed = stream.queued != kForever && stream.written == kForever;
  if (!listed) connections_[stream.connection].unwritten.push_back(handler);
  stream.queued = found_.now();
  stream.waitedForIt = waits;
  stream.written = kForever;
}

void StreamRequests::seeWriter(const Sighting& sighting, GId connectionId) {
  Connection* connection = connections_.find(connectionId);
  if (connection == nullptr) return;
  const bool writes = sighting.calls(Call::Write);
  const bool rests = sighting.span.status == GStatus::Waiting && sighting.has(Trait::WriterRests);
  if (!writes && !rests) return;
  connection->writerIdle = rests;
  std::vector<GId> later;
  for (const GId handler : std::exchange(connection->unwritten, {})) {
    Stream* stream = streams_.find(handler);
    if (stream == nullptr) continue;
    if (writes && stream->queued > sighting.span.from) {
      later.push_back(handler);
      continue;
    }
    // A writer that rests has written all there was, in a write that began just before we thought it queued.
    stream->written = writes ? found_.now() : stream->queued;
    stream->writer = sighting.g();
    if (stream->exited != kForever) finish(handler, Ending::Completed);
  }
  connection->unwritten = std::move(later);
}

void StreamRequests::finish(GId handler, Ending ending) {
  const Stream stream = *streams_.find(handler);
  streams_.erase(handler);
  if (stream.handler.profiles()) return;
  FoundRequest request{stream.arrival, stream.handler.stack(), handler, std::min(stream.exited, found_.now()),
                       ending};
  const bool writerCameLast =
      stream.written != kForever && (stream.waitedForIt || stream.written > stream.exited);
  if (ending == Ending::Completed && writerCameLast) {
    request.writer = stream.writer;
    request.end = stream.written;
    request.handlerG = handler;
    request.handedOver = stream.waitedForIt ? stream.queued : stream.exited;
  }
  found_.add(request);
}

void StreamRequests::exit(GId g) {
  writers_.erase(g);
  if (Connection* connection = connections_.find(g)) {
    for (const GId handler : connection->unwritten) {
      const Stream* stream = streams_.find(handler);
      if (stream != nullptr && stream->exited != kForever) finish(handler, Ending::Failed);
    }
    connections_.erase(g);
  }
  Stream* stream = streams_.find(g);
  if (stream == nullptr) return;
  stream->exited = found_.now();
  const Connection* connection = connections_.find(stream->connection);
  if (stream->written != kForever || (connection != nullptr && connection->writerIdle))
    return finish(g, Ending::Completed);
  if (connection == nullptr) return finish(g, Ending::Failed);
  // Queueing for a writer that is already awake leaves no event.
  if (stream->queued == kForever) queue(g, *stream, false);
}

void StreamRequests::leaveUnfinished() {
  std::vector<GId> handlers;
  streams_.forEach([&](GId handler, const Stream& /*stream*/) { handlers.push_back(handler); });
  std::sort(handlers.begin(), handlers.end());
  for (const GId handler : handlers) {
    streams_.find(handler)->exited = kForever;
    finish(handler, Ending::Unfinished);
  }
}

}  // namespace gmpsim
