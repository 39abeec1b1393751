// A simulated trace names a step only once it is complete, which is after the events that need its stack. So
// each stack is first left blank, and filled in when its goroutine reports the step.
#include "tests/support/go_recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/cut/cut.hpp"
#include "analysis/state/beside.hpp"
#include "tests/support/go_frames.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {
namespace {

Event inferred(Event event) {
  event.low |= Event::kInferredBit;
  return event;
}

template <class Fields>
Event withFields(const Event& event, const Fields& fields) {
  return Event::make(event.t, event.m, event.p, event.g, fields);
}

// Whether a goroutine that is in the middle of a step of this kind can have had that event.
bool mayCause(Op op, const Event& event) {
  const auto among = [op](std::initializer_list<Op> ops) { return std::ranges::count(ops, op) != 0; };
  if (event.is<ev::GSyscall>()) {
    const Call call = event.as<ev::GSyscall>().call;
    if (call == Call::Read || call == Call::Write) return op == (call == Call::Read ? Op::Read : Op::Write);
    return call == Call::Accept || call == Call::Listen ? op == Op::Serve
                                                        : among({Op::Syscall, Op::Dial, Op::Use, Op::Close});
  }
  if (event.is<ev::GCreate>()) return among({Op::Go, Op::Serve});
  if (event.is<ev::JobBegin>()) return op == Op::Work;
  if (!event.is<ev::GPark>()) return true;
  switch (event.as<ev::GPark>().reason) {
    case WaitReason::NetRead:
      return among({Op::Read, Op::Serve});
    case WaitReason::Mutex:
      return among({Op::Lock, Op::Rlock});
    case WaitReason::Pool:
      return op == Op::Use;
    case WaitReason::WaitGroup:
      return op == Op::Wait;
    case WaitReason::Answer:
      return op == Op::Await;
    case WaitReason::Sleep:
    case WaitReason::ChanRecv:
      return among({Op::Sleep, Op::Every, Op::Recv, Op::Range, Op::Work});
    default:
      return true;
  }
}

class GoRecorder final : public TraceSink {
 public:
  explicit GoRecorder(Trace& out) : out_(out) { out_.header.source = Source::Go; }

  void begin(const TraceHeader& header) override {
    simulated_ = &header;
    frames_.emplace(parseScenario(header.scenario, "the simulated trace"));
  }

  void write(std::span<const Event> events) override {
    for (const Event& event : events) {
      followProgram(event);
      record(event);
    }
  }

  void end() override {
    for (auto& [id, g] : goroutines_) fillByGuess(g);
  }

 private:
  struct Blank {
    std::size_t index = 0;  // of the GStack in the result
    Event cause;            // as it was simulated
  };

  struct Goroutine {
    NameId name = 0;
    const Program* program = nullptr;  // none for the runtime's own
    Place place;                       // of the last step that it completed
    std::vector<Pc> held;              // the steps whose lock or place in a pool it has
    Pc released = Place::kNowhere;
    std::vector<Blank> blanks;
    WaitReason waitsFor = WaitReason::Unknown;
  };

  [[nodiscard]] const Scenario& scenario() const { return frames_->scenario(); }

  [[nodiscard]] const Program* programNamed(std::string_view name) const {
    const auto found = std::ranges::find_if(
        scenario().programs, [&](const Program& one) { return scenario().names[one.name] == name; });
    return &*found;
  }

  void fill(const Goroutine& g, const Blank& blank, Pc pc) {
    Place place{pc, g.place.worker};
    place.inQuery = std::ranges::any_of(g.held, [&](Pc held) { return frames_->queries(held); });
    const auto kindAndCause = static_cast<std::uint16_t>(blank.cause.low);
    NameId& stack = stacks_[{kindAndCause, place, g.name}];
    if (stack == 0)
      stack = out_.header.names.intern(frames_->stackAt(blank.cause, place, out_.header.names[g.name]));
    out_.events[blank.index] = withFields(out_.events[blank.index], ev::GStack{stack});
    if (!blank.cause.is<ev::GPark>()) return;
    const WaitReason reason = frames_->reasonOf(blank.cause.as<ev::GPark>().reason, pc);
    out_.events[blank.index - 1] = withFields(blank.cause, ev::GPark{reason, kNoFd});
  }

