// Cuts the life of each goroutine into spans of one activity, as the events flow past.
//
// Whatever asks where goroutines spent their time reads this stream, and not the events: the summary's waits,
// the paths of `explain`, the export and the timeline. It keeps one open span for each live goroutine and
// needs no fold, so it is cheap enough to run beside the simulator. It believes what events say, so it takes
// damaged traces too: a goroutine whose creation was not seen begins with its first change of status.
//
// A reader has two members, which are called in this order for each change:
//
//   void endSpan(const Event& event, const GSpan& span, Notes& notes);
//   void beginSpan(const Event& event, const GSpan& span, Notes& notes);
//
// `notes` is what the reader keeps for that goroutine. The first span of a goroutine ends no other, and its
// exit begins a last one whose activity is None. A stack follows the event that it belongs to, so a span has
// its stacks only by the time that it ends. A reader that wants each at once has a third member, which is
// also given the goroutine that was woken or started at that stack, or null:
//
//   void seeStack(const GSpan& span, Notes& notes, NameId stack, Goroutine* woken);
#pragma once

#include <algorithm>
#include <vector>

#include "analysis/activity/activity.hpp"
#include "core/base/id_map.hpp"
#include "core/trace/visit.hpp"

namespace gmpsim {

// What a goroutine is doing, and since when. A reader that needs no more can ask for these in place of
// GSpans, and so halve its memory.
struct BriefGSpan {
  Time from = 0;
  NameId name = 0;  // of the goroutine
  Activity activity = Activity::None;
  GStatus status = GStatus::Dead;
  GRole role = GRole::User;
  WaitReason reason = WaitReason::Unknown;  // of this wait, or else of the latest
  Call call = Call::Unknown;                // likewise
  bool worksForGc = false;                  // as `gcRole`; an assist may park and stay one
  GcRole gcRole = GcRole::Dedicated;
};

struct GSpan : BriefGSpan {
  bool inferred = false;
  bool isFirst = false;  // it begins with the `go` statement
  GId g = kNoG;
  NameId stack = 0;   // at which the span began, if the trace has one
  NameId object = 0;  // the channel or mutex of a wait
  // If it is runnable: the goroutine that started it or ended its wait, if one did, and where that was.
  GId waker = kNoG;
  NameId wakerStack = 0;
};

template <class Notes, class Span = GSpan>
class GSpanStream {
 public:
  struct Goroutine {
    [[no_unique_address]] Span span;  // the open one; the notes may lie in its padding
    Notes notes{};
  };

  template <class Reader>
  void take(const Event& event, Reader& reader) {
    visitFields(event, [&](const auto& fields) { take(event, fields, reader); });
  }

  // For a reader that has dispatched on the kind of event already.
  template <class Fields, class Reader>
  void take(const Event& event, const Fields& fields, Reader& reader) {
    if constexpr (std::is_same_v<Fields, ev::GStack>) {
      if constexpr (kDetailed) addStack(event, fields, reader);
    } else if constexpr (requires(Span & span) { refine(span, fields); }) {
      refineOpenSpan(event, fields, reader);
    } else if constexpr (requires(Span & span) { enter(span, fields); }) {
      if (event.g != kNoG) change(event, fields, reader);
    }
  }

  // The pointer lasts until the next event.
  [[nodiscard]] Goroutine* find(GId g) { return goroutines_.find(g); }
  [[nodiscard]] const Goroutine* find(GId g) const { return goroutines_.find(g); }

  // The live goroutines, in the order of their ids.
  [[nodiscard]] std::vector<Goroutine*> live() {
    std::vector<GId> ids;
    ids.reserve(goroutines_.size());
    goroutines_.forEach([&](GId g, const Goroutine& /*goroutine*/) { ids.push_back(g); });
    std::sort(ids.begin(), ids.end());
    std::vector<Goroutine*> all;
    all.reserve(ids.size());
    for (const GId g : ids) all.push_back(find(g));
    return all;
  }
  // The same in no useful order, which is quicker.
  template <class Visit>
  void forEachOpen(const Visit& visit) const {
    goroutines_.forEach(
        [&](GId /*g*/, const Goroutine& goroutine) { visit(goroutine.span, goroutine.notes); });
  }

 private:
  static constexpr bool kDetailed = std::is_same_v<Span, GSpan>;

