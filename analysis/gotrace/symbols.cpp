#include "analysis/gotrace/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

namespace gmpsim::gotrace {
namespace {

template <class Value>
using Rule = std::pair<std::string_view, Value>;

constexpr Rule<WaitReason> kBlockReasons[] = {
    {"network", WaitReason::Network},
    {"sleep", WaitReason::Sleep},
    {"select", WaitReason::Select},
    {"chan send", WaitReason::ChanSend},
    {"chan receive", WaitReason::ChanRecv},
    {"sync", WaitReason::Sync},
    {"system goroutine wait", WaitReason::System},
    {"GC background sweeper wait", WaitReason::System},
    {"GC mark assist wait", WaitReason::GcAssist},
    {"wait until GC ends", WaitReason::GcCycle},
    {"GC weak to strong wait", WaitReason::GcCycle},
};
constexpr Rule<Call> kSocketCalls[] = {
    {"internal/poll.(*FD).Read", Call::Read},     {"internal/poll.(*FD).Write", Call::Write},
    {"internal/poll.SendFile", Call::Write},      {"internal/poll.(*FD).Accept", Call::Accept},
    {"net.(*netFD).connect", Call::Connect},      {"net.(*netFD).listen", Call::Listen},
    {"internal/poll.(*FD).destroy", Call::Close}, {"internal/poll.(*FD).Shutdown", Call::Shutdown},
};
constexpr Rule<WaitReason> kWaitFrames[] = {
    {"internal/poll.(*fdMutex)", WaitReason::FdLock},
    {"internal/poll.(*FD).Read", WaitReason::NetRead},
    {"internal/poll.(*FD).Accept", WaitReason::NetRead},
    {"internal/poll.(*FD).Write", WaitReason::NetWrite},
    {"internal/poll.(*FD).WaitWrite", WaitReason::NetWrite},
    {"internal/poll.SendFile", WaitReason::NetWrite},
    {"internal/poll.(*FD).Close", WaitReason::FdClose},
    {"internal/sync.(*Mutex)", WaitReason::Mutex},
    {"sync.(*Mutex)", WaitReason::Mutex},
    {"sync.(*RWMutex)", WaitReason::Mutex},
    {"sync.(*WaitGroup).Wait", WaitReason::WaitGroup},
    {"sync.(*Cond)", WaitReason::Sync},
    {"runtime.gcBgMarkWorker", WaitReason::GcWorkerIdle},
    {"runtime.gcStart", WaitReason::WorldLock},
    {"runtime.gcMarkDone", WaitReason::WorldLock},
    {"runtime.stopTheWorld", WaitReason::WorldLock},
    {"runtime.chanrecv", WaitReason::ChanRecv},
    {"runtime.chansend", WaitReason::ChanSend},
    {"runtime.selectgo", WaitReason::Select},
    {"time.Sleep", WaitReason::Sleep},
};
constexpr Rule<ReadyCause> kWakeFrames[] = {
    {"internal/poll.(*FD).Close", ReadyCause::Close},
    {"internal/poll.(*pollDesc).evict", ReadyCause::Close},
    {"internal/poll.setDeadlineImpl", ReadyCause::Deadline},
};
constexpr Rule<GcTrigger> kTriggerFrames[] = {
    {"runtime.GC", GcTrigger::Forced},
    {"runtime.forcegchelper", GcTrigger::Periodic},
    {"runtime.mallocgc", GcTrigger::Heap},
};

template <class Value, std::size_t N>
void applyRules(const Rule<Value> (&rules)[N], std::string_view text, Value& value) {
  if (value != Value::Unknown) return;
  for (const auto& [prefix, meaning] : rules) {
    if (!text.starts_with(prefix)) continue;
    value = meaning;
    return;
  }
}

StackFacts readFacts(const Generation& generation, std::span<const Frame> frames) {
  constexpr std::size_t kTellingFrames = 8;  // further out is the program's own code
  StackFacts facts;
  bool onSocket = false;
  for (const Frame& frame : frames.first(std::min(frames.size(), kTellingFrames))) {
    const std::string_view function = generation.string(frame.function);
    onSocket |= function.starts_with("net.");
    applyRules(kSocketCalls, function, facts.call);
    applyRules(kWaitFrames, function, facts.wait);
    applyRules(kWakeFrames, function, facts.wake);
    applyRules(kTriggerFrames, function, facts.trigger);
  }
  if (!onSocket) facts.call = Call::Unknown;
  // Nothing else starts a cycle, and the allocator's frames may have been skipped.
  if (facts.trigger == GcTrigger::Unknown && !frames.empty()) facts.trigger = GcTrigger::Heap;
  return facts;
}

// Go's reason, made more exact by the stack where the two agree.
WaitReason refineReason(WaitReason reason, WaitReason byStack) {
  using enum WaitReason;
  const bool agrees = (reason == Network && (byStack == NetRead || byStack == NetWrite)) ||
                      (reason == System && byStack == GcWorkerIdle) ||
                      (reason == Sync && (byStack == Mutex || byStack == WaitGroup || byStack == FdLock ||
                                          byStack == FdClose || byStack == WorldLock));
  return agrees ? byStack : reason;
}

}  // namespace

GRole roleOf(std::string_view entryFunction) {
  if (entryFunction == "runtime.gcBgMarkWorker") return GRole::GcWorker;
  if (entryFunction == "runtime.main" || entryFunction == "runtime.corostart") return GRole::User;
  const bool own = entryFunction.starts_with("runtime.") || entryFunction.starts_with("runtime/trace.");
  return own ? GRole::System : GRole::User;
}

StwReason stwReasonOf(std::string_view kind) {
  if (kind == "GC sweep termination") return StwReason::SweepTermination;
  if (kind == "GC mark termination") return StwReason::MarkTermination;
  return kind == "GOMAXPROCS" ? StwReason::Gomaxprocs : StwReason::Other;
}

std::optional<GcRole> workerRoleOf(std::string_view label) {
  if (label == "GC (dedicated)") return GcRole::Dedicated;
  if (label == "GC (fractional)") return GcRole::Fractional;
  if (label == "GC (idle)") return GcRole::Idle;
  return std::nullopt;
}

void Symbols::use(const Generation& generation) {
  constexpr std::int64_t kTextPerFileByte = 32;
  generation_ = &generation;
  strings_.assign(generation.strings.size(), {});
  stacks_.assign(generation.stacks.size(), {});
  if (!exhausted())
    allowance_ += kTextPerFileByte * static_cast<std::int64_t>(generation.end - generation.begin);
}

NameId Symbols::intern(std::string_view text) {
  if (exhausted()) return 0;
  const NameId known = names_.size();
  const NameId id = names_.intern(text);
  if (id == known) allowance_ -= std::ssize(text);
  return id;
}

NameId Symbols::name(std::size_t string) {
  std::optional<NameId>& name = strings_[string].name;
  if (!name) name = intern(this->string(string));
  return *name;
}

NameId Symbols::stackText(std::size_t stack) {
  std::optional<NameId>& known = stacks_[stack].text;
  if (known) return *known;
  if (exhausted()) return 0;
  std::string text;
  for (const Frame& frame : generation_->stacks[stack]) {
    text += fmt::format("{}{} {}:{}", text.empty() ? "" : "\n", generation_->string(frame.function),
                        generation_->string(frame.file), frame.line);
  }
  return known.emplace(intern(text));
}

const StackFacts& Symbols::facts(std::size_t stack) {
  std::optional<StackFacts>& known = stacks_[stack].facts;
  if (!known) known = readFacts(*generation_, generation_->stacks[stack]);
  return *known;
}

Entry Symbols::entry(std::size_t stack) {
  std::optional<Entry>& known = stacks_[stack].entry;
  if (known) return *known;
  const std::vector<Frame>& frames = generation_->stacks[stack];
  const std::string_view function = frames.empty() ? "" : generation_->string(frames.back().function);
  return known.emplace(Entry{intern(function), roleOf(function)});
}

WaitReason Symbols::waitReason(std::size_t reason, std::size_t stack) {
  std::optional<WaitReason>& known = strings_[reason].reason;
  if (!known) applyRules(kBlockReasons, string(reason), known.emplace(WaitReason::Unknown));
  return refineReason(*known, facts(stack).wait);
}

}  // namespace gmpsim::gotrace
