// The requests of HTTP/2 and gRPC servers, where many share a connection.
//
// One goroutine reads the connection's frames, and each stream gets a goroutine for its handler. A request
// begins with the read that led to the start of that goroutine. The handler does not write: it queues frames
// for a writer. So the request ends with the first write on its connection that begins after the handler has
// queued its last frame.
#pragma once

#include <functional>

#include "analysis/requests/sighting.hpp"

namespace gmpsim {

class StreamRequests {
 public:
  // Gives null for a goroutine that has exited.
  using InputOf = std::function<Input*(GId)>;

  StreamRequests(FoundEvents& found, InputOf inputOf) : found_(found), inputOf_(std::move(inputOf)) {}

  void see(const Sighting& sighting);
  void exit(GId g);
  void leaveUnfinished();

 private:
  // A connection is known by the goroutine that starts its handlers.
  struct Connection {
    GId reader = kNoG;           // if that is another goroutine
    bool writerIdle = false;     // it has one writer, which has found nothing more to write
    std::vector<GId> unwritten;  // the handlers whose frames are queued
  };
  struct Stream {
    Arrival arrival;
    HandlerClue handler;
    GId connection = kNoG;
    Time queued = kForever;    // its latest frame
    bool waitedForIt = false;  // so it does no more work unless it queues another
    Time written = kForever;   // the end of the write that followed
    GId writer = kNoG;
    Time exited = kForever;
  };

  void start(const Sighting& sighting);
  void queue(GId handler, Stream& stream, bool waits);
  void seeWriter(const Sighting& sighting, GId connectionId);
  void finish(GId handler, Ending ending);

  FoundEvents& found_;
  InputOf inputOf_;
  EvenSequence sequence_;
  IdMap<Connection> connections_;
  IdMap<Stream> streams_;  // by handler
  IdMap<GId> writers_;     // the connection that each writes for
};

}  // namespace gmpsim
