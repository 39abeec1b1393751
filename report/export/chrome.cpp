#include "report/export/chrome.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <utility>

#include "analysis/activity/work_stream.hpp"
#include "analysis/stacks/stacks.hpp"
#include "core/trace/event_json.hpp"
#include "report/export/chrome_json.hpp"
#include "report/export/slice_style.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"

namespace gmpsim {
namespace {

constexpr ChromeTrack kStopTrack{ChromeGroup::Runtime, 0};
constexpr ChromeTrack kCycleTrack{ChromeGroup::Runtime, 1};
constexpr ChromeTrack kQuotaTrack{ChromeGroup::Runtime, 2};
constexpr Duration kWorthAStack = kMillisecond;  // a stack is as large as ten slices

std::string insideOfString(std::string_view text) {
  const std::string quoted = jsonString(text);
  return quoted.substr(1, quoted.size() - 2);
}

// Where and when a goroutine was made runnable.
struct WakeUp {
  ChromeTrack track;
  Time at = 0;
  std::string_view cause;
  bool needsSlice = false;  // the waker shows none for the arrow to start from
  bool inferred = false;
};

// A track, and the slice that is open on it.
struct SliceTrack {
  ChromeTrack track;
  std::string title;  // until it has been written, with the first slice
  SliceContent content;
  std::string caption;  // in place of the content's own words, on the tracks of the runtime
  Time since = 0;
  NameId stack = 0;
  NameId wakerStack = 0;  // of a runnable goroutine: where it was woken or started
  bool isFirst = false;
  bool waitedLong = false;       // just before this slice
  std::optional<WakeUp> wakeUp;  // of a goroutine, until it runs; then of the slice on its P
};

class ChromeWriter final : public TraceSink {
 public:
  explicit ChromeWriter(OutputFile& out) : json_(out) {}

  void begin(const TraceHeader& header) override {
    header_ = &header;
    json_.nameGroup(ChromeGroup::Runtime, insideOfString(say("export.runtime", "Runtime")));
    json_.nameGroup(ChromeGroup::Ps, insideOfString(say("export.ps", "Ps")));
    json_.nameGroup(ChromeGroup::Ms, insideOfString(say("export.ms", "Ms")));
    json_.nameGroup(ChromeGroup::Gs, insideOfString(say("export.goroutines", "Goroutines")));
    if (!header.clientGroups.empty() || header.source == Source::Go)
      json_.nameGroup(ChromeGroup::Clients, insideOfString(say("export.clients", "Clients")));
    stops_.title = insideOfString(say("export.stops", "Stops of the world"));
    cycles_.title = insideOfString(say("export.collector", "Collector"));
    quota_.title = insideOfString(say("export.quota", "CPU quota"));
    cycles_.caption = insideOfString(say("export.cycle", "GC cycle"));
    quota_.caption = insideOfString(say("export.throttled", "throttled"));
    for (std::size_t i = 0; i < words_.size(); ++i)
      words_[i] = insideOfString(sliceWord(static_cast<Activity>(i), header.policy.poller));
    counterNames_ = {say("export.runnable_count", "runnable goroutines"),
                     say("export.live_count", "live goroutines"),
                     "GOMAXPROCS",
                     say("export.heap", "heap"),
                     say("export.heap_goal", "heap goal"),
                     say("export.global_queue", "global run queue"),
                     say("export.spinning_count", "spinning Ms")};
    for (std::string& name : counterNames_) name = insideOfString(name);
    work_.emplace(header);
    stacks_.emplace(header.names);
    now_ = header.range.from;
  }

  void write(std::span<const Event> events) override {
    for (const Event& event : events) {
      if (event.t != now_) writeCounters();
      now_ = event.t;
      take(event);
    }
  }

