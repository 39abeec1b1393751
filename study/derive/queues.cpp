// Finds the episode that each job was done for.
//
// A send shows only if it wakes a worker or finds the queue full. So the sends that must have been made are
// put in first. A queue is first in, first out, and whenever all its workers are at rest, every job so far
// has been done. Between two such moments, jobs and sends are therefore matched in order.
#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/size.hpp"
#include "study/derive/job_pieces.hpp"
#include "study/derive/placement.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// Where a program that runs flat out keeps a queue full, the trace cannot show how much that holds.
constexpr std::int64_t kAssumedCapacity = 8;

struct Send {
  Time at = 0;
  Index episode = 0;
  std::size_t step = 0;
  std::size_t rank = 0;  // among those of its episode; 0 if the trace shows it
  std::vector<Index> jobs;
};

class QueueLinker {
 public:
  QueueLinker(Derivation& derivation, Index queue)
      : d_(derivation), model_(derivation.model), queue_(queue), jobKind_(model_.queues[queue].kind) {}

  void run() {
    const std::vector<Index> pieces = model_.kinds[jobKind_].episodes;
    size_ = jobSizeOf(model_, pieces);
    const double idle = idleShare(withTicks(pieces));
    const bool anySendShows = countSendingKinds() > 0;
    for (Index kind = 0; kind < model_.kinds.size(); ++kind) {
      if (kind != jobKind_ && kind != model_.queues[queue_].ticks) addHiddenSends(kind, idle, anySendShows);
    }
    gatherSends();
    matchByPeriod(pieces);
    sortEpisodes(model_, jobKind_);
    estimateCapacity();
    writeBack();
  }

 private:
  [[nodiscard]] bool is(const Step& step, StepKind kind) const {
    return step.kind == kind && step.object == queue_;
  }
  [[nodiscard]] std::size_t count(Index episode, StepKind kind) const {
    const std::vector<Step>& steps = model_.episodes[episode].steps;
    return static_cast<std::size_t>(
        std::count_if(steps.begin(), steps.end(), [&](const Step& step) { return is(step, kind); }));
  }
  [[nodiscard]] bool sends(const EpisodeKind& kind) const {
    return std::any_of(kind.episodes.begin(), kind.episodes.end(),
                       [&](Index episode) { return count(episode, StepKind::Submit) > 0; });
  }
  [[nodiscard]] std::ptrdiff_t countSendingKinds() const {
    return std::count_if(model_.kinds.begin(), model_.kinds.end(),
                         [&](const EpisodeKind& kind) { return sends(kind); });
  }
  [[nodiscard]] Time endOf(Index episode) const { return model_.episodes[episode].steps.back().at; }

  // All that kept the workers from their rest, in order.
  [[nodiscard]] std::vector<Index> withTicks(const std::vector<Index>& pieces) const {
    const Index ticks = model_.queues[queue_].ticks;
    if (ticks == kNoIndex) return pieces;
    std::vector<Index> all;
    const std::vector<Index>& others = model_.kinds[ticks].episodes;
    std::merge(pieces.begin(), pieces.end(), others.begin(), others.end(), std::back_inserter(all),
               [&](Index a, Index b) { return model_.episodes[a].begin < model_.episodes[b].begin; });
    return all;
  }

