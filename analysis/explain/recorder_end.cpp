// What is still under way when a trace ends. In a run that hung, that is all that matters.
#include <map>
#include <tuple>

#include "analysis/explain/recorder.hpp"

namespace gmpsim {

// No wake-up has come to say when these waits could have ended, so the fold's last state must.
void HistorySink::endOpenWaits() {
  for (std::size_t p = 0; p < occupants_.size(); ++p)
    vacate(static_cast<PId>(p), occupants_[p], kForever, false);
  state_.timers().forEach([&](const TimerInfo& timer) {
    const GInfo* g = state_.g(timer.g);
    if (g == nullptr || g->status != GStatus::Waiting || timer.when >= state_.now()) return;
    const GSpanId current = currentOf(timer.g);
    if (current == kNoGSpan) return;
    LinkedSpan& wait = history.gSpans.edit(current);
    wait.split = timer.when;
    wait.late = Cause::TimerLate;
    wait.p = timer.owner;
  });
  state_.gs().forEach([&](const GInfo& g) {
    const GSpanId current = currentOf(g.id);
    if (current == kNoGSpan) return;
    const bool waitsForSocket =
        g.status == GStatus::Waiting && history.gSpans[current].cause == Cause::Network;
    if (g.status != GStatus::Runnable && !waitsForSocket) return;
    LinkedSpan& wait = history.gSpans.edit(current);
    if (g.status == GStatus::Runnable) {
      // It never ran, so blame looks at the P that holds it, or else at the first.
      wait.p = g.queueOwner != kNoP ? g.queueOwner : 0;
      wait.m = kNoM;
      noteWait({state_.now() - wait.from, current, true});
    }
    if (!waitsForSocket) return;
    if (const FdInfo* fd = state_.fd(g.fd); fd != nullptr && fd->listed)
      harvested_.obtain(g.fd) = fd->listedSince;
    const Time ready = readySince(g, wait);
    if (ready >= wait.split) return;
    wait.split = ready;
    wait.late = Cause::Unpolled;
  });
}

void HistorySink::addUnfinished() {
  // A connection's own goroutine is the one whose parent does not serve it; of several, the latest.
  Table<GId> servers;
  state_.gs().forEach([&](const GInfo& g) {
    const GInfo* parent = state_.g(g.parent);
    if (g.connection == kNoConnection || parent == nullptr || parent->connection == g.connection) return;
    GId& server = servers.obtain(g.connection);
    server = std::max(server, g.id);
  });
  for (Work& work : work_->unfinished(state_.now())) {
    if (work.kind == WorkKind::Request) {
      const GId* server = servers.find(work.connection);
      work.g = server != nullptr ? *server : latestAcceptor_;
    }
    addSubject(work, state_.applied() - 1);
  }
}

std::vector<ParkedGroup> HistorySink::groupParked() const {
  std::map<std::tuple<WaitReason, NameId, NameId>, ParkedGroup> groups;
  state_.gs().forEach([&](const GInfo& g) {
    if (g.status != GStatus::Waiting || g.role != GRole::User) return;
    ParkedGroup& group = groups[{g.reason, g.object, g.name}];
    const Duration waited = state_.now() - g.since;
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