  void end() override {
    counters_ = {};  // a viewer draws a counter only as far as its last value
    writeCounters();
    for (const Work& work : work_->unfinished(now_)) showWork(work);
    for (auto* g : gs_.live()) {
      noteStacks(g->span, g->notes);
      show(g->notes, {});
    }
    for (std::vector<SliceTrack>* lanes : {&ps_, &ms_}) {
      for (SliceTrack& lane : *lanes) show(lane, {});
    }
    for (SliceTrack* lane : {&stops_, &cycles_, &quota_}) show(*lane, {});
    std::string notes;
    for (const std::string& note : notesWithCut(header_->notes, header_->range))
      notes += (notes.empty() ? "" : " ") + note;
    json_.finish(fmt::format(R"("generator":"gmpsim","source":"{}","notes":{})", nameOf(header_->source),
                             jsonString(notes)));
  }

  // As the reader of the goroutines' spans.
  static void endSpan(const Event& /*event*/, const GSpan& span, SliceTrack& lane) { noteStacks(span, lane); }
  void beginSpan(const Event& /*event*/, const GSpan& span, SliceTrack& lane) {
    if (span.activity == Activity::None) return show(lane, {});
    if (lane.track.group != ChromeGroup::Gs)
      lane = {{ChromeGroup::Gs, span.g}, fmt::format("G{} {}", span.g, text(span.name))};
    show(lane, contentOf(span));
  }

 private:
  static void noteStacks(const GSpan& span, SliceTrack& lane) {
    lane.stack = span.stack;
    lane.wakerStack = span.wakerStack;
    lane.isFirst = span.isFirst;
  }

  SliceTrack* laneOf(GId g) {
    auto* goroutine = gs_.find(g);
    return goroutine == nullptr ? nullptr : &goroutine->notes;
  }

  void take(const Event& event) {
    state_.apply(event);
    work_->take(event, [this](const Work& work) { showWork(work); });
    gs_.take(event, *this);
    const Affected affected = affectedBy(event);
    updateP(affected.p);
    updateM(affected.m);
    takeDetails(event);
  }

  void takeDetails(const Event& event) {
    switch (event.kind()) {
      case Kind::GCreate:
        return noteWakeUp(event, "go");
      case Kind::GReady:
        return noteWakeUp(event, nameOf(event.as<ev::GReady>().cause));
      case Kind::GRun:
        if (SliceTrack* lane = laneOf(event.g); lane != nullptr && state_.p(event.p) != nullptr)
          laneOf(ps_, ChromeGroup::Ps, event.p).wakeUp = std::exchange(lane->wakeUp, std::nullopt);
        return;
      case Kind::Stw:
        return showStop(event);
      case Kind::Gc:
        return show(cycles_, {state_.gc().phase <= GcPhase::Marking ? Activity::GcWork : Activity::None});
      case Kind::Throttle:
        return show(quota_, {state_.throttled() ? Activity::OffCpu : Activity::None});
      case Kind::Mark:
        if (SliceTrack* lane = laneOf(event.g); lane != nullptr)
          json_.instant(titled(*lane), now_, text(event.as<ev::Mark>().label), taskArgument(event));
        return;
      case Kind::ThreadId:
        if (event.m == kNoM) return;
        laneOf(ms_, ChromeGroup::Ms, event.m).title =
            insideOfString(say("export.thread", "M{} (thread {})", event.m, event.as<ev::ThreadId>().tid));
        return;
      case Kind::CpuSample:
        return showSample(event);
      default:
        return;
    }
  }

  void updateP(PId id) {
    const PInfo* p = state_.p(id);
    if (p != nullptr) show(laneOf(ps_, ChromeGroup::Ps, id), contentOf(*p, state_));
  }

  void updateM(MId id) {
    const MInfo* m = state_.m(id);
    if (m == nullptr) return;
    show(laneOf(ms_, ChromeGroup::Ms, id), contentOf(*m, state_));
    updateP(m->p);
  }

  static SliceTrack& laneOf(std::vector<SliceTrack>& lanes, ChromeGroup group, std::uint32_t id) {
    while (lanes.size() <= id) {
      const auto next = static_cast<std::uint32_t>(lanes.size());
      lanes.push_back({{group, next}, fmt::format("{}{}", group == ChromeGroup::Ps ? 'P' : 'M', next)});
    }
    return lanes[id];
  }

