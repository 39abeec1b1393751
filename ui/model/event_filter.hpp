// A test on events, typed as a few words. The event list, breakpoints and stepping all use it.
#pragma once

#include <bitset>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/trace/fields.hpp"
#include "ui/model/ref.hpp"

namespace gmpsim::ui {

// Records that serve tools and tell people nothing new. They pass a filter only when it names them.
bool isBookkeeping(Kind kind);

class EventFilter {
 public:
  // Every event but bookkeeping.
  EventFilter();
  // "queue_move batch P1 cause=steal": an event passes if it is of any of the kinds, speaks of all of the
  // objects and has all of the values. A word stands for the kind of that name or, failing that, for those
  // whose names contain it.
  explicit EventFilter(std::string_view words);
  EventFilter(std::initializer_list<Kind> kinds);

  void require(Ref ref);

  // Says which word was not understood. Such a filter passes nothing.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] bool passes(const Event& event) const {
    return kinds_[static_cast<std::size_t>(event.kind())] && (conditions_.empty() || meetsConditions(event));
  }
  // The first that passes among the indices from `first` up to but not including `last`.
  [[nodiscard]] std::optional<std::size_t> firstIn(std::span<const Event> events, std::size_t first,
                                                   std::size_t last) const;
  [[nodiscard]] std::optional<std::size_t> lastBefore(std::span<const Event> events, std::size_t index) const;

 private:
  using Kinds = std::bitset<Event::kInferredBit>;
  struct FieldValue {
    const FieldInfo* field;
    std::int64_t value;
  };
  // It is met by any one of the fields, or by `object` in a field that all events have.
  struct Condition {
    Ref object;
    std::vector<std::vector<FieldValue>> byKind;
  };

  static Kinds kindsCalled(const std::string& word);
  // These say whether the word made sense.
  bool takeWord(const std::string& word, Kinds& named);
  bool requireValue(std::string_view name, std::string_view enumerator);
  [[nodiscard]] bool meetsConditions(const Event& event) const;

  Kinds kinds_;
  std::vector<Condition> conditions_;
  std::string problem_;
};

// The descriptor that an event speaks of, or kNoFd.
Fd descriptorOf(const Event& event);

}  // namespace gmpsim::ui
