// Turns the acts of each episode into steps. The hard part is a wait: a trace does not name what was waited
// for, so that is read off whoever ended the wait, and where.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/config/costs.hpp"
#include "study/derive/derivation.hpp"
#include "study/derive/placement.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// sysmon's shortest round. A call that is over sooner keeps its P, and is no different from computing.
constexpr Duration kBriefCall = 20 * kMicrosecond;
// A read or write of a file that takes longer than this is waiting for a disk or a pipe.
constexpr Duration kLongestCopy = 3 * kMillisecond;

enum class Meaning : std::uint8_t {
  Nothing,
  Rest,
  Network,
  Timer,
  Lock,
  Pool,
  Children,
  Room,    // in a queue
  Answer,  // to a job
  Helper,
  Unexplained,
};

class Translator {
 public:
  explicit Translator(Derivation& derivation)
      : d_(derivation), seen_(derivation.seen), code_(derivation.code) {}

  void run() {
    survey();
    // What helpers did on the way to an answer has by then been moved to whoever waited for it.
    for (const bool helpers : {false, true}) {
      for (Index episode = 0; episode < d_.stretches.size(); ++episode) {
        if (d_.roles.helps(d_.stretches[episode].life) == helpers) translateEpisode(episode);
      }
    }
    placeClientPools();
    shareOutHelpers();
  }

 private:
  void survey() {
    std::map<NameId, std::pair<Duration, std::int64_t>> calls;
    std::vector<Duration> writes;
    for (Index life = 0; life < seen_.lives.size(); ++life) {
      if (d_.roles.byLife[life] == Role::Ignored) continue;
      for (const Act& act : seen_.lives[life].acts) {
        if (act.calls(Call::Write)) writes.push_back(act.to - act.from);
        if (act.calls(Call::Unknown) || act.calls(Call::Blocking)) {
          calls[act.stack].first += act.to - act.from;
          ++calls[act.stack].second;
        }
      }
    }
    d_.model.socketWrite = quantile(writes, 0.1);
    for (const auto& [stack, total] : calls) {
      const Duration mean = total.first / total.second;
      if (mean <= kBriefCall) continue;
      const bool computes = code_.has(stack, Trait::ComputesOutside) &&
                            (mean < kLongestCopy || code_.passesThrough(stack, "runtime.cgocall"));
      longCalls_[stack] = computes ? StepKind::Cgo : StepKind::Syscall;
    }
    for (const RequestActs& request : d_.roles.requests) {
      if (request.reply) replies_.emplace(request.reply.life, request.reply.act);
    }
  }

  // The episode that started the goroutines which led to this one.
  [[nodiscard]] Index rootOf(Index episode) const {
    while (episode != kNoIndex && d_.stretches[episode].parent != kNoIndex)
      episode = d_.stretches[episode].parent;
    return episode;
  }

  [[nodiscard]] bool descends(Index life, Index ancestor) const {
    Index episode = d_.roles.byLife[life] == Role::Child ? d_.episodeAt({life, 0}) : kNoIndex;
    while (episode != kNoIndex && d_.stretches[episode].life != ancestor)
      episode = d_.stretches[episode].parent;
    return episode != kNoIndex;
  }

  [[nodiscard]] bool feeds(Index sender, Index worker) const {
    return d_.queueOf[d_.roles.groupOf[worker]] != kNoIndex && d_.roles.byLife[worker] == Role::Resident &&
           d_.roles.group(sender).rank < d_.roles.group(worker).rank;
  }

