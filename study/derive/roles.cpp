#include "study/derive/roles.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

Index firstActFrom(const Life& life, Time time) {
  const auto first = std::partition_point(life.acts.begin(), life.acts.end() - 1,
                                          [&](const Act& act) { return act.from < time; });
  return static_cast<Index>(first - life.acts.begin());
}

bool canCarryJobs(WaitReason reason) {
  return reason == WaitReason::ChanRecv || reason == WaitReason::Select || reason == WaitReason::Sync;
}

// Receiving from a full channel wakes its sender.
bool takesFromSender(const Observation& seen, Code& code, const Act& act) {
  if (act.kind != ActKind::Wake || !act.other) return false;
  const WaitReason reason = seen[act.other].reason;
  return reason == WaitReason::ChanSend ||
         (reason == WaitReason::Select && code.has(act.stack, Trait::Receives));
}

class RoleFinder {
 public:
  RoleFinder(const Observation& seen, Code& code) : seen_(seen), code_(code) {}

  Roles run() {
    roles_.byLife.assign(seen_.lives.size(), Role::Resident);
    formGroups();
    placeRequests();
    for (const Group& group : roles_.groups) giveRoles(group);
    for (Group& group : roles_.groups) findRest(group);
    rank();
    return std::move(roles_);
  }

 private:
  // A goroutine that a wrapper starts is named by its place, unless a stack happens to show its function.
  std::vector<NameId> namesOfLives() {
    const auto byPlace = [&](const Life& life) { return seen_.names[life.name].starts_with(kNamedByPlace); };
    std::map<NameId, std::map<NameId, int>> shown;  // by the stack of the `go` statement
    for (const Life& life : seen_.lives) {
      if (life.start && !byPlace(life)) ++shown[seen_[life.start].stack][life.name];
    }
    std::vector<NameId> names;
    for (const Life& life : seen_.lives) {
      const auto siblings = life.start && byPlace(life) ? shown.find(seen_[life.start].stack) : shown.end();
      names.push_back(siblings != shown.end() ? commonest(siblings->second) : life.name);
    }
    return names;
  }

  void formGroups() {
    const std::vector<NameId> names = namesOfLives();
    std::map<NameId, Index> byName;
    for (Index life = 0; life < seen_.lives.size(); ++life) {
      const auto [group, isNew] = byName.try_emplace(names[life], roles_.groups.size());
      if (isNew) roles_.groups.push_back({group->first});
      roles_.groups[group->second].lives.push_back(life);
      roles_.groupOf.push_back(group->second);
    }
  }

  // The finder tells who wrote a reply. Who read the request is known by the moment at which it was seen.
  void placeRequests() {
    std::unordered_multimap<Time, Index> readers;
    for (Index life = 0; life < seen_.lives.size(); ++life) {
      for (const Act& act : seen_.lives[life].acts) {
        if (act.waitsForNetwork()) readers.emplace(act.to, life);
        if (act.calls(Call::Read)) readers.emplace(act.from, life);
      }
    }
    for (const ObservedRequest& request : seen_.requests) {
      RequestActs& acts = roles_.requests.emplace_back();
      if (request.writer == kNoIndex) continue;
      if (request.handler != kNoIndex) {
        acts.first = {request.handler, 0};
        roles_.byLife[request.handler] = Role::Stream;
        continue;
      }
      const Time shown = request.start + request.unpolled;
      const auto [first, last] = readers.equal_range(shown);
      Index reader = request.writer;
      const bool readItself =
          std::any_of(first, last, [&](const auto& each) { return each.second == reader; });
      // A new connection's first request is seen when the acceptor wakes.
      if (!readItself && first != last && seen_.lives[reader].born < shown) reader = first->second;
      acts.first = {reader, firstActFrom(seen_.lives[reader], shown)};
      const Index after = firstActFrom(seen_.lives[request.writer], request.end());
      if (after > 0) acts.reply = {request.writer, after - 1};
      roles_.byLife[reader] = Role::Server;
    }
  }

  template <class Test>
  bool anyAct(Index life, const Test& test) const {
    const std::vector<Act>& acts = seen_.lives[life].acts;
    return std::any_of(acts.begin(), acts.end(), test);
  }

  bool shows(Index life, Trait trait) {
    return anyAct(life, [&](const Act& act) { return code_.has(act.stack, trait); });
  }

  void giveRoles(const Group& group) {
    bool serves = false, hasOwnCode = false;
    std::size_t brief = 0, lasting = 0;
    for (const Index life : group.lives) {
      serves |= roles_.byLife[life] != Role::Resident;
      hasOwnCode |= anyAct(life, [&](const Act& act) { return code_[act.stack].own != Stack::kNoFrame; });
      const Life& whole = seen_.lives[life];
      brief += std::size_t{whole.startedInTrace && whole.exited};
      lasting += std::size_t{!whole.startedInTrace && !whole.exited && whole.acts.size() > 2};
    }
    const bool areChildren = brief > lasting;
    const bool ofFramework = isFrameworkFunction(seen_.names[group.name]) && !(hasOwnCode && areChildren);
    for (const Index life : group.lives) {
      Role& role = roles_.byLife[life];
      if (role != Role::Resident) continue;
      const Life& whole = seen_.lives[life];
      if (whole.role != GRole::User || shows(life, Trait::Profiles)) {
        role = Role::Ignored;
      } else if (serves || ofFramework || shows(life, Trait::Accepts)) {
        role = Role::Helper;
      } else if (areChildren) {
        role = whole.startedInTrace ? Role::Child : Role::Ignored;
      }
    }
  }

