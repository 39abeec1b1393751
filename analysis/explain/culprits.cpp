#include "analysis/explain/culprits.hpp"

#include <map>
#include <tuple>

#include "analysis/explain/heaviest.hpp"

namespace gmpsim {
namespace {

// What makes two charges the same way of causing a delay. A function that both computes and waits for a
// backend does so in two ways, but one that holds a lock through both in one.
struct Identity {
  CulpritKind kind = CulpritKind::OwnWork;
  Resource resource = Resource::None;
  NameId object = 0;
  Cause kindOfWork = Cause::Running;
  std::string_view function;

  [[nodiscard]] auto allButFunction() const { return std::tie(kind, resource, object, kindOfWork); }
  bool operator<(const Identity& other) const {
    return std::pair(allButFunction(), function) < std::pair(other.allButFunction(), other.function);
  }
};

struct Account {
  Parts parts;
  Parts doing;
  std::map<CodePlace, Duration> certain, guessed, waiters;

  [[nodiscard]] CodePlace place() const { return heaviest(certain.empty() ? guessed : certain).first; }
  void take(Account& other) {
    parts.add(other.parts);
    doing.add(other.doing);
    for (const auto& [place, time] : other.waiters) waiters[place] += time;
    other = {};
  }
};

bool waitedForIt(const Culprit& culprit) { return culprit.kind == CulpritKind::HeldResource; }

// One slow call delays its own request, those that queue for its lock, and those that wait for its P. That is
// one thing to fix, so it is one culprit. `ways` are in order, largest first.
std::vector<Culprit> joinByFunction(std::vector<Culprit> ways) {
  std::vector<Culprit> joined;
  for (Culprit& way : ways) {
    const auto same = std::find_if(joined.begin(), joined.end(), [&](const Culprit& known) {
      return way.holder.ownCode && known.holder.function == way.holder.function;
    });
    if (same == joined.end()) {
      joined.push_back(std::move(way));
      continue;
    }
    const bool firstLock =
        !waitedForIt(*same) && std::none_of(same->otherWays.begin(), same->otherWays.end(), waitedForIt);
    if (waitedForIt(way) && firstLock) same->waiter = way.waiter;
    if (same->holder.line == 0) same->holder = way.holder;
    same->share += way.share;
    same->parts.add(way.parts);
    same->otherWays.push_back(std::move(way));
  }
  std::stable_sort(joined.begin(), joined.end(),
                   [](const Culprit& a, const Culprit& b) { return a.share > b.share; });
  return joined;
}

class CulpritLedger {
 public:
  explicit CulpritLedger(const History& history, std::size_t paths = 1)
      : names_(history.header.names), charger_(history, paths) {}

  void add(const Subject& subject) {
    charger_.charge(subject, [this](const Charge& charge) { add(charge); });
    total_ += static_cast<double>(subject.latency);
    ++paths_;
  }

  void add(const Segment& segment) {
    charger_.charge(segment, [this](const Charge& charge) { add(charge); });
    total_ += static_cast<double>(segment.to - segment.from);
    ++paths_;
  }

  std::vector<Culprit> culprits() {
    constexpr double kLeastShare = 0.005;
    settleGuesses();
    std::vector<Culprit> all;
    for (const auto& [identity, account] : accounts_) {
      const double share = static_cast<double>(account.parts.total()) / std::max(total_, 1.0);
      if (share < kLeastShare) continue;
      Culprit culprit{identity.kind,
                      identity.resource,
                      names_[identity.object],
                      share,
                      account.parts,
                      account.doing.largest(),
                      describe(account.place()),
                      describe(heaviest(account.waiters).first)};
      for (Duration& part : culprit.parts.byCause) part /= paths_;
      all.push_back(std::move(culprit));
    }
    std::stable_sort(all.begin(), all.end(),
                     [](const Culprit& a, const Culprit& b) { return a.share > b.share; });
    return joinByFunction(std::move(all));
  }

 private:
  std::string_view functionOf(const CodePlace& place) {
    if (place.stack == 0 || place.frame == CodePlace::kEntry) return names_[place.goroutine];
    return charger_.stacks()[place.stack].frames[place.frame].function;
  }

  SourcePlace describe(const CodePlace& place) {
    SourcePlace source{std::string(functionOf(place))};
    source.ownCode = !source.function.empty() && !isFrameworkFunction(source.function);
    if (place.stack == 0) return source;
    const Stack& stack = charger_.stacks()[place.stack];
    const Frame& frame = place.frame == CodePlace::kEntry ? *stack.place() : stack.frames[place.frame];
    source.file = frame.file;
    source.line = frame.line;
    source.stack = place.stack;
    if (frame.function != source.function) source.inside = frame.function;
    return source;
  }