  Meaning meaningOf(ActRef at) {
    const Act& wait = seen_[at];
    if (isAtRest(seen_, d_.roles, code_, at)) return Meaning::Rest;
    if (d_.roles.byLife[at.life] == Role::Helper) return Meaning::Nothing;
    if (wait.waitsForNetwork()) return Meaning::Network;
    if (!wait.other) return Meaning::Timer;
    if (wait.reason == WaitReason::Mutex || wait.reason == WaitReason::FdLock) return Meaning::Lock;
    const Index waker = wait.other.life;
    const NameId wakerStack = seen_[wait.other].stack;
    if (descends(waker, at.life))
      return wait.reason == WaitReason::ChanSend ? Meaning::Pool : Meaning::Children;
    if (code_.has(wait.stack, Trait::WaitsForPool) && !code_.has(wakerStack, Trait::Dials))
      return Meaning::Pool;
    if (d_.roles.helps(waker)) return Meaning::Helper;
    if (isAtRest(seen_, d_.roles, code_, wait.other))
      return feeds(at.life, waker) ? Meaning::Room : Meaning::Nothing;
    // A semaphore may be let go by a sibling, but whoever receives a child's result is its parent.
    const bool isSend = wait.reason == WaitReason::ChanSend || code_.has(wakerStack, Trait::Receives);
    if (isSend) return descends(at.life, waker) ? Meaning::Nothing : Meaning::Pool;
    const Index wakersEpisode = d_.episodeAt(wait.other);
    if (wakersEpisode != kNoIndex && rootOf(wakersEpisode) == rootOf(d_.episodeAt(at)))
      return Meaning::Nothing;
    // An answer that comes with a tick of the worker's takes as long however quick the job is.
    const bool onTick = wakersEpisode != kNoIndex &&
                        d_.model.kinds[d_.model.episodes[wakersEpisode].kind].drive == Drive::Clock;
    if (feeds(at.life, waker)) return onTick ? Meaning::Unexplained : Meaning::Answer;
    const bool getsToken = code_.passesThrough(wakerStack, "runtime.chansend1") ||
                           code_.passesThrough(wakerStack, "sync.(*Cond).Signal");
    return getsToken ? Meaning::Pool : Meaning::Unexplained;
  }

  // Until the resources are known, one is the site of its wait.
  void setResource(Step& step, StepKind kind, const Act& wait) {
    step.kind = kind;
    step.shared = code_.has(step.stack, Trait::ReadLocks);
    const bool isPool = wait.reason != WaitReason::Mutex && wait.reason != WaitReason::FdLock;
    const auto [resource, isNew] =
        resources_.try_emplace({code_.siteOf(wait.stack), isPool}, d_.model.resources.size());
    if (isNew)
      d_.model.resources.push_back({isPool, code_.has(wait.stack, Trait::ServesAtRandom), 1, wait.stack});
    step.object = resource->second;
  }

  static void takeOver(Step& step, Act& act) {
    step.work += act.work + (act.kind == ActKind::Call ? act.to - act.from : 0);
    step.allocated += act.allocated;
    act.work = 0;
    act.allocated = 0;
    if (act.kind == ActKind::Call) act.to = act.from;
  }

  // Follows a wake-up back through the helpers to what they had waited for, and takes over their work.
  void followHelpers(Step& step, ActRef at, Time since) {
    while (at && d_.roles.helps(at.life)) {
      Act& act = seen_[at];
      if (act.to < since) return;
      if (act.kind != ActKind::Wait) {
        takeOver(step, act);
        at = at.act > 0 ? ActRef{at.life, at.act - 1} : seen_.lives[at.life].start;
      } else if (act.other) {
        at = act.other;
      } else {
        step.kind = act.waitsForNetwork() ? StepKind::Backend : StepKind::Sleep;
        step.amount = std::max<Duration>(act.to - act.late - since, 0);
        step.object = at.life;  // until placeClientPools()
        return;
      }
    }
  }

  // The scenario makes that write itself, and pays for it.
  void discountWrite(std::vector<Step>& steps, Step& step) const {
    Duration left = d_.model.socketWrite;
    const auto discount = [&](Step& from) {
      const Duration taken = std::min(left, from.work);
      from.work -= taken;
      left -= taken;
    };
    discount(step);
    for (auto earlier = steps.rbegin(); left > 0 && earlier != steps.rend() && !earlier->acts(); ++earlier)
      discount(*earlier);
  }

