// Decodes one thread's events of one generation, in the order in which it wrote them.
#pragma once

#include <array>
#include <span>

#include "analysis/gotrace/generation.hpp"
#include "core/base/limits.hpp"

namespace gmpsim::gotrace {

struct Record {
  Type type = Type::EventBatch;
  Time time = 0;  // since the trace began
  std::uint64_t position = 0;
  std::array<std::uint64_t, 4> args{};  // a string or a stack is its index in the generation's table

  // An argument that is a string or a stack.
  [[nodiscard]] std::size_t index(std::size_t argument) const {
    return static_cast<std::size_t>(args[argument]);
  }
};

[[noreturn, gnu::noinline]] inline void refuseLateEvent(std::uint64_t position) {
  throw BrokenTrace(position, "an event lies more than a year after the beginning of the trace");
}

// `clock` is in nanoseconds since the trace began.
[[gnu::always_inline]] inline Time timeFromClock(double clock, std::uint64_t position) {
  if (clock > static_cast<double>(limits::kDuration)) refuseLateEvent(position);
  return clock > 0 ? static_cast<Time>(clock) : 0;
}

class Cursor {
 public:
  // `origin` is the beginning of the trace, in nanoseconds of its clock.
  Cursor(const Generation& generation, std::span<const EventBatch> batches, double origin)
      : generation_(&generation), batches_(batches), origin_(origin) {}

  [[nodiscard]] const Record& record() const { return record_; }

  // Moves on to the next record; false at the end.
  [[gnu::always_inline]] bool next() {
    if (rest_.empty() && !openBatch()) return false;
    record_.position = rest_.position();
    record_.type = rest_.type();
    const Layout& layout = layoutOf(record_.type);
    if (layout.name.empty())
      fail<BrokenTrace>("unknown event type ", static_cast<std::uint64_t>(record_.type));
    clock_ += static_cast<double>(rest_.number()) * generation_->tickNanoseconds;
    record_.time = timeFromClock(clock_, record_.position);
    std::size_t index = 0;
    for (const char letter : layout.arguments) record_.args[index++] = resolve(letter, rest_.number());
    return true;
  }

 private:
  bool openBatch() {
    if (batches_.empty()) return false;
    rest_ = batches_.front().payload;
    clock_ = static_cast<double>(batches_.front().baseTicks) * generation_->tickNanoseconds - origin_;
    batches_ = batches_.subspan(1);
    return true;
  }

  [[nodiscard, gnu::always_inline]] std::uint64_t resolve(char letter, std::uint64_t value) const {
    if (letter == 'n') return value;
    if (letter == 's') return indexIn(generation_->strings, value, "an event uses the undefined string ");
    return indexIn(generation_->stacks, value, "an event uses the undefined stack ");
  }
  template <class Table>
  std::uint64_t indexIn(const Table& table, std::uint64_t id, const char* complaint) const {
    const std::size_t index = table.find(id);
    if (index == table.size()) fail<MissingPart>(complaint, id);
    return index;
  }

  template <class Fault>
  [[noreturn, gnu::noinline]] void fail(const char* complaint, std::uint64_t number) const {
    throw Fault(record_.position, complaint + std::to_string(number));
  }

  const Generation* generation_;
  std::span<const EventBatch> batches_;  // none is empty
  double origin_;
  double clock_ = 0;
  Payload rest_;
  Record record_;
};

inline double originOf(const Generation& generation) {
  return static_cast<double>(generation.firstTicks) * generation.tickNanoseconds;
}

}  // namespace gmpsim::gotrace