  void fillAll(Goroutine& g, Pc pc) {
    for (const Blank& blank : g.blanks) fill(g, blank, pc);
    g.blanks.clear();
  }

  // For a step that is still under way: the next one that fits, going round the program.
  [[nodiscard]] Pc guessStep(const Goroutine& g, const Event& cause) const {
    const Pc entry = g.program->entry;
    const Pc size = g.program->exit - entry + 1;
    const Pc next = g.place.pc == Place::kNowhere ? 0 : g.place.pc - entry + 1;
    for (Pc ahead = 0; ahead < size; ++ahead) {
      const Pc pc = entry + (next + ahead) % size;
      if (scenario().code[pc].has(step::kReported) && mayCause(scenario().code[pc].op(), cause)) return pc;
    }
    return g.program->exit;
  }

  void fillByGuess(Goroutine& g) {
    for (const Blank& blank : g.blanks) fill(g, blank, guessStep(g, blank.cause));
    g.blanks.clear();
  }

  void addStack(GId id, const Event& cause, bool releases = false) {
    Goroutine& g = goroutines_[id];
    const Blank blank{out_.events.size(), cause};
    out_.events.push_back(Event::make(cause.t, cause.m, cause.p, id, ev::GStack{}));
    if (g.program == nullptr || releases) return fill(g, blank, releases ? g.released : Place::kNowhere);
    g.blanks.push_back(blank);
  }

  void release(Goroutine& g, bool wholly) {
    if (g.held.empty()) return;
    g.released = g.held.back();
    if (wholly) g.held.pop_back();
  }

  void completeStep(const Event& event) {
    const auto step = event.as<ev::Step>();
    Goroutine& g = goroutines_[event.g];
    g.place.pc = static_cast<Pc>(step.pc);
    fillAll(g, g.place.pc);
    if (step::traitsOf(step.op).has(step::kWaitsForLock) && step.error == IoError::None)
      g.held.push_back(g.place.pc);
    if (step.op == Op::Alloc) growHeap(event, step.value);
  }

  void followProgram(const Event& event) {
    if (event.is<ev::Step>()) {
      completeStep(event);
    } else if (event.is<ev::Mutex>()) {
      const MutexOp op = event.as<ev::Mutex>().op;
      if (op == MutexOp::Unlocked || op == MutexOp::ReadUnlocked || op == MutexOp::WriteUnlocked)
        release(goroutines_[event.g], op != MutexOp::WriteUnlocked);
    } else if (event.is<ev::Pool>() && event.as<ev::Pool>().op == PoolOp::Returned) {
      release(goroutines_[event.g], true);
    } else if (event.is<ev::JobBegin>()) {
      Goroutine& g = goroutines_[event.g];
      const Pc work = guessStep(g, event);
      fillAll(g, work);
      g.place = {Place::kNowhere, work};
      g.program = programNamed(simulated_->names[event.as<ev::JobBegin>().program]);
    } else if (event.is<ev::JobEnd>()) {
      Goroutine& g = goroutines_[event.g];
      g.place.worker = Place::kNowhere;
      g.program = programNamed(out_.header.names[g.name].substr(kPackage.size()));
    }
  }

  void create(const Event& event) {
    const auto created = event.as<ev::GCreate>();
    const std::string_view name = simulated_->names[created.name];
    std::string function = name == "GC sweeper" ? "runtime.bgsweep" : "runtime.forcegchelper";
    if (created.role == GRole::GcWorker) function = "runtime.gcBgMarkWorker";
    Goroutine& g = goroutines_[event.g];
    if (created.role == GRole::User) {
      function = fmt::format("{}{}", kPackage, name);
      g.program = programNamed(name);
    }
    g.name = out_.header.names.intern(function);
    out_.events.push_back(withFields(event, ev::GCreate{created.role, created.parent, g.name}));
    if (created.parent != kNoG) addStack(created.parent, event);
  }