  void translateWait(ActRef at, Step& step, bool answered) {
    const Act& wait = seen_[at];
    const Duration waited = std::min(wait.to, seen_.length) - wait.from;
    const auto keep = [&](StepKind kind) {
      step.kind = kind;
      step.amount = std::max<Duration>(waited - wait.late, 0);
    };
    switch (meaningOf(at)) {
      case Meaning::Nothing:
      case Meaning::Rest:
        break;
      case Meaning::Network:
        if (!answered || code_.has(wait.stack, Trait::Client)) keep(StepKind::Backend);
        break;
      case Meaning::Timer:
        keep(StepKind::Sleep);
        break;
      case Meaning::Lock:
      case Meaning::Pool:
        keep(StepKind::Acquire);
        setResource(step, StepKind::Acquire, wait);
        if (d_.roles.helps(wait.other.life) && d_.model.resources[step.object].isPool)
          poolOf_[wait.other.life] = step.object;
        break;
      case Meaning::Children:
        keep(StepKind::Join);
        break;
      case Meaning::Room:
      case Meaning::Answer:
        keep(meaningOf(at) == Meaning::Room ? StepKind::Submit : StepKind::Await);
        step.object = d_.queueOf[d_.roles.groupOf[wait.other.life]];
        break;
      case Meaning::Helper:
        followHelpers(step, wait.other, wait.from);
        // The goroutine that writes its frames also takes those that come for other streams.
        if (code_.has(wait.stack, Trait::QueuesFrame))
          step = {step.work, step.allocated, 0, step.at, 0, step.stack};
        break;
      case Meaning::Unexplained:
        step.unexplained = waited >= kShortestKeptWait;
        if (step.unexplained) keep(StepKind::Sleep);
        break;
    }
  }

  // A worker that wakes one sender straight after another has done their jobs together.
  [[nodiscard]] bool answersWithPrevious(ActRef at) const {
    constexpr Duration kNoJob = 3 * kMicrosecond;
    if (at.act == 0) return false;
    const Act &act = seen_[at], &previous = seen_[{at.life, at.act - 1}];
    const Duration work = act.work - (previous.wakesThread ? Costs().futexWakeCall : 0);
    return previous.kind == ActKind::Wake && previous.stack == act.stack && work < kNoJob;
  }

  void translateWake(ActRef at, Step& step) {
    const ActRef woken = seen_[at].other;
    const Meaning meaning = meaningOf(woken);
    if (meaning == Meaning::Lock || meaning == Meaning::Pool) {
      setResource(step, StepKind::Release, seen_[woken]);
      step.held = seen_[woken].to - seen_[woken].from;
    } else if (meaning == Meaning::Answer && answersWithPrevious(at)) {
      ++d_.model.queues[d_.queueOf[d_.roles.groupOf[at.life]]].batched;
    } else if (meaning == Meaning::Rest && feeds(at.life, woken.life)) {
      step.kind = StepKind::Submit;
      step.object = d_.queueOf[d_.roles.groupOf[woken.life]];
    }
  }

  void translateAct(Index episode, ActRef at, Step& step, bool answered) {
    const Act& act = seen_[at];
    switch (act.kind) {
      case ActKind::Wait:
        translateWait(at, step, answered);
        if (!step.acts()) step.at = act.from;
        break;
      case ActKind::Wake:
        translateWake(at, step);
        break;
      case ActKind::Yield:
        step.kind = StepKind::Yield;
        break;
      case ActKind::Collect:
        step.kind = StepKind::Collect;
        break;
      case ActKind::Sighting:
        step.kind = StepKind::Sighting;
        break;
      case ActKind::Start:
        if (const Index child = d_.episodeAt(act.other);
            child != kNoIndex && d_.stretches[child].parent == episode) {
          step.kind = StepKind::Go;
          step.child = child;
        }
        break;
      case ActKind::Call:
        step.amount = act.to - act.from;
        if (const auto lasting = longCalls_.find(act.stack); lasting != longCalls_.end()) {
          step.kind = lasting->second;
        } else {
          step.work += step.amount;
        }
        break;
      case ActKind::End:
        break;
    }
  }