  // By a goroutine that could have a job for it.
  [[nodiscard]] bool isWokenBySender(Index life, const Act& wait) const {
    if (!wait.other || !canCarryJobs(wait.reason)) return false;
    const Index waker = wait.other.life;
    return roles_.byLife[waker] != Role::Helper && seen_.lives[waker].start.life != life;
  }

  // A worker takes its job before it does anything else with channels or timers. Any other resident rests
  // where it waits longest for the clock or the network.
  void findRest(Group& group) {
    std::set<NameId> takes, others, heldUp, letGo;
    std::map<NameId, Duration> timed, networked;
    for (const Index life : group.lives) {
      if (roles_.byLife[life] != Role::Resident) continue;
      for (const Act& act : seen_.lives[life].acts) {
        const bool isWait = act.kind == ActKind::Wait;
        if (act.stack == 0 || act.to == kForever || (!isWait && act.kind != ActKind::Wake)) continue;
        const WaitReason reason = isWait ? act.reason : seen_[act.other].reason;
        if (takesFromSender(seen_, code_, act) || (isWait && isWokenBySender(life, act))) {
          takes.insert(act.stack);
        } else if (reason != WaitReason::Mutex && (isWait || reason != WaitReason::Sync)) {
          others.insert(act.stack);
        }
        if (act.other) (isWait ? heldUp : letGo).insert(act.stack);
        if (isWait && !act.other) (act.waitsForNetwork() ? networked : timed)[act.stack] += act.to - act.from;
      }
    }
    others.insert(takes.begin(), takes.end());
    for (const NameId take : takes) {
      const auto precedes = [&](NameId other) {
        return code_.siteOf(other) != code_.siteOf(take) && code_.order(other, take) == Order::Before;
      };
      if (code_.has(take, Trait::WaitsForPool) || std::any_of(others.begin(), others.end(), precedes))
        continue;
      group.rest = take;
      group.works = true;
      return;
    }
    // It cannot rest while it holds something that others wait for.
    const auto isInHold = [&](const std::pair<const NameId, Duration>& wait) {
      const auto lies = [&](Order order) {
        return [&, order](NameId stack) { return code_.order(stack, wait.first) == order; };
      };
      return std::ranges::any_of(heldUp, lies(Order::Before)) &&
             std::ranges::any_of(letGo, lies(Order::After));
    };
    std::erase_if(timed, isInHold);
    std::erase_if(networked, isInHold);
    const auto total = [](const std::map<NameId, Duration>& times) {
      return times.empty() ? 0 : times.at(commonest(times));
    };
    group.relays = total(networked) > total(timed);
    group.rest = commonest(group.relays ? networked : timed);
  }

  void visit(Index group, const std::vector<std::set<Index>>& feeds, std::vector<bool>& visited) {
    std::vector<std::pair<Index, std::set<Index>::const_iterator>> path{{group, feeds[group].begin()}};
    visited[group] = true;
    while (!path.empty()) {
      auto& [at, next] = path.back();
      if (next == feeds[at].end()) {
        roles_.groups[at].rank = unranked_;
        --unranked_;
        path.pop_back();
        continue;
      }
      const Index fed = *next;
      ++next;
      if (!visited[fed]) path.emplace_back(fed, feeds[fed].begin());
      visited[fed] = true;
    }
  }

  // Workers that only feed each other have no source, so the first of them is taken to run by itself.
  void rank() {
    std::vector<std::set<Index>> feeds(roles_.groups.size());
    std::vector<bool> isFed(roles_.groups.size()), visited(roles_.groups.size());
    for (Index life = 0; life < seen_.lives.size(); ++life) {
      const Index group = roles_.groupOf[life];
      const auto addFeeder = [&](ActRef by) {
        if (!by || roles_.byLife[by.life] == Role::Helper || roles_.byLife[by.life] == Role::Ignored) return;
        feeds[roles_.groupOf[by.life]].insert(group);
        isFed[group] = true;
      };
      if (roles_.byLife[life] == Role::Child) addFeeder(seen_.lives[life].start);
      if (!roles_.groups[group].works) continue;
      for (Index act = 0; act < seen_.lives[life].acts.size(); ++act) {
        if (isAtRest(seen_, roles_, code_, {life, act})) addFeeder(seen_.lives[life].acts[act].other);
      }
    }
    unranked_ = static_cast<Index>(roles_.groups.size());
    for (const bool sourcesOnly : {true, false}) {
      for (Index group = 0; group < roles_.groups.size(); ++group) {
        if (visited[group] || (sourcesOnly && isFed[group])) continue;
        if (roles_.groups[group].works) roles_.groups[group].rest = 0;
        roles_.groups[group].works = false;
        visit(group, feeds, visited);
      }
    }
  }

  const Observation& seen_;
  Code& code_;
  Roles roles_;
  Index unranked_ = 0;
};

}  // namespace

Roles rolesOf(const Observation& seen, Code& code) { return RoleFinder(seen, code).run(); }

bool isAtRest(const Observation& seen, const Roles& roles, Code& code, ActRef at) {
  const Group& group = roles.group(at.life);
  if (roles.byLife[at.life] != Role::Resident || group.rest == 0) return false;
  const Act& act = seen[at];
  if (act.kind != ActKind::Wait && !(group.works && takesFromSender(seen, code, act))) return false;
  // Go 1.22 gives no stack for a wait that began before the trace.
  if (act.stack == 0) return act.kind == ActKind::Wait && at.act == 0;
  // One line of the program may wait in several ways, deep inside a library.
  const Order order = code.order(act.stack, group.rest);
  return act.reason != WaitReason::Mutex && code.siteOf(act.stack) == code.siteOf(group.rest) &&
         (order == Order::Same || order == Order::Unknown);
}

}  // namespace gmpsim::derive