  // A timer looks like a poll: no goroutine, and no stack.
  void wake(const Event& event) {
    const auto [cause, site, by] = event.as<ev::GReady>();
    const WaitReason reason = goroutines_[event.g].waitsFor;
    const bool onSocket = reason == WaitReason::NetRead || reason == WaitReason::NetWrite;
    if (onSocket && (by == kNoG || cause == ReadyCause::Netpoll)) {
      out_.events.push_back(inferred(withFields(event, ev::GReady{ReadyCause::Netpoll, PollSite::None, by})));
    } else {
      const bool byChannel = cause == ReadyCause::Pool || cause == ReadyCause::Answer;
      out_.events.push_back(
          withFields(event, ev::GReady{byChannel ? ReadyCause::Channel : cause, PollSite::None, by}));
    }
    if (by != kNoG) addStack(by, event, cause == ReadyCause::Mutex || cause == ReadyCause::Pool);
  }

  void yield(const Event& event) {
    const YieldCause cause = event.as<ev::GYield>().cause;
    const bool handsOff = cause == YieldCause::Handoff;
    out_.events.push_back(withFields(event, ev::GYield{handsOff ? YieldCause::Preempted : cause}));
    if (cause != YieldCause::SyscallExit) addStack(event.g, event, handsOff);
  }

  // Go knows only whether a thread holds a P, and the one that stops the world seems to keep its own.
  void changeP(const Event& event) {
    const auto [from, to, cause] = event.as<ev::PState>();
    PStatus& shown = notesAt(ps_, event.p);
    const bool stops =
        stopper_ == event.m && (cause == PCause::StopTheWorld || cause == PCause::StartTheWorld);
    const PStatus status = to == PStatus::Running || to == PStatus::Dead ? to : PStatus::Idle;
    if (status == shown || (stops && from == PStatus::Running)) return;
    PCause guess = cause == PCause::Retake || cause == PCause::StopTheWorld ? cause : PCause::NoWork;
    if (shown != PStatus::Running) guess = status == PStatus::Running ? PCause::Acquire : PCause::Resize;
    const MId m = guess == PCause::Resize ? kNoM : event.m;
    out_.events.push_back(Event::make(event.t, m, event.p, kNoG, ev::PState{shown, status, guess}));
    shown = status;
  }

  void stopWorld(const Event& event) {
    auto stop = event.as<ev::Stw>();
    stop.name = 0;
    stopper_ = stop.phase == StwPhase::Restarted ? kNoM : event.m;
    out_.events.push_back(withFields(event, stop));
    if (stop.phase == StwPhase::Requested) addStack(event.g, event);
  }

  void showHeap(const Event& event) {
    heapShown_ = heap_.bytes;
    out_.events.push_back(withFields(event, heap_));
  }

  // The simulator reports the heap seldom, and without the goroutine. Go does at each span, of which its
  // reader keeps the steps that can be seen.
  void growHeap(const Event& step, std::uint64_t bytes) {
    heap_.bytes += bytes;
    if (heap_.goal != 0 && heap_.bytes > heapShown_ + heapShown_ / 128) showHeap(step);
  }

  // As a cycle ends, Go gives the marked heap before it says so, and the next goal after.
  void readHeap(const Event& event) {
    if (heap_.goal != 0 && !cycleEnd_) return;
    if (cycleEnd_) {
      showHeap(event);
      heap_.bytes = event.as<ev::Heap>().bytes;
      showHeap(event);
      out_.events.push_back(*cycleEnd_);
      cycleEnd_.reset();
    }
    heap_ = event.as<ev::Heap>();
    showHeap(event);
  }