  void add(const Charge& charge) {
    const bool byKind = charge.kind == CulpritKind::OwnWork || charge.kind == CulpritKind::Machine;
    // With no holder to tell them apart, waits are told apart by where they are.
    const CodePlace& known = charge.kind == CulpritKind::UnknownHolder ? charge.waiter : charge.holder;
    Account& account = accounts_[{charge.kind, charge.resource, charge.object,
                                  byKind ? charge.doing : Cause::Running, functionOf(known)}];
    account.parts[charge.cause] = after(account.parts[charge.cause], charge.time);
    account.doing[charge.doing] = after(account.doing[charge.doing], charge.time);
    Duration& atPlace = (charge.certain ? account.certain : account.guessed)[charge.holder];
    atPlace = after(atPlace, charge.time);
    Duration& atWaiter = account.waiters[charge.waiter];
    atWaiter = after(atWaiter, charge.time);
  }

  bool passesThrough(const CodePlace& place, std::string_view function) {
    const std::vector<Frame>& frames = charger_.stacks()[place.stack].frames;
    return std::any_of(frames.begin(), frames.end(),
                       [&](const Frame& frame) { return frame.function == function; });
  }

  // A goroutine that computes is caught at work only now and then. The rest of the time it is known by its
  // name, or by where it stopped, and that time belongs with the times that it was caught.
  void settleGuesses() {
    constexpr std::size_t kLargest = 64;  // the smaller ones are not reported in any case
    std::vector<std::pair<const Identity, Account>*> ranked;
    for (auto& entry : accounts_) ranked.push_back(&entry);
    std::stable_sort(ranked.begin(), ranked.end(), [](const auto* a, const auto* b) {
      return a->second.parts.total() > b->second.parts.total();
    });
    ranked.resize(std::min(ranked.size(), kLargest));
    for (auto* guess : ranked) {
      if (!guess->second.certain.empty()) continue;
      const CodePlace where = guess->second.place();
      for (auto* caught : ranked) {
        if (caught->second.certain.empty() || caught->first.allButFunction() != guess->first.allButFunction())
          continue;
        const CodePlace known = caught->second.place();
        const bool sameCode =
            passesThrough(known, guess->first.function) || passesThrough(where, caught->first.function);
        // Goroutines of a server all have one name, whichever handler they run.
        if (known.goroutine != where.goroutine || !sameCode || isFrameworkFunction(guess->first.function))
          continue;
        caught->second.take(guess->second);
        break;
      }
    }
  }

  const Names& names_;
  Charger charger_;
  std::map<Identity, Account> accounts_;
  double total_ = 0;
  std::int64_t paths_ = 0;
};

}  // namespace

std::vector<Culprit> culpritsOf(const History& history, std::span<const Subject> subjects) {
  CulpritLedger ledger(history, subjects.size());
  for (const Subject& subject : subjects) ledger.add(subject);
  return ledger.culprits();
}

std::vector<Culprit> culpritsOf(const History& history, const Segment& segment) {
  CulpritLedger ledger(history);
  ledger.add(segment);
  return ledger.culprits();
}

std::vector<Subject> pathsToBottleneck(const History& history) {
  constexpr std::size_t kStages = 4;
  constexpr std::int64_t kMostTimesRarer = 10;
  constexpr GSpanId kSpansBack = 1'000'000;  // enough to be typical, and quick to walk
  std::vector<WaitsForOthers> stages;
  history.waitsForOthers.forEach(
      [&](NameId /*name*/, const WaitsForOthers& waits) { stages.push_back(waits); });
  std::sort(stages.begin(), stages.end(), [](const auto& a, const auto& b) {
    return std::tie(a.count, a.latest) > std::tie(b.count, b.latest);
  });
  stages.resize(std::min(stages.size(), kStages));
  std::vector<Subject> paths;
  for (const WaitsForOthers& stage : stages) {
    // Goroutines that hardly ever wait for others are not among the stages of the work.
    if (stage.count * kMostTimesRarer < stages.front().count) break;
    const Time start = history.gSpans[stage.latest - std::min(stage.latest, kSpansBack)].from;
    const Work work{.start = start,
                    .latency = stage.latestEnd - start,
                    .kind = WorkKind::Span,
                    .g = history.gSpans[stage.latest].g};
    paths.push_back({work, kNoEvent, kNoEvent, stage.latest, kNoGSpan, start, start, work.end(), start});
  }
  return paths;
}

}  // namespace gmpsim
