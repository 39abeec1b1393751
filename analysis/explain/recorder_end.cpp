// What is still under way when a trace ends. In a run that hung, that is all that matters.
#include <map>
#include <tuple>

#include "analysis/explain/recorder.hpp"
#include "analysis/state/beside.hpp"

namespace gmpsim {

// No wake-up has come to say when these waits could have ended, so the fold's last state must.
void HistoryRecorder::endOpenWaits(const State& last) {
  last.timers().forEach([&](const TimerInfo& timer) {
    const Slot slot = last.gs().slotOf(timer.g);
    if (slot == kNoSlot || last.gs()[slot].status != GStatus::Waiting || timer.when >= last.now()) return;
    const StretchId current = notesAt(goroutines_, slot).current;
    if (current == kNoStretch) return;
    Stretch& wait = history_.stretches[current];
    wait.split = timer.when;
    wait.late = Cause::TimerLate;
    wait.p = timer.owner;
  });
  last.gs().forEach([&](const GInfo& g) {
    const StretchId current = notesAt(goroutines_, last.gs().slotOf(g.id)).current;
    if (current == kNoStretch) return;
    Stretch& wait = history_.stretches[current];
    if (g.status == GStatus::Runnable) {
      // It never ran, so blame looks at the P that holds it, or else at the first.
      wait.p = g.queueOwner != kNoP ? g.queueOwner : 0;
      wait.m = kNoM;
      if (g.role == GRole::User) noteWait({last.now() - wait.from, current, true});
    }
    if (g.status != GStatus::Waiting || wait.cause != Cause::Network) return;
    if (const FdInfo* fd = last.fd(g.fd); fd != nullptr && fd->listed)
      harvested_.obtain(g.fd) = fd->listedSince;
    g_ = &g;
    const Time ready = readySince(last, wait);
    if (ready >= wait.split) return;
    wait.split = ready;
    wait.late = Cause::Unpolled;
  });
}

void HistoryRecorder::addUnfinished(const State& last) {
  const auto currentOf = [&](GId g) {
    const Slot slot = last.gs().slotOf(g);
    return slot == kNoSlot ? kNoStretch : notesAt(goroutines_, slot).current;
  };
  // A connection's own goroutine is the one whose parent does not serve it; of several, the latest.
  Table<GId> servers;
  last.gs().forEach([&](const GInfo& g) {
    const GInfo* parent = last.g(g.parent);
    if (g.connection == kNoConnection || parent == nullptr || parent->connection == g.connection) return;
    GId& server = servers.obtain(g.connection);
    server = std::max(server, g.id);
  });
  for (const OpenWork::Item& request : open_.requests()) {
    const GId* server = servers.find(request.owner);
    const StretchId stuckIn = currentOf(server != nullptr ? *server : latestAcceptor_);
    Subject& subject =
        history_.requests.emplace_back(requests_.leaveUnfinished(request, last.now(), index_, stuckIn));
    if (subject.anchor != kNoStretch) subject.g = history_.stretches[subject.anchor].g;
  }
  for (const OpenWork::Item& span : open_.spans()) {
    const Slot slot = last.gs().slotOf(span.owner);
    if (slot == kNoSlot) continue;
    g_ = &last.gs()[slot];
    own_ = &notesAt(goroutines_, slot);
    addSpan(span.start, span.group, Ending::Unfinished, last.now());
  }
}

std::vector<ParkedGroup> HistoryRecorder::groupParked(const State& last) {
  std::map<std::tuple<WaitReason, NameId, NameId>, ParkedGroup> groups;
  last.gs().forEach([&](const GInfo& g) {
    if (g.status != GStatus::Waiting || g.role != GRole::User) return;
    ParkedGroup& group = groups[{g.reason, g.object, g.name}];
    const Duration waited = last.now() - g.since;
    if (group.count == 0 || waited > group.longest)
      group = {g.reason, g.object, g.name, group.count, g.id, waited, g.stack};
    ++group.count;
  });
  std::vector<ParkedGroup> result;
  result.reserve(groups.size());
  for (const auto& entry : groups) result.push_back(entry.second);
  std::stable_sort(result.begin(), result.end(),
                   [](const auto& a, const auto& b) { return a.count > b.count; });
  return result;
}

}  // namespace gmpsim
