#include "ui/model/lanes.hpp"

#include <algorithm>

#include "ui/model/event_filter.hpp"
#include "ui/model/tones.hpp"

namespace gmpsim::ui {

std::uint64_t valueOf(Gauge gauge, const State& state) {
  switch (gauge) {
    case Gauge::Running:
      return state.count(GStatus::Running) + state.count(GStatus::Syscall);
    case Gauge::Runnable:
      return state.count(GStatus::Runnable);
    case Gauge::Global:
      return state.global().size;
    case Gauge::Waiters:
      return state.poller().parked;
    case Gauge::Unpolled:
      return state.readyList().size + state.noticeCount();
    case Gauge::OpenFds:
      return openFdCount(state);
    case Gauge::Threads:
      return static_cast<std::uint64_t>(
          std::count_if(state.ms().begin(), state.ms().end(),
                        [&state](const MInfo& m) { return toneOf(m, state) != Tone::None; }));
    case Gauge::Goroutines:
      return state.gs().size();
    case Gauge::Heap:
      break;
  }
  return state.gc().heap;
}

std::size_t countUpTo(const EventList& list, std::size_t event) {
  return static_cast<std::size_t>(std::upper_bound(list.begin(), list.end(), event) - list.begin());
}

void Lanes::observe(const State& state, const Event& event) {
  now_ = event.t;
  index_ = static_cast<std::uint32_t>(state.applied() - 1);
  std::optional<std::uint32_t>& first = firstOfKind[static_cast<std::size_t>(event.kind())];
  if (!first) first = index_;
  goroutines_.take(event, *this);
  const Affected affected = affectedBy(event);
  updateP(state, affected.p);
  updateM(state, affected.m);
  switch (event.kind()) {
    case Kind::GCreate:
    case Kind::GExisting:
    case Kind::GExit:
      count(Gauge::Goroutines, state);
      [[fallthrough]];
    case Kind::GRun:
    case Kind::GYield:
    case Kind::GPark:
    case Kind::GReady:
    case Kind::GSyscall:
    case Kind::GSysret:
      count(Gauge::Running, state);
      return count(Gauge::Runnable, state);
    case Kind::QueueMove:
      return count(Gauge::Global, state);
    case Kind::Find:
      if (event.m == kNoM) return;
      finds.push_back(index_);
      return obtain(Ref::m(event.m)).history.push_back(index_);
    case Kind::Hold:
      return holds[event.m].push_back(index_);
    case Kind::PdOpen:
    case Kind::PdWord:
    case Kind::PdDeadline:
    case Kind::PdEvict:
    case Kind::PdFree:
      return notePollDesc(state, event);
    case Kind::ReadyList:
    case Kind::Notice:
      count(Gauge::Unpolled, state);
      return updateFd(state,
                      event.is<ev::Notice>() ? event.as<ev::Notice>().fd : event.as<ev::ReadyList>().fd);
    case Kind::Gc:
      set(marking, state.gc().marking() ? Tone::Gc : Tone::None);
      [[fallthrough]];
    case Kind::Memory:
    case Kind::GcLimiter:
      if (state.gc().stopsAssists()) return set(gcLimits, Tone::Syscall);
      return set(gcLimits, state.gc().limitBinds ? Tone::Sync : Tone::None);
    case Kind::Stw:
      if (state.world().running()) return set(stops, Tone::None);
      return set(stops, state.world().phase == StwPhase::Stopped ? Tone::Stopped : Tone::Scheduling, event.g);
    case Kind::Throttle:
      return set(throttles, state.throttled() ? Tone::OffCpu : Tone::None);
    case Kind::Heap:
      return count(Gauge::Heap, state);
    default:
      return;
  }
}

void Lanes::finish() {
  places_ = {};
  goroutines_ = {};
  const auto byId = [](const Lane& a, const Lane& b) { return a.ref.id < b.ref.id; };
  for (std::vector<Lane>& lanes : lanes_) {
    if (!std::is_sorted(lanes.begin(), lanes.end(), byId)) std::sort(lanes.begin(), lanes.end(), byId);
  }
  for (const Lane& lane : of(Section::Gs)) gsByInterest_.push_back(&lane);
  std::stable_sort(gsByInterest_.begin(), gsByInterest_.end(), [](const Lane* a, const Lane* b) {
    return std::pair(a->ofRuntime, !a->ran) < std::pair(b->ofRuntime, !b->ran);
  });
}

const Lane* Lanes::find(Ref ref) const {
  if (!ref) return nullptr;
  const std::vector<Lane>& lanes = of(sectionOf(ref));
  const auto found = std::partition_point(lanes.begin(), lanes.end(),
                                          [ref](const Lane& lane) { return lane.ref.id < ref.id; });
  return found != lanes.end() && found->ref == ref ? &*found : nullptr;
}

Lane& Lanes::obtain(Ref ref) {
  const auto section = static_cast<std::size_t>(sectionOf(ref));
  std::uint32_t& place = places_[section][ref.id];
  if (place == 0) {
    lanes_[section].push_back({.ref = ref});
    place = static_cast<std::uint32_t>(lanes_[section].size());
  }
  return lanes_[section][place - 1];
}

void Lanes::set(Track& track, Tone tone, GId g) const {
  const Track::Span last = track.last();
  if (last.tone != tone || last.g != g) track.append(now_, index_, tone, g);
}

void Lanes::beginSpan(const Event& /*event*/, const GSpan& span, LaneNumber& number) {
  std::vector<Lane>& lanes = lanes_[static_cast<std::size_t>(Section::Gs)];
  if (!number) {
    const Lane& obtained = obtain(Ref::g(span.g));
    number = static_cast<std::uint32_t>(&obtained - lanes.data());
  }
  Lane& lane = lanes[*number];
  lane.name = span.name;
  lane.ofRuntime = span.role != GRole::User;
  lane.ran |= span.status == GStatus::Running;
  const Tone tone = toneOf(span.activity);
  hasSyncWaits |= tone == Tone::Sync || tone == Tone::Idle;
  set(lane.track, tone);
}

void Lanes::updateM(const State& state, MId id) {
  const MInfo* m = state.m(id);
  if (m == nullptr) return;
  Lane& lane = obtain(Ref::m(id));
  const Tone tone = toneOf(*m, state);
  if ((tone == Tone::None) != (lane.track.last().tone == Tone::None)) {
    threads_ = tone == Tone::None ? threads_ - 1 : threads_ + 1;
    count(Gauge::Threads, threads_);
  }
  lane.sysmon = m->sysmon;
  lane.tid = static_cast<std::uint32_t>(m->tid);
  set(lane.track, tone, m->g);
  if (m->p != kNoP) set(obtain(Ref::p(m->p)).track, tone, m->g);
}

void Lanes::updateP(const State& state, PId id) {
  const PInfo* p = state.p(id);
  if (p != nullptr && p->m == kNoM) set(obtain(Ref::p(id)).track, toneOf(*p, state));
}

void Lanes::updateFd(const State& state, Fd fd) {
  const PdInfo* pd = state.pdOf(fd);
  if (pd == nullptr) return set(obtain(Ref::fd(fd)).track, Tone::None);
  set(obtain(Ref::fd(fd)).track, toneOf(*pd, state), pd->rg().g != kNoG ? pd->rg().g : pd->wg().g);
}

void Lanes::notePollDesc(const State& state, const Event& event) {
  // Nearly all are changes of a word, which are spared the search among the fields.
  const Fd fd = event.is<ev::PdWord>() ? event.as<ev::PdWord>().fd : descriptorOf(event);
  pollDescEvents.push_back(index_);
  obtain(Ref::fd(fd)).history.push_back(index_);
  updateFd(state, fd);
  count(Gauge::Waiters, state);
  count(Gauge::OpenFds, state);
}

void Lanes::count(Gauge gauge, std::uint64_t value) {
  counters_[static_cast<std::size_t>(gauge)].set(now_, static_cast<std::int64_t>(value));
}

}  // namespace gmpsim::ui
