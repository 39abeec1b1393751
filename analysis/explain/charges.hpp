// Charges each piece of a path to the code that caused it.
//
// A path says what state a request was in. That is rarely the line to change: a request that waited for a
// lock is slow because of whoever held the lock, and one that waited for a P or a poll because of whoever
// held the Ps. So each piece is charged to the holder, at the frame of its stack that says most.
#pragma once

#include <functional>
#include <optional>

#include "analysis/explain/history.hpp"
#include "analysis/stacks/stacks.hpp"

namespace gmpsim {

// How the one who is charged caused the delay.
GMPSIM_ENUM(CulpritKind, HeldPs, HeldResource, OwnWork, Backend, Allocated, Collector, StoppedWorld,
            UnknownHolder, ThreadWaking, Client, Machine)
GMPSIM_ENUM(Resource, None, Mutex, RwMutex, Pool, Channel, Other)

// A frame of a stack. With no stack, it is only known which goroutine it was.
struct CodePlace {
  // As a `frame`: the goroutine's first function, which the stack lacks.
  static constexpr std::uint32_t kEntry = ~std::uint32_t{0};

  NameId goroutine = 0;  // its name
  NameId stack = 0;
  std::uint32_t frame = 0;

  auto operator<=>(const CodePlace&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Charge {
  Duration time = 0;
  Cause cause = Cause::Running;  // what the request's time counts as
  Cause doing = Cause::Running;  // what the holder was doing
  CulpritKind kind = CulpritKind::OwnWork;
  Resource resource = Resource::None;
  NameId object = 0;  // a scenario's name for the resource
  CodePlace holder;
  bool certain = true;  // false if the holder was only seen there before or after that time
  CodePlace waiter;
};

class Charger {
 public:
  using Visit = std::function<void(const Charge&)>;

  // The history must stay where it is.
  // The more `paths` are to be added up, the less closely each needs to be looked at.
  explicit Charger(const History& history, std::size_t paths = 1)
      : history_(history),
        stacks_(history.header.names),
        mostLooks_(std::clamp<Duration>(kLooksInAll / static_cast<Duration>(paths + 1), 4, 32)) {}

  // The charges add up to the subject's latency.
  void charge(const Subject& subject, const Visit& visit);
  void charge(const Segment& segment, const Visit& visit);
  Stacks& stacks() { return stacks_; }

 private:
  void chargePs(const Segment& segment, Charge charge, const Visit& visit);
  void chargeHolder(const Segment& segment, const LinkedSpan& span, Charge& charge);
  void chargeStop(const Segment& segment, Charge& charge);
  void placeWork(const LinkedSpan& span, GSpanId codeWait, Charge& charge);
  [[nodiscard]] bool isAPFree(Time at) const;
  [[nodiscard]] std::optional<LinkedSpan> spanOn(PId p, Time at) const;
  CodePlace waiterOf(const Segment& segment, const LinkedSpan& span);
  CodePlace innermost(NameId goroutine, NameId stack);
  CodePlace taskOf(const LinkedSpan& running);
  Resource resourceOf(const LinkedSpan& wait);

  static constexpr Duration kLooksInAll = 16384;

  const History& history_;
  Stacks stacks_;
  Duration mostLooks_;  // at the Ps, during one wait for them
  std::size_t nextP_ = 0;
};

}  // namespace gmpsim
