#include "analysis/export/chrome.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <utility>

#include "analysis/export/activity.hpp"
#include "analysis/export/chrome_json.hpp"
#include "analysis/summary/open_work.hpp"
#include "core/trace/event_json.hpp"

namespace gmpsim {
namespace {

constexpr ChromeTrack kStopTrack{ChromeGroup::Runtime, 0};
constexpr ChromeTrack kCycleTrack{ChromeGroup::Runtime, 1};
constexpr ChromeTrack kQuotaTrack{ChromeGroup::Runtime, 2};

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
struct Lane {
  ChromeTrack track;
  std::string title;  // until it has been written, with the first slice
  Activity activity;
  Time since = 0;
  NameId stack = 0;
  std::optional<WakeUp> wakeUp;                // of a goroutine, until it runs; then of the slice on its P
  std::vector<std::pair<NameId, Time>> spans;  // the open ones, with their beginnings
};

class ChromeWriter final : public TraceSink {
 public:
  ChromeWriter(OutputFile& out, ChromeWindow window) : json_(out, window), window_(window) {}

  void begin(const TraceHeader& header) override {
    header_ = &header;
    json_.nameGroup(ChromeGroup::Runtime, "Runtime");
    json_.nameGroup(ChromeGroup::Ps, "Ps");
    json_.nameGroup(ChromeGroup::Ms, "Ms");
    json_.nameGroup(ChromeGroup::Gs, "Goroutines");
    if (!header.clientGroups.empty()) json_.nameGroup(ChromeGroup::Clients, "Clients");
    for (const std::string& group : header.clientGroups) clientGroups_.push_back(insideOfString(group));
  }

  void write(std::span<const Event> events) override {
    for (const Event& event : events) {
      if (event.t > window_.until) {
        now_ = window_.until;
        return;
      }
      if (event.t != now_ && event.t > window_.from) writeCounters();
      now_ = event.t;
      take(event);
    }
  }

  void end() override {
    counters_ = {};  // a viewer draws a counter only as far as its last value
    if (now_ >= window_.from) writeCounters();
    for (Slot slot = 0; slot < gs_.slots(); ++slot) {
      if (gs_.live(slot)) retire(gs_[slot]);
    }
    for (const OpenWork::Item& request : open_.requests()) showRequest(request, R"("unfinished":true)");
    for (std::vector<Lane>* lanes : {&ps_, &ms_}) {
      for (Lane& lane : *lanes) show(lane, {});
    }
    for (Lane* lane : {&stops_, &cycles_, &quota_}) show(*lane, {});
    std::string notes;
    for (const std::string& note : header_->notes) notes += (notes.empty() ? "" : " ") + note;
    json_.finish(fmt::format(R"("generator":"gmpsim","source":"{}","notes":{})", nameOf(header_->source),
                             jsonString(notes)));
  }

 private:
  void take(const Event& event) {
    // An event may take a P or a goroutine away from an M that it does not name.
    const PInfo* p = state_.p(event.p);
    const MId holder = p != nullptr ? p->m : kNoM;
    state_.apply(event);
    open_.observe(event);
    updateG(event.g);
    updateP(event.p);
    updateM(event.m);
    if (holder != event.m) updateM(holder);
    takeDetails(event);
  }

  void takeDetails(const Event& event) {
    switch (event.kind()) {
      case Kind::GCreate:
        return noteWakeUp(event, "go");
      case Kind::GReady:
        return noteWakeUp(event, nameOf(event.as<ev::GReady>().cause));
      case Kind::GRun:
        if (Lane* lane = gs_.find(event.g); lane != nullptr && state_.p(event.p) != nullptr)
          ps_[event.p].wakeUp = std::exchange(lane->wakeUp, std::nullopt);
        return;
      case Kind::GStack:
        if (Lane* lane = gs_.find(event.g)) lane->stack = event.as<ev::GStack>().stack;
        return;
      case Kind::MStart:
        return updateM(event.as<ev::MStart>().target);
      case Kind::Descheduled:
        return updateM(event.as<ev::Descheduled>().thread);
      case Kind::Stw:
        return showStop(event);
      case Kind::Gc:
        return show(cycles_, state_.gc().phase <= GcPhase::Marking
                                 ? Activity{"GC cycle", "", chrome_colour::kCollector}
                                 : Activity{});
      case Kind::Throttle:
        return show(quota_,
                    state_.throttled() ? Activity{"throttled", "", chrome_colour::kHalted} : Activity{});
      case Kind::Mark:
      case Kind::SpanBegin:
      case Kind::SpanEnd:
        return annotate(event);
      case Kind::RequestDone: {
        const auto done = event.as<ev::RequestDone>();
        return showRequest({now_ - done.latency, static_cast<std::uint32_t>(done.group),
                            static_cast<std::uint32_t>(done.connection)},
                           fmt::format(R"("error":"{}")", nameOf(done.error)));
      }
      default:
        return;
    }
  }