  // Of the time in which a send would have woken a worker.
  [[nodiscard]] double idleShare(const std::vector<Index>& pieces) const {
    std::vector<std::pair<Time, int>> changes;
    for (const Index piece : pieces) {
      changes.emplace_back(model_.episodes[piece].begin, 1);
      changes.emplace_back(endOf(piece), -1);
    }
    std::sort(changes.begin(), changes.end());
    Duration full = 0;
    std::int64_t busy = 0;
    for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
      busy += changes[i].second;
      if (busy >= model_.queues[queue_].workers) full += changes[i + 1].first - changes[i].first;
    }
    return 1 - shareOf(full, model_.length);
  }

  void addHiddenSends(Index kind, double idle, bool anySendShows) {
    // Its answers come from further down a chain of queues.
    if (anySendShows && !sends(model_.kinds[kind])) return;
    const std::vector<Index>& episodes = model_.kinds[kind].episodes;
    std::vector<std::size_t> shown;
    std::map<NameId, int> stacks;
    Placement placement;
    bool takesTurns = false;
    for (const Index episode : episodes) {
      const std::vector<Step>& steps = model_.episodes[episode].steps;
      bool awaited = false, sent = false;
      for (std::size_t i = 0; i < steps.size(); ++i) {
        awaited |= is(steps[i], StepKind::Await);
        if (!is(steps[i], StepKind::Submit)) continue;
        takesTurns |= awaited;
        if (!sent) placement.learn(steps, d_.code, i);
        if (!sent) ++stacks[steps[i].stack];
        sent = true;
      }
      const std::size_t most = std::max(count(episode, StepKind::Submit), count(episode, StepKind::Await));
      if (most > 0) shown.push_back(most);
    }
    if (shown.empty()) return;
    placement.settle();
    const Step send{.stack = commonest(stacks), .object = queue_, .kind = StepKind::Submit};
    const bool allSend = shareOf(shown.size(), episodes.size()) >= idle / 2;
    std::size_t usual = takesTurns ? 1 : quantile(shown, 0.99);
    // No episode can wake more workers than there are, so it may send more jobs than that shows.
    const bool wakesAll = usual > 1 && std::cmp_equal(usual, model_.queues[queue_].workers);
    if (wakesAll && allSend) usual = std::max(usual, (size_.jobs + episodes.size() / 2) / episodes.size());
    for (const Index episode : episodes) {
      std::vector<Step>& steps = model_.episodes[episode].steps;
      sendBeforeAwaits(steps, send, takesTurns);
      if (count(episode, StepKind::Submit) == 0) {
        const Gap gap = gapFor(steps, d_.code, send.stack);
        if (!allSend) continue;
        insertStep(steps, d_.code, gap, placement.offsetIn(gap), send);
      }
      const auto last = std::find_if(steps.rbegin(), steps.rend(),
                                     [&](const Step& step) { return is(step, StepKind::Submit); });
      const Step more{
          .at = last->at, .stack = last->stack, .object = queue_, .kind = StepKind::Submit, .implied = true};
      const std::size_t wanted = std::max(usual, takesTurns ? 0 : count(episode, StepKind::Await));
      steps.insert(last.base(), wanted - std::min(wanted, count(episode, StepKind::Submit)), more);
    }
  }

  // No answer comes without a send.
  void sendBeforeAwaits(std::vector<Step>& steps, const Step& send, bool eachNeedsOne) const {
    bool sent = false;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (is(steps[i], StepKind::Await) && !sent) i = insertAfterWork(steps, i, steps[i].work, send);
      if (is(steps[i], StepKind::Submit)) sent = true;
      if (is(steps[i], StepKind::Await) && eachNeedsOne) sent = false;
    }
  }

  void gatherSends() {
    for (Index episode = 0; episode < model_.episodes.size(); ++episode) {
      const std::vector<Step>& steps = model_.episodes[episode].steps;
      std::size_t rank = 0;
      for (std::size_t i = 0; i < steps.size(); ++i) {
        if (!is(steps[i], StepKind::Submit)) continue;
        ++rank;
        sends_.push_back({steps[i].at, episode, i, steps[i].implied ? rank : 0});
      }
    }
    std::stable_sort(sends_.begin(), sends_.end(), [](const Send& a, const Send& b) { return a.at < b.at; });
  }

  void matchByPeriod(const std::vector<Index>& pieces) {
    std::vector<Index> period;
    Time busyUntil = 0;
    auto first = sends_.begin();
    const auto close = [&](Time next) {
      const auto last =
          std::partition_point(first, sends_.end(), [&](const Send& send) { return send.at < next; });
      // Work that no send accounts for stays in the model, with the next sends or the last.
      if (first == last && (next != kForever || sends_.empty())) return;
      match(period, {first == last ? first - 1 : first, last});
      first = last;
      period.clear();
    };
    for (const Index piece : withTicks(pieces)) {
      const Time begin = model_.episodes[piece].begin;
      if (!period.empty() && begin > busyUntil) close(begin);
      if (model_.episodes[piece].kind == jobKind_) period.push_back(piece);
      busyUntil = std::max(busyUntil, endOf(piece));
    }
    close(kForever);
  }

  void match(const std::vector<Index>& pieces, std::span<Send> sends) {
    const std::vector<Index> jobs = cutIntoJobs(d_, pieces, sends.size(), size_.unit);
    // If there are too few jobs, the sends that are least certain were not made.
    std::vector<std::size_t> made(sends.size());
    std::iota(made.begin(), made.end(), 0);
    std::stable_sort(made.begin(), made.end(),
                     [&](std::size_t a, std::size_t b) { return sends[a].rank < sends[b].rank; });
    made.resize(std::min(jobs.size(), made.size()));
    std::sort(made.begin(), made.end());
    for (std::size_t i = 0; i < jobs.size(); ++i)
      sends[made[toSize(std::uint64_t{i} * made.size() / jobs.size())]].jobs.push_back(jobs[i]);
  }

  // A sender parks when the queue is full, so it holds as many as have been sent by then and not begun.
  void estimateCapacity() {
    std::vector<Time> sent, begun;
    for (const Send& send : sends_) {
      sent.insert(sent.end(), send.jobs.size(), send.at);
      for (const Index job : send.jobs) begun.push_back(model_.episodes[job].begin);
    }
    std::sort(begun.begin(), begun.end());
    std::vector<std::int64_t> waiting;
    for (const Send& send : sends_) {
      const Duration parked = model_.episodes[send.episode].steps[send.step].amount;
      if (parked == 0) continue;
      const Time since = send.at - parked;
      waiting.push_back(std::max<std::int64_t>(countUpTo(sent, since) - countUpTo(begun, since), 0));
    }
    WorkQueue& queue = model_.queues[queue_];
    if (!waiting.empty()) queue.capacity = median(waiting);
    queue.capacityIsAssumed = model_.load.arrivals.empty();
    if (queue.capacityIsAssumed) queue.capacity = std::max(queue.capacity.value_or(0), kAssumedCapacity);
  }

  void writeBack() {
    std::sort(sends_.begin(), sends_.end(), [](const Send& a, const Send& b) {
      return std::tie(a.episode, b.step) < std::tie(b.episode, a.step);
    });
    for (const Send& send : sends_) {
      std::vector<Step>& steps = model_.episodes[send.episode].steps;
      if (send.jobs.empty()) steps[send.step].kind = StepKind::Pass;
      for (std::size_t i = 0; i < send.jobs.size(); ++i) {
        if (i > 0) {
          const Step more{
              .at = send.at, .stack = steps[send.step].stack, .object = queue_, .kind = StepKind::Submit};
          steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(send.step + i), more);
        }
        steps[send.step + i].child = send.jobs[i];
      }
    }
  }

  Derivation& d_;
  Model& model_;
  const Index queue_;
  const Index jobKind_;
  JobSize size_;
  std::vector<Send> sends_;
};

}  // namespace

// Upstream first, since cutting one stage's jobs changes the episodes that feed the next.
void linkJobs(Derivation& derivation) {
  std::map<Index, Index> byRank;
  for (Index group = 0; group < derivation.queueOf.size(); ++group) {
    if (derivation.queueOf[group] != kNoIndex)
      byRank[derivation.roles.groups[group].rank] = derivation.queueOf[group];
  }
  for (const auto& [rank, queue] : byRank) QueueLinker(derivation, queue).run();
}

}  // namespace gmpsim::derive