  void show(SliceTrack& lane, const SliceContent& content) {
    if (content == lane.content) return;
    const bool onP = lane.track.group == ChromeGroup::Ps;
    if (!lane.content.blank() && now_ > lane.since) {
      writeSlice(lane);
      if (onP && lane.wakeUp) writeArrow(*lane.wakeUp, lane);
      if (onP) lane.wakeUp.reset();
    } else if (onP && content.g != lane.content.g) {
      lane.wakeUp.reset();
    }
    lane.waitedLong = isWait(lane.content.activity) && now_ - lane.since >= kWorthAStack;
    lane.content = content;
    lane.since = now_;
    lane.stack = lane.wakerStack = 0;
  }

  ChromeTrack titled(SliceTrack& lane) {
    if (!lane.title.empty()) json_.nameTrack(lane.track, lane.title);
    lane.title.clear();
    return lane.track;
  }

  void writeSlice(SliceTrack& lane) {
    const SliceContent& content = lane.content;
    name_.clear();
    const auto add = [this](std::string_view word) {
      if (!word.empty()) name_.append(name_.empty() ? "" : " ").append(word);
    };
    // A P or thread that simply runs a goroutine shows that goroutine's name.
    const bool plain = content.g != kNoG && content.activity == Activity::Running;
    if (content.g != kNoG) add("G" + std::to_string(content.g));
    if (!plain) add(lane.caption.empty() ? words_[static_cast<std::size_t>(content.activity)] : lane.caption);
    add(content.detail);
    if (content.g == kNoG || plain) add(text(content.name));

    std::string args = content.inferred ? R"("inferred":true)" : "";
    const auto addStack = [&](std::string_view key, NameId stack) {
      if (stack != 0) args += fmt::format(R"({}"{}":"{}")", args.empty() ? "" : ",", key, text(stack));
    };
    if (now_ - lane.since >= kWorthAStack) addStack("stack", lane.stack);
    if (lane.waitedLong) addStack("woken_at", lane.wakerStack);
    // A server starts a goroutine or two for each request, so this is only one frame.
    if (const Frame* place = lane.isFirst ? (*stacks_)[lane.wakerStack].place() : nullptr) {
      args += fmt::format(R"({}"started_at":{})", args.empty() ? "" : ",",
                          jsonString(fmt::format("{} {}:{}", place->function, place->file, place->line)));
    }
    json_.slice(titled(lane), lane.since, now_, name_, chromeColour(content.activity), args);
  }

  std::string taskArgument(const Event& mark) const {
    const std::uint64_t task = mark.as<ev::Mark>().index;
    return header_->source == Source::Go && task != 0 ? fmt::format(R"("task":{})", task) : "";
  }

  // Perfetto does not show the format's own samples, so a sample is an instant.
  void showSample(const Event& event) {
    const NameId stack = event.as<ev::CpuSample>().stack;
    const std::vector<Frame>& frames = (*stacks_)[stack].frames;
    if (event.m == kNoM || frames.empty()) return;
    json_.instant(titled(laneOf(ms_, ChromeGroup::Ms, event.m)), now_,
                  insideOfString(frames.front().function),
                  fmt::format(R"("g":{},"cpu_sample":"{}")", event.g, text(stack)));
  }

  void noteWakeUp(const Event& event, std::string_view cause) {
    SliceTrack* woken = laneOf(event.g);
    if (woken == nullptr || event.m == kNoM) return;
    const bool onP = event.p < ps_.size() && !ps_[event.p].content.blank();
    const SliceTrack& waker = onP ? ps_[event.p] : laneOf(ms_, ChromeGroup::Ms, event.m);
    woken->wakeUp = {waker.track, now_, cause, waker.content.blank(), event.inferred()};
  }

  void writeArrow(const WakeUp& wakeUp, const SliceTrack& to) {
    if (wakeUp.needsSlice) {
      json_.slice(titled(ms_[wakeUp.track.id]), wakeUp.at, wakeUp.at + 1,
                  insideOfString(say("export.wakes", "wakes G{}", to.content.g)), "", "");
    }
    json_.arrow(wakeUp.track, wakeUp.at, to.track, to.since,
                wakeUp.inferred ? insideOfString(say("export.inferred", "{} (inferred)", wakeUp.cause))
                                : std::string(wakeUp.cause));
  }