  void translateEpisode(Index episode) {
    const Stretch& stretch = d_.stretches[episode];
    const Life& life = seen_.lives[stretch.life];
    const Role role = d_.roles.byLife[stretch.life];
    std::vector<Step>& steps = d_.model.episodes[episode].steps;
    steps.reserve(stretch.last - stretch.first + 2);
    if (role == Role::Stream) {
      Step reading{.at = life.born};
      followHelpers(reading, life.start, d_.model.episodes[episode].begin);
      steps.push_back({reading.work, reading.allocated, 0, life.born});
    }
    // A reader that passes its request on has nothing more to wait for.
    bool answered = role == Role::Server && stretch.reply.life != stretch.life;
    bool hasBegun = false;
    Duration waking = 0;  // what the scenario pays for the step before
    for (Index index = stretch.first; index < stretch.last; ++index) {
      const ActRef at{stretch.life, index};
      const Act& act = seen_[at];
      Step step{.work = act.work,
                .allocated = act.allocated,
                .at = std::min(act.to, seen_.length),
                .stack = act.stack};
      const Duration ofWaking = std::min(waking, step.work);
      step.work -= ofWaking;
      translateAct(episode, at, step, answered);
      const bool repliesHere =
          role == Role::Stream ? index + 1 == stretch.last : replies_.contains({at.life, at.act});
      if (repliesHere && !step.acts()) step.kind = StepKind::Reply;
      // Back at the top of its loop, a goroutine's line says nothing of where the episode has got to.
      const bool reads = !step.acts() && (act.calls(Call::Read) || act.waitsForNetwork());
      const bool awaitsRequest = reads && role == Role::Server && (answered || !hasBegun);
      hasBegun |= !reads && act.kind != ActKind::Sighting;
      if (awaitsRequest || isAtRest(seen_, d_.roles, code_, at)) step.stack = 0;
      answered |= repliesHere;
      if (step.kind == StepKind::Backend || (repliesHere && role != Role::Stream)) discountWrite(steps, step);
      waking = act.wakesThread && act.kind != ActKind::Call && step.acts() ? Costs().futexWakeCall : 0;
      steps.push_back(step);
    }
    steps.push_back({.at = steps.back().at});
  }

  // A helper that has handed its connection to a waiter belongs to that pool. So every call that it has
  // answered was made with a place in the pool, though that code may never have waited for one.
  void placeClientPools() {
    std::set<std::pair<Index, Index>> shown;  // kinds and pools
    for (const Episode& episode : d_.model.episodes) {
      for (const Step& step : episode.steps) {
        if (step.kind == StepKind::Acquire) shown.emplace(episode.kind, step.object);
      }
    }
    for (Episode& episode : d_.model.episodes) {
      std::vector<Step>& steps = episode.steps;
      bool placed = false;
      for (std::size_t i = 0; i < steps.size(); ++i) {
        if (!steps[i].takesTime()) continue;
        const auto pool = poolOf_.find(std::exchange(steps[i].object, kNoIndex));
        if (placed || pool == poolOf_.end() || shown.contains({episode.kind, pool->second})) continue;
        const Step take{.stack = steps[i].stack, .object = pool->second, .kind = StepKind::Acquire};
        i = insertAfterWork(steps, i, steps[i].work, take) + 1;
        placed = true;
      }
    }
  }

  // The rest of the helpers' work holds nobody up, but it needs a P.
  void shareOutHelpers() {
    Step all;
    for (Index life = 0; life < seen_.lives.size(); ++life) {
      if (d_.roles.byLife[life] != Role::Helper) continue;
      for (Index act = 0; act < seen_.lives[life].acts.size(); ++act) {
        if (d_.episodeAt({life, act}) == kNoIndex) takeOver(all, seen_[{life, act}]);
      }
    }
    std::vector<Episode*> requests;
    for (Index episode = 0; episode < d_.stretches.size(); ++episode) {
      if (d_.model.kinds[d_.model.episodes[episode].kind].drive != Drive::Request) continue;
      requests.push_back(&d_.model.episodes[episode]);
      if (d_.roles.byLife[d_.stretches[episode].life] == Role::Stream) all.work -= d_.model.socketWrite;
    }
    for (Episode* request : requests) {
      request->steps.back().work += std::max<Duration>(all.work, 0) / std::ssize(requests);
      request->steps.back().allocated += all.allocated / std::ssize(requests);
    }
  }

  Derivation& d_;
  Observation& seen_;
  Code& code_;
  std::map<NameId, StepKind> longCalls_;
  std::map<Index, Index> poolOf_;  // by the life of a helper
  std::set<std::pair<Index, Index>> replies_;
  std::map<std::pair<Site, bool>, Index> resources_;
};

}  // namespace

void translate(Derivation& derivation) { Translator(derivation).run(); }

}  // namespace gmpsim::derive