  void collect(const Event& event) {
    const auto gc = event.as<ev::Gc>();
    const Event shown = withFields(event, ev::Gc{gc.phase, gc.trigger, gc.cycle});
    if (gc.phase == GcPhase::Finished) {
      cycleEnd_ = shown;
    } else if (gc.phase != GcPhase::Swept) {
      out_.events.push_back(shown);
    }
  }

  static Call shownCall(Call call) {
    const bool onSocket = call >= Call::Read && call <= Call::Shutdown;
    return onSocket ? call : Call::Unknown;
  }

  void record(const Event& event) {
    switch (event.kind()) {
      case Kind::GCreate:
        return create(event);
      case Kind::GReady:
        return wake(event);
      case Kind::GYield:
        return yield(event);
      case Kind::GPark:
        goroutines_[event.g].waitsFor = event.as<ev::GPark>().reason;
        out_.events.push_back(event);
        return addStack(event.g, event);
      case Kind::GSyscall:
        out_.events.push_back(
            withFields(event, ev::GSyscall{shownCall(event.as<ev::GSyscall>().call), kNoFd}));
        return addStack(event.g, event);
      case Kind::GSysret:
        return out_.events.push_back(
            withFields(event, ev::GSysret{shownCall(event.as<ev::GSysret>().call), kNoFd}));
      case Kind::GRun:
        return out_.events.push_back(withFields(event, ev::GRun{}));
      case Kind::GExit:
        fillAll(goroutines_[event.g], goroutines_[event.g].place.pc);
        goroutines_.erase(event.g);
        return out_.events.push_back(event);
      case Kind::PState:
        return changeP(event);
      case Kind::Procs:
        return out_.events.push_back(Event::outside(event.t, ev::Procs{event.as<ev::Procs>().count}));
      case Kind::Stw:
        return stopWorld(event);
      case Kind::Gc:
        return collect(event);
      case Kind::GcWork:
        return out_.events.push_back(event);
      case Kind::Heap:
        return readHeap(event);
      case Kind::RunEnd:
        return out_.events.push_back(
            Event::outside(event.t, ev::RunEnd{Outcome::Finished, EndReason::EndOfTrace}));
      default:
        return;
    }
  }

  static constexpr std::string_view kPackage = "main.";

  Trace& out_;
  const TraceHeader* simulated_ = nullptr;
  std::optional<GoFrames> frames_;
  std::map<GId, Goroutine> goroutines_;
  std::map<std::tuple<std::uint16_t, Place, NameId>, NameId> stacks_;
  std::vector<PStatus> ps_;
  MId stopper_ = kNoM;
  ev::Heap heap_;
  std::uint64_t heapShown_ = 0;
  std::optional<Event> cycleEnd_;  // until the heap that follows it at once
};

// Go writes a generation a second. It gives the stack of a wait that is under way at the start only if the
// goroutine sleeps through the first.
Trace startedAt(Time from, Trace whole) {
  whole.header.range.from = from;
  Trace cut;
  CutStart start(cut);
  whole.sendTo(start);

  std::set<GId> acted;
  for (const Event& event : cut.events) {
    if (event.is<ev::GRun>() && event.t < from + kSecond) acted.insert(event.g);
  }
  std::erase_if(cut.events, [&](const Event& event) {
    return cut.header.restates(event) && event.is<ev::GStack>() && acted.contains(event.g);
  });
  for (Event& event : cut.events) {
    if (cut.header.restates(event)) event.low &= ~Event::kInferredBit;
    event.t -= from;
  }
  cut.header.range = {};
  return cut;
}

}  // namespace

Trace asGoWouldRecord(const TraceSource& simulated, Time from) {
  Trace whole;
  GoRecorder recorder(whole);
  simulated(recorder);
  if (from == 0) return whole;
  return startedAt(from, std::move(whole));
}

}  // namespace gmpsim::test
