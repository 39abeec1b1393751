#include "analysis/requests/plain_requests.hpp"

#include <algorithm>

namespace gmpsim {
namespace {

bool jumpsBack(const Stack& write, const Stack& read) {
  const auto [wrote, reads] =
      std::mismatch(write.frames.rbegin(), write.frames.rend(), read.frames.rbegin(), read.frames.rend());
  if (wrote == write.frames.rend() || reads == read.frames.rend()) return false;
  return wrote->function == reads->function && reads->line < wrote->line;
}

}  // namespace

bool isPlainProtocol(const Stack& stack) {
  constexpr std::array kKnown{Trait::KnownServer, Trait::Multiplexed, Trait::Http1Watch,
                              Trait::Client,      Trait::Handshake,   Trait::Profiles};
  return std::none_of(kKnown.begin(), kKnown.end(), [&](Trait trait) { return stack.traits.has(trait); });
}

void PlainRequests::see(const Sighting& sighting) {
  const bool reads = sighting.calls(Call::Read);
  const bool writes = sighting.calls(Call::Write);
  if ((!reads && !writes && !sighting.waitsToRead()) || !isPlainProtocol(sighting.stack)) return;
  Goroutine& g = goroutines_[sighting.g()];
  g.name = sighting.span.name;
  if (reads) return read(sighting, g);
  if (writes) {
    g.lastWrite = sighting.stackId;
    g.written = found_.now();
  } else if (g.request) {
    // The read before this wait got nothing.
    --g.request->reads;
    if (g.request->reads == 0) g.request.reset();
  }
}

void PlainRequests::read(const Sighting& sighting, Goroutine& g) {
  if (g.firstRead == 0) g.firstRead = sighting.stackId;
  if (g.lastWrite != 0) {
    // Some servers flush the last reply just before they read the next request.
    const bool backAtStart = g.accepted && sighting.stackId == g.firstRead;
    if (backAtStart || jumpsBack(stacks_[g.lastWrite], sighting.stack)) {
      finish(sighting.g(), g, Ending::Completed);
    } else if (!g.accepted || g.request) {
      backendStacks_.insert(g.lastWrite);
      backendStacks_.insert(sighting.stackId);
    }
    g.lastWrite = 0;
  }
  if (g.request && callsBackend(g.request->readAt) && !g.accepted) g.request.reset();
  if (!g.request && (g.accepted || !callsBackend(sighting.stackId)))
    g.request = {sighting.input.take(), sighting.stackId};
  if (g.request) ++g.request->reads;
}

void PlainRequests::finish(GId id, Goroutine& g, Ending ending) {
  if (!g.request) return;
  servers_.insert(g.name);
  found_.add(
      {g.request->arrival, g.name, id, ending == Ending::Completed ? g.written : found_.now(), ending});
  g.request.reset();
}

void PlainRequests::exit(GId id) {
  Goroutine* g = goroutines_.find(id);
  if (g == nullptr) return;
  // With no write, its last read may only have found the connection closed.
  if (g->lastWrite != 0 && (g->accepted || repliesItself(g->name))) finish(id, *g, Ending::Completed);
  goroutines_.erase(id);
}

void PlainRequests::leaveUnfinished(const GSpan& span) {
  Goroutine* g = goroutines_.find(span.g);
  if (g == nullptr) return;
  // A goroutine that only ever reads is not keeping anyone waiting.
  const bool stuck = g->accepted && span.status == GStatus::Waiting && span.activity != Activity::NetworkWait;
  if (repliesItself(g->name) || stuck) finish(span.g, *g, Ending::Unfinished);
}

}  // namespace gmpsim
