// Takes every profile but that of latency, the table of groups and the mutator utilisation in one pass.
//
// The four profiles of blocked time follow the rules of `go tool trace -pprof`, so that the two agree:
//   - Sync is a wait that Go calls a channel operation, a select or "sync"; network is a wait for the poller.
//   - A wait or a system call has the stack at which it began.
//   - A wait for a P has the stack of whoever made the goroutine runnable: its waker, or itself if it was
//     preempted. After a poll, a timer or a system call Go has no stack. Here that time gets the goroutine's
//     own, inside a frame that says what happened.
//   - Time before a goroutine first runs is left out, and so is a wait that outlasts the trace.
#pragma once

#include <optional>
#include <unordered_map>

#include "analysis/profile/goroutine_groups.hpp"
#include "analysis/profile/mutator_utilisation.hpp"
#include "analysis/profile/stack_profile.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

class ProfileBuilder;

// Go's last rule hides a new goroutine's wait for its first P, and all that hangs. Whole keeps them.
enum class ProfileScope : std::uint8_t { AsGo, Whole };

class Profiler final : public TraceSink {
 public:
  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

  // All of these are for after end(). The latency profile is not among the kinds: it is empty here.
  [[nodiscard]] StackProfile profile(ProfileKind kind, ProfileScope scope = ProfileScope::AsGo) const;
  [[nodiscard]] std::vector<GoroutineGroup> groups() const { return groups_.groups(header_.names); }
  [[nodiscard]] const MutatorUtilisation& utilisation() const { return collector_.utilisation; }
  [[nodiscard]] const TraceHeader& header() const { return header_; }

 private:
  enum class Part : std::uint8_t { Within, BeforeFirstRun, Unfinished };

  // What tells one sample from another. With a stack, the rest after `after` is left as it is here.
  struct Site {
    ProfileKind kind = ProfileKind::Cpu;
    Part part = Part::Within;
    NameId stack = 0;
    std::optional<RunnableAfter> after;
    NameId goroutine = 0;
    NameId object = 0;
    WaitReason reason = WaitReason::Unknown;
    Call call = Call::Unknown;

    auto operator<=>(const Site&) const = default;  // NOLINT(modernize-use-nullptr)
  };
  struct SiteHash {
    std::size_t operator()(const Site& site) const noexcept;
  };

  struct Notes {
    NameId latestStack = 0;
    RunnableAfter after = RunnableAfter::Other;
    bool hasRun = false;
  };
  using Stream = GSpanStream<Notes>;
  friend Stream;

  void beginSpan(const Event& event, const GSpan& span, Notes& notes);
  void endSpan(const Event& event, const GSpan& span, Notes& notes);
  static void seeStack(const GSpan& span, Notes& notes, NameId stack, const Stream::Goroutine* woken);
  void addSpan(const GSpan& span, const Notes& notes, Part part);
  void addCpuSample(const Event& event, NameId stack);
  [[nodiscard]] std::optional<ProfileKind> kindOf(const GSpan& span) const;
  void addSample(const Site& site, const Weight& weight, ProfileBuilder& builder) const;

  const TraceHeader* flowing_ = nullptr;
  TraceHeader header_;
  std::optional<Time> first_;
  Time now_ = 0;
  Stream goroutines_;
  std::unordered_map<Site, Weight, SiteHash> sites_;
  GroupMeter groups_;
  UtilisationMeter collector_;
};

}  // namespace gmpsim