  static void enter(Span& span, const ev::GCreate& create) {
    span.status = GStatus::Runnable;
    span.role = create.role;
    span.name = create.name;
    if constexpr (kDetailed) span.waker = create.parent;
  }
  static void enter(Span& span, const ev::GExisting& existing) {
    span.status = existing.status > GStatus::Syscall ? GStatus::Dead : existing.status;
    span.role = existing.role;
    span.name = existing.name;
  }
  static void enter(Span& span, const ev::GRun& /*run*/) { span.status = GStatus::Running; }
  static void enter(Span& span, const ev::GYield& /*yield*/) { span.status = GStatus::Runnable; }
  static void enter(Span& span, const ev::GPark& park) {
    span.status = GStatus::Waiting;
    span.reason = park.reason;
    if constexpr (kDetailed) span.object = park.name;
  }
  static void enter(Span& span, const ev::GReady& ready) {
    span.status = GStatus::Runnable;
    if constexpr (kDetailed) span.waker = ready.by;
  }
  static void enter(Span& span, const ev::GSyscall& call) {
    span.status = GStatus::Syscall;
    span.call = call.call;
  }
  static void enter(Span& span, const ev::GSysret& /*result*/) { span.status = GStatus::Running; }
  static void enter(Span& span, const ev::GExit& /*exit*/) { span.status = GStatus::Dead; }

  // These change what a goroutine does, and not its status. Each says whether a new span begins with it.
  static bool refine(Span& span, const ev::GcWork& work) {
    if (work.role > GcRole::Sweep) return false;
    span.worksForGc = work.begin;
    span.gcRole = work.role;
    return span.status == GStatus::Running;
  }
  static bool refine(Span& span, const ev::GNamed& named) {
    span.role = named.role;
    span.name = named.name;
    return span.status == GStatus::Running;
  }
  static bool refine(Span& span, const ev::GWaiting& waiting) {
    if (span.status == GStatus::Waiting) span.reason = waiting.reason;
    return span.status == GStatus::Waiting;
  }

  static void restart(Span& span, const Event& event) {
    span.from = event.t;
    if constexpr (kDetailed) {
      span.g = event.g;
      span.stack = 0;
      span.object = 0;
      span.waker = kNoG;
      span.wakerStack = 0;
      span.inferred = event.inferred();
      span.isFirst = event.is<ev::GCreate>();
    }
  }
  static void classify(Span& span) {
    span.activity = activityOf(span.status, span.reason, span.role, span.worksForGc);
  }

  template <class Fields, class Reader>
  void change(const Event& event, const Fields& fields, Reader& reader) {
    Goroutine& g = goroutines_[event.g];
    if (g.span.status != GStatus::Dead) reader.endSpan(event, g.span, g.notes);
    restart(g.span, event);
    enter(g.span, fields);
    classify(g.span);
    if constexpr (std::is_same_v<Fields, ev::GCreate> || std::is_same_v<Fields, ev::GReady>) woken_ = event.g;
    reader.beginSpan(event, g.span, g.notes);
    if (g.span.status == GStatus::Dead) goroutines_.erase(event.g);
  }

  template <class Fields, class Reader>
  void refineOpenSpan(const Event& event, const Fields& fields, Reader& reader) {
    Goroutine* g = find(event.g);
    if (g == nullptr) return;
    Span refined = g->span;
    const bool begins = refine(refined, fields);
    if (begins) {
      reader.endSpan(event, g->span, g->notes);
      restart(refined, event);
      classify(refined);
    }
    g->span = refined;
    if (begins) reader.beginSpan(event, g->span, g->notes);
  }

  // The stack of a running goroutine can only be that of the `go` statement or the wake-up just before.
  template <class Reader>
  void addStack(const Event& event, const ev::GStack& stack, Reader& reader) {
    Goroutine* g = find(event.g);
    if (g == nullptr) return;
    Goroutine* woken = g->span.status == GStatus::Running ? find(woken_) : nullptr;
    if (woken != nullptr && (woken->span.waker != event.g || woken->span.from != event.t)) woken = nullptr;
    (woken != nullptr ? woken->span.wakerStack : g->span.stack) = stack.stack;
    if constexpr (requires { reader.seeStack(g->span, g->notes, stack.stack, woken); })
      reader.seeStack(g->span, g->notes, stack.stack, woken);
  }

  IdMap<Goroutine> goroutines_;
  GId woken_ = kNoG;  // by the latest `go` statement or wake-up
};

}  // namespace gmpsim