  void updateG(GId id) {
    const GInfo* g = state_.g(id);
    Lane* lane = gs_.find(id);
    if (g == nullptr) {
      if (lane != nullptr) retire(*lane);
      return gs_.erase(id);
    }
    if (lane == nullptr) {
      lane = &gs_.obtain(id);
      *lane = {{ChromeGroup::Gs, id}, fmt::format("G{} {}", id, text(g->name))};
    }
    show(*lane, activityOf(*g));
  }

  void updateP(PId id) {
    const PInfo* p = state_.p(id);
    if (p != nullptr) show(laneOf(ps_, ChromeGroup::Ps, id), activityOf(*p, state_));
  }

  void updateM(MId id) {
    const MInfo* m = state_.m(id);
    if (m == nullptr) return;
    show(laneOf(ms_, ChromeGroup::Ms, id), activityOf(*m, state_));
    updateP(m->p);
  }

  static Lane& laneOf(std::vector<Lane>& lanes, ChromeGroup group, std::uint32_t id) {
    while (lanes.size() <= id) {
      const auto next = static_cast<std::uint32_t>(lanes.size());
      lanes.push_back({{group, next}, fmt::format("{}{}", group == ChromeGroup::Ps ? 'P' : 'M', next)});
    }
    return lanes[id];
  }

  void show(Lane& lane, const Activity& activity) {
    if (activity == lane.activity) return;
    const bool onP = lane.track.group == ChromeGroup::Ps;
    if (!lane.activity.idle() && now_ > lane.since && json_.shows(lane.since, now_)) {
      writeSlice(lane);
      if (onP && lane.wakeUp) writeArrow(*lane.wakeUp, lane);
      if (onP) lane.wakeUp.reset();
    } else if (onP && activity.g != lane.activity.g) {
      lane.wakeUp.reset();
    }
    lane.activity = activity;
    lane.since = now_;
    lane.stack = 0;
  }

  ChromeTrack titled(Lane& lane) {
    if (!lane.title.empty()) json_.nameTrack(lane.track, std::exchange(lane.title, {}));
    return lane.track;
  }

  void writeSlice(Lane& lane) {
    constexpr Duration kWorthAStack = kMillisecond;  // a stack is as large as ten slices
    const Activity& activity = lane.activity;
    name_.clear();
    const auto add = [this](std::string_view word) {
      if (!word.empty()) name_.append(name_.empty() ? "" : " ").append(word);
    };
    if (activity.g != kNoG) add("G" + std::to_string(activity.g));
    add(activity.what);
    add(activity.detail);
    if (activity.g == kNoG || activity.what.empty()) add(text(activity.name));

    std::string args = activity.inferred ? R"("inferred":true)" : "";
    if (lane.stack != 0 && now_ - lane.since >= kWorthAStack)
      args += fmt::format(R"({}"stack":"{}")", args.empty() ? "" : ",", text(lane.stack));
    json_.slice(titled(lane), lane.since, now_, name_, activity.colour, args);
  }

  void noteWakeUp(const Event& event, std::string_view cause) {
    Lane* woken = gs_.find(event.g);
    if (woken == nullptr || event.m == kNoM) return;
    const bool onP = event.p < ps_.size() && !ps_[event.p].activity.idle();
    const Lane& waker = onP ? ps_[event.p] : laneOf(ms_, ChromeGroup::Ms, event.m);
    woken->wakeUp = {waker.track, now_, cause, waker.activity.idle(), event.inferred()};
  }

