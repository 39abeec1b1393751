#include "study/compare/actors.hpp"

#include <utility>

#include "core/base/random.hpp"

namespace gmpsim {

void ActorLog::write(std::span<const Event> events) {
  for (const Event& event : events) {
    observe(event);
    ++index_;
  }
  if (!events.empty()) last = {index_ - 1, events.back()};
}

void ActorLog::observe(const Event& event) {
  switch (event.kind()) {
    case Kind::GCreate: {
      const Goroutine* creator = goroutines_.find(event.as<ev::GCreate>().parent);
      const Slot parent = creator != nullptr ? creator->actor : kNoSlot;
      goroutines_.obtain(event.g) = {kNoSlot, parent, parent == kNoSlot ? 0 : actors[parent].steps.size(),
                                     event.as<ev::GCreate>().name};
      return;
    }
    case Kind::Actor:
      return beginActor(event, goroutines_.obtain(event.g));
    case Kind::Mark: {
      Goroutine& g = goroutines_.obtain(event.g);
      // The index of a serving goroutine is its place in accept order, which may differ.
      const bool ordered = g.actor != kNoSlot && !actors[g.actor].serves;
      const auto mark = event.as<ev::Mark>();
      g.mark = Random::derive(ordered ? mark.index : 0, flowing_->names[mark.label]);
      return;
    }
    case Kind::Step:
      return addStep(event, goroutines_.obtain(event.g));
    case Kind::GExit:
      if (const Slot actor = goroutines_.obtain(event.g).actor; actor != kNoSlot)
        actors[actor].exited = {index_, event};
      goroutines_.erase(event.g);
      return;
    case Kind::Conn: {
      const auto change = event.as<ev::Conn>();
      ClientActor& each = client(change.connection);
      each.broken |= change.phase == ConnPhase::Reset || change.phase == ConnPhase::Failed;
      each.gone |= each.broken || change.phase == ConnPhase::Closed;
      return;
    }
    case Kind::RequestArrive:
      client(event.as<ev::RequestArrive>().connection).requests.push_back({index_, event});
      return;
    default:
      return;
  }
}

void ActorLog::beginActor(const Event& event, Goroutine& g) {
  const auto begun = event.as<ev::Actor>();
  if (actors.find(begun.id) != nullptr) {
    if (!duplicate) duplicate = {index_, event};
    return;
  }
  ConnectionId connection = g.parent != kNoSlot ? actors[g.parent].connection : kNoConnection;
  if (begun.serves) connection = static_cast<ConnectionId>(begun.connection);
  g.actor = actors.insert(begun.id);
  actors[g.actor] = {begun.id, {index_, event}, g.parent, g.bornAfter, g.program, begun.serves, connection};
}

void ActorLog::addStep(const Event& event, Goroutine& g) {
  if (g.actor == kNoSlot) return;
  const auto step = event.as<ev::Step>();
  ProgramActor& actor = actors[g.actor];
  const ClientActor* peer = clients.find(actor.connection);
  const std::uint64_t value = step.op == Op::Mark ? g.mark : step.value;
  if (step.op == Op::Mark) g.mark = 0;
  actor.steps.push_back({event.t, index_, value, static_cast<std::uint32_t>(step.pc), step.op, step.error,
                         peer != nullptr && peer->gone});
}

ClientActor& ActorLog::client(std::uint64_t connection) {
  ClientActor& each = clients.obtain(static_cast<ConnectionId>(connection));
  each.id = static_cast<ConnectionId>(connection);
  return each;
}

}  // namespace gmpsim
