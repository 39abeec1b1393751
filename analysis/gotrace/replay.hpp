// Follows the state of a Go program through its trace. Timestamps only hint at the order of events across
// threads; this state and the counters in the events decide it, and tell a sound trace from a broken one.
#pragma once

#include <string_view>

#include "analysis/gotrace/cursor.hpp"
#include "analysis/gotrace/translator.hpp"

namespace gmpsim::gotrace {

class Replay {
 public:
  Replay(Entities& entities, Symbols& symbols, Translator& out)
      : entities_(entities), symbols_(symbols), out_(out) {}

  void beginGeneration() { ++generation_; }

  // Whether the record must wait for one of another thread. It keeps the goroutine that it looks up, to
  // save apply() a second search.
  [[nodiscard]] bool mustWait(const Thread& thread, const Record& record);
  // Applies the cursor's record, for which mustWait() has just been false. Throws BrokenTrace if it cannot
  // be.
  void apply(Thread& thread, const Cursor& cursor);

 private:
  enum class Collector : std::uint8_t { Unknown, Off, On };
  struct OpenTask {
    NameId label = 0;
    Time begin = 0;
  };

  [[nodiscard]] bool inFirstGeneration() const { return generation_ == 1; }
  [[nodiscard]] bool isNext(GoStatus status, const Record& record);
  [[nodiscard]] const Proc* procIfNext(const Record& record);
  [[noreturn]] void fail(std::string_view complaint) const;
  void require(bool condition, const char* complaint) const {
    if (!condition) fail(complaint);
  }
  void checkNeeds(const Thread& thread) const;
  [[nodiscard]] std::uint64_t arg(std::size_t index) const { return record_->args[index]; }

  void applyToProc(Thread& thread);
  void stateProc(Thread& thread);
  void stealProc(Thread& thread);

  void stateGoroutine(Thread& thread);
  void create(Thread& thread, GoStatus status);
  void start(Thread& thread, Goroutine& g);
  void destroy(Thread& thread);
  void switchCoroutine(Thread& thread);
  Goroutine& current(const Thread& thread, GoStatus status) const;
  void applyToSyscall(Thread& thread);

  void applyToCycle(const Thread& thread);
  void applyToRange(Thread& thread);
  void toggle(bool& open, bool opens) const;
  void restate(bool& open) const;
  void annotate(Thread& thread);

  Entities& entities_;
  Symbols& symbols_;
  Translator& out_;
  const Record* record_ = nullptr;  // being applied
  Goroutine* named_ = nullptr;      // by that record, if mustWait() looked it up
  std::uint64_t generation_ = 0;
  Collector collector_ = Collector::Unknown;
  std::uint64_t gcSequence_ = 0;
  IdMap<OpenTask, std::uint64_t> tasks_;
};

}  // namespace gmpsim::gotrace