  void writeArrow(const WakeUp& wakeUp, const Lane& to) {
    if (wakeUp.at < window_.from) return;
    if (wakeUp.needsSlice) {
      json_.slice(titled(ms_[wakeUp.track.id]), wakeUp.at, wakeUp.at + 1,
                  fmt::format("wakes G{}", to.activity.g), "", "");
    }
    json_.arrow(wakeUp.track, wakeUp.at, to.track, to.since,
                std::string(wakeUp.cause) + (wakeUp.inferred ? " (inferred)" : ""));
  }

  void showStop(const Event& event) {
    const WorldInfo& world = state_.world();
    if (world.running()) return show(stops_, {});
    const bool stopped = world.phase == StwPhase::Stopped;
    show(stops_,
         {stopped ? "stopped:" : "stopping:", world.name == 0 ? nameOf(world.reason) : std::string_view(),
          stopped ? chrome_colour::kHalted : chrome_colour::kWasted, kNoG, world.name, event.inferred()});
  }

  void annotate(const Event& event) {
    Lane* lane = gs_.find(event.g);
    if (lane == nullptr) return;
    if (event.is<ev::SpanBegin>()) {
      lane->spans.emplace_back(event.as<ev::SpanBegin>().label, now_);
    } else if (event.is<ev::Mark>()) {
      if (json_.shows(now_, now_)) json_.instant(titled(*lane), now_, text(event.as<ev::Mark>().label));
    } else if (!lane->spans.empty()) {
      endSpan(*lane, event.as<ev::SpanEnd>().complete);
    }
  }

  void endSpan(Lane& lane, bool complete) {
    const auto [label, begin] = lane.spans.back();
    lane.spans.pop_back();
    if (!json_.shows(begin, now_)) return;
    const std::string args = fmt::format(R"("g":{},"complete":{})", lane.track.id, complete);
    writeRange(titled(lane), begin, text(label), args);
  }

  void showRequest(const OpenWork::Item& request, std::string_view ending) {
    const Time begin = std::max<Time>(request.start, 0);
    if (!json_.shows(begin, now_)) return;
    writeRange({ChromeGroup::Clients}, begin, clientGroups_.at(request.group),
               fmt::format(R"("connection":{},{})", request.owner, ending));
  }

  void writeRange(ChromeTrack track, Time begin, std::string_view name, std::string_view args) {
    json_.overlapping(track, ++ranges_, begin, true, name, args);
    json_.overlapping(track, ranges_, now_, false, name);
  }

  void retire(Lane& lane) {
    show(lane, {});
    while (!lane.spans.empty()) endSpan(lane, false);
  }

  // With the values that hold once all the events of one instant are in.
  void writeCounters() {
    const bool known = header_->source != Source::Go;
    const std::array<std::pair<std::string_view, std::uint64_t>, kCounters> values{{
        {"runnable goroutines", state_.count(GStatus::Runnable)},
        {"live goroutines", state_.gs().size()},
        {"GOMAXPROCS", state_.procs()},
        {"heap", state_.gc().heap},
        {"heap goal", state_.gc().goal},
        {"global queue", known ? state_.global().size : 0},
        {"spinning Ms", known ? state_.spinning() : 0},
    }};
    for (std::size_t i = 0; i < kCounters; ++i) {
      const auto& [name, value] = values[i];
      if (value != std::exchange(counters_[i], value))
        json_.counter(now_, name, R"("value":)" + std::to_string(value));
    }
  }

  std::string_view text(NameId id) {
    if (id >= texts_.size()) texts_.resize(id + 1);
    if (texts_[id].empty()) texts_[id] = insideOfString(header_->names[id]);
    return texts_[id];
  }

  static constexpr std::size_t kCounters = 7;

  ChromeJson json_;
  ChromeWindow window_;
  const TraceHeader* header_ = nullptr;
  State state_;
  OpenWork open_;
  Time now_ = 0;
  Table<Lane> gs_;
  std::vector<Lane> ps_, ms_;
  Lane stops_{kStopTrack, "Stops of the world"}, cycles_{kCycleTrack, "Collector"},
      quota_{kQuotaTrack, "CPU quota"};
  std::array<std::uint64_t, kCounters> counters_{};
  std::uint64_t ranges_ = 0;
  std::vector<std::string> texts_, clientGroups_;  // escaped
  std::string name_;
};

}  // namespace

std::unique_ptr<TraceSink> makeChromeWriter(OutputFile& out, ChromeWindow window) {
  return std::make_unique<ChromeWriter>(out, window);
}

}  // namespace gmpsim