  void showStop(const Event& event) {
    const WorldInfo& world = state_.world();
    if (world.running()) return show(stops_, {});
    const bool stopped = world.phase == StwPhase::Stopped;
    show(stops_,
         {stopped ? Activity::Stopped : Activity::Spinning,
          world.name == 0 ? nameOf(world.reason) : std::string_view(), kNoG, world.name, event.inferred()});
    stops_.caption =
        insideOfString(stopped ? say("export.stopped", "stopped:") : say("export.stopping", "stopping:"));
  }

  // A span lies with its goroutine. A request or a task may pass through many, and lies with the clients.
  void showWork(const Work& work) {
    const Time begin = std::max<Time>(work.start, 0);
    SliceTrack* lane = work.kind == WorkKind::Span ? laneOf(work.g) : nullptr;
    const ChromeTrack track = lane != nullptr ? titled(*lane) : ChromeTrack{ChromeGroup::Clients};
    const std::string name =
        work.isSpan() ? std::string(text(work.group)) : insideOfString(work_->requestGroups().at(work.group));
    ++ranges_;
    json_.overlapping(track, ranges_, begin, true, name, argumentsOf(work));
    json_.overlapping(track, ranges_, work.end(), false, name);
  }

  std::string argumentsOf(const Work& work) {
    const std::string unfinished = work.ending == Ending::Unfinished ? R"(,"unfinished":true)" : "";
    const bool complete = work.ending == Ending::Completed;
    switch (work.kind) {
      case WorkKind::Request:
        return fmt::format(
            R"("connection":{}{})",
            work.connection == kNoConnection ? "null" : std::to_string(work.connection),
            unfinished.empty() ? fmt::format(R"(,"error":"{}")", nameOf(work.error)) : unfinished);
      case WorkKind::Served:
        return fmt::format(R"("g":{},"complete":{},"inferred":true,"unpolled_ns":{},"most_unpolled_ns":{}{})",
                           work.g, complete, work.unpolled, work.mostUnpolled, unfinished);
      case WorkKind::Span:
        return fmt::format(R"("g":{},"complete":{})", work.g, complete);
      case WorkKind::Task:
        return fmt::format(R"("g":{},"complete":{},"parent":"{}")", work.g, complete, text(work.parent));
    }
    unknownEnumerator();
  }

  // With the values that hold once all the events of one instant are in.
  void writeCounters() {
    const bool known = header_->source != Source::Go;
    const std::array<std::uint64_t, kCounters> values{state_.count(GStatus::Runnable),
                                                      state_.gs().size(),
                                                      state_.procs(),
                                                      state_.gc().heap,
                                                      state_.gc().goal,
                                                      known ? state_.global().size : 0,
                                                      known ? state_.spinning() : 0};
    for (std::size_t i = 0; i < kCounters; ++i) {
      if (values[i] != counters_[i])
        json_.counter(now_, counterNames_[i], R"("value":)" + std::to_string(values[i]));
    }
    counters_ = values;
  }

  std::string_view text(NameId id) {
    if (id >= texts_.size()) texts_.resize(id + 1);
    if (texts_[id].empty()) texts_[id] = insideOfString(header_->names[id]);
    return texts_[id];
  }

  static constexpr std::size_t kCounters = 7;

  ChromeJson json_;
  const TraceHeader* header_ = nullptr;
  State state_;
  std::optional<WorkStream> work_;
  std::optional<Stacks> stacks_;
  Time now_ = 0;
  GSpanStream<SliceTrack> gs_;
  std::vector<SliceTrack> ps_, ms_;
  SliceTrack stops_{kStopTrack}, cycles_{kCycleTrack}, quota_{kQuotaTrack};
  std::array<std::string, enumeratorCount<Activity>()> words_;
  std::array<std::string, kCounters> counterNames_;
  std::array<std::uint64_t, kCounters> counters_{};
  std::uint64_t ranges_ = 0;
  std::vector<std::string> texts_;  // escaped
  std::string name_;
};

}  // namespace

std::unique_ptr<TraceSink> makeChromeWriter(OutputFile& out) { return std::make_unique<ChromeWriter>(out); }

}  // namespace gmpsim
