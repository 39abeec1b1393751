#include "analysis/profile/profiler.hpp"

#include <map>

#include "analysis/profile/profile_builder.hpp"

namespace gmpsim {
namespace {

// pprof.StartCPUProfile asks for 100 samples a second. A trace does not record the rate.
constexpr Duration kGoSamplePeriod = 10 * kMillisecond;

RunnableAfter runnableAfter(const Event& event) {
  if (event.is<ev::GCreate>()) return RunnableAfter::Start;
  if (event.is<ev::GYield>()) {
    return event.as<ev::GYield>().cause == YieldCause::SyscallExit ? RunnableAfter::Syscall
                                                                   : RunnableAfter::Yield;
  }
  if (!event.is<ev::GReady>()) return RunnableAfter::Other;
  const auto ready = event.as<ev::GReady>();
  if (ready.cause == ReadyCause::Netpoll) return RunnableAfter::Poll;
  if (ready.cause == ReadyCause::Timer) return RunnableAfter::Timer;
  return ready.by != kNoG ? RunnableAfter::Goroutine : RunnableAfter::Other;
}

}  // namespace

std::size_t Profiler::SiteHash::operator()(const Site& site) const noexcept {
  constexpr std::size_t kPrime = 1'000'003;
  const std::size_t names = (site.stack * kPrime + site.goroutine) * kPrime + site.object;
  return names * enumeratorCount<ProfileKind>() + static_cast<std::size_t>(site.kind);
}

void Profiler::begin(const TraceHeader& header) { flowing_ = &header; }

void Profiler::write(std::span<const Event> events) {
  if (!first_ && !events.empty()) {
    first_ = events.front().t;
    collector_.utilisation.begin(*first_);
  }
  for (const Event& event : events) {
    now_ = event.t;
    visitFields(event, [&]<class Fields>(const Fields& fields) {
      if constexpr (std::is_same_v<Fields, ev::CpuSample>) {
        addCpuSample(event, fields.stack);
      } else if constexpr (std::is_same_v<Fields, ev::Procs>) {
        collector_.setProcs(now_, static_cast<std::int64_t>(fields.count));
      } else if constexpr (std::is_same_v<Fields, ev::Stw>) {
        collector_.changeWorld(now_, fields);
      } else {
        goroutines_.take(event, fields, *this);
      }
    });
  }
}

void Profiler::end() {
  goroutines_.forEachOpen([&](const GSpan& span, const Notes& notes) {
    addSpan(span, notes, span.status == GStatus::Running ? Part::Within : Part::Unfinished);
    groups_.addGoroutine(span);
  });
  goroutines_ = {};
  collector_.utilisation.end(now_);
  header_ = *flowing_;
}

void Profiler::beginSpan(const Event& event, const GSpan& span, Notes& notes) {
  collector_.beginSpan(span);
  if (span.status == GStatus::Runnable) notes.after = runnableAfter(event);
  if (span.status == GStatus::Dead) groups_.addGoroutine(span);
}

void Profiler::endSpan(const Event& event, const GSpan& span, Notes& notes) {
  collector_.endSpan(span, now_);
  // A goroutine that comes back from a system call and finds no P passes through this status without running.
  if (span.status == GStatus::Running && runnableAfter(event) != RunnableAfter::Syscall) notes.hasRun = true;
  addSpan(span, notes, notes.hasRun || span.status == GStatus::Running ? Part::Within : Part::BeforeFirstRun);
}

void Profiler::seeStack(const GSpan& /*span*/, Notes& notes, NameId stack,
                        const Stream::Goroutine* /*woken*/) {
  notes.latestStack = stack;
}

std::optional<ProfileKind> Profiler::kindOf(const GSpan& span) const {
  switch (span.activity) {
    case Activity::Runnable:
      return ProfileKind::Sched;
    case Activity::Syscall:
      return ProfileKind::Syscall;
    case Activity::NetworkWait:
      return ProfileKind::Network;
    case Activity::SyncWait:
      // The two sides of iter.Pull take turns, and neither is kept from anything.
      if (span.reason == WaitReason::Sync && flowing_->names[span.object] == "coroutine") return std::nullopt;
      return ProfileKind::Sync;
    case Activity::GcWait:  // the lock for stopping the world is a semaphore like any other
      return span.reason == WaitReason::WorldLock ? std::optional(ProfileKind::Sync) : std::nullopt;
    case Activity::Running:
    case Activity::GcWork:  // only Go has a profiler that takes samples
      return flowing_->source != Source::Go ? std::optional(ProfileKind::Cpu) : std::nullopt;
    default:
      return std::nullopt;
  }
}

void Profiler::addSpan(const GSpan& span, const Notes& notes, Part part) {
  const Duration length = now_ - span.from;
  groups_.addSpan(span, length);
  const std::optional<ProfileKind> kind = kindOf(span);
  if (!kind || length == 0) return;
  Site site{*kind, part, span.stack};
  if (*kind == ProfileKind::Sched) {
    // A trace repeats no stack for a goroutine that yields where it last stood.
    site.stack = span.wakerStack != 0 ? span.wakerStack : notes.latestStack;
    const bool stackSaysWhy =
        span.wakerStack != 0 || (notes.after == RunnableAfter::Yield && site.stack != 0);
    if (!stackSaysWhy) site.after = notes.after;
  }
  if (site.stack == 0) {
    site.goroutine = span.name;
    site.object = span.object;
    if (span.status == GStatus::Waiting) site.reason = span.reason;
    if (span.status == GStatus::Syscall) site.call = span.call;
  }
  sites_[site].add({length, 1});
}

void Profiler::addCpuSample(const Event& event, NameId stack) {
  Site site{ProfileKind::Cpu, Part::Within, stack};
  const Stream::Goroutine* g = goroutines_.find(event.g);
  if (stack == 0 && g != nullptr) site.goroutine = g->span.name;
  sites_[site].add({kGoSamplePeriod, 1});
}

void Profiler::addSample(const Site& site, const Weight& weight, ProfileBuilder& builder) const {
  Stack stack = parseStack(header_.names[site.stack]);
  // A CPU sample has the address to which a goroutine would return at its end, which is no caller.
  if (stack.frames.size() > 1 && stack.frames.back().function == "runtime.goexit") stack.frames.pop_back();
  std::optional<ProfileFrameId> after;
  if (site.after) after = builder.push(RunnableFrame{*site.after});
  ProfileFrameId place = 0;
  if (const Frame* own = stack.place()) {
    place = builder.push(stack, static_cast<std::size_t>(own - stack.frames.data()));
  } else {
    place = builder.push(GoroutineFrame{header_.names[site.goroutine]});
    if (site.kind == ProfileKind::Syscall) builder.push(CallFrame{site.call});
    if (site.kind == ProfileKind::Sync || site.kind == ProfileKind::Network)
      builder.push(WaitFrame{site.reason, header_.names[site.object]});
  }
  // Code waits in one or two ways, and computes in so many that no row of a table would be large.
  const ProfileFrameId manner = site.kind == ProfileKind::Cpu ? place : after.value_or(builder.innermost());
  builder.endSample(place, manner, weight);
}

StackProfile Profiler::profile(ProfileKind kind, ProfileScope scope) const {
  ProfileBuilder builder;
  Weight beforeFirstRun;
  Weight unfinished;
  const std::map<Site, Weight> ordered(sites_.begin(), sites_.end());
  for (const auto& [site, weight] : ordered) {
    if (site.kind != kind) continue;
    if (site.part == Part::Within || scope == ProfileScope::Whole) {
      addSample(site, weight, builder);
    } else {
      (site.part == Part::Unfinished ? unfinished : beforeFirstRun).add(weight);
    }
  }
  StackProfile profile = std::move(builder).finish(kind, now_ - first_.value_or(0));
  profile.beforeFirstRun = beforeFirstRun;
  profile.unfinished = unfinished;
  if (kind == ProfileKind::Cpu && header_.source == Source::Go) profile.samplePeriod = kGoSamplePeriod;
  return profile;
}

}  // namespace gmpsim
