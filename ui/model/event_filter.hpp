// A test on events, typed as a few words. The event list, breakpoints and stepping all use it.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/state/event_store.hpp"
#include "core/trace/fields.hpp"
#include "ui/model/ref.hpp"

namespace gmpsim::ui {

// Records that serve tools and tell people nothing new. They pass a filter only when it names them.
bool isBookkeeping(Kind kind);

class EventFilter {
 public:
  // Every event but bookkeeping.
  EventFilter();
  // "queue_move batch P1 cause=steal count>2": an event passes if it is of any of the kinds, speaks of all of
  // the objects and has all of the values. A word stands for the kind of that name or, failing that, for
  // those whose names contain it.
  explicit EventFilter(std::string_view words);
  EventFilter(std::initializer_list<Kind> kinds);

  void require(Ref ref);

  // Says which word was not understood. Such a filter passes nothing.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] bool passes(const Event& event) const {
    return kinds_[static_cast<std::size_t>(event.kind())] && (conditions_.empty() || meetsConditions(event));
  }
  // The first that passes among the indices from `first` up to but not including `last`.
  [[nodiscard]] std::optional<std::size_t> firstIn(const EventReader& events, std::size_t first,
                                                   std::size_t last) const;
  // The last that passes before `index`, and not before `first`.
  [[nodiscard]] std::optional<std::size_t> lastBefore(const EventReader& events, std::size_t index,
                                                      std::size_t first = 0) const;

 private:
  struct FieldValue {
    const FieldInfo* field;
    std::int64_t value;
    char relation = '=';  // of the field to the value: '<', '=' or '>'
  };
  // It is met by any one of the fields, or by `object` in a field that all events have.
  struct Condition {
    Ref object;
    std::vector<std::vector<FieldValue>> byKind;
  };

  static KindSet kindsCalled(const std::string& word);
  // These say whether the word made sense.
  bool takeWord(const std::string& word, KindSet& named);
  bool requireValue(std::string_view name, char relation, std::string_view text);
  [[nodiscard]] bool meetsConditions(const Event& event) const;
  // The kinds of which an event of that stretch may pass.
  [[nodiscard]] KindSet likelyKinds(const FieldSummary& stretch) const;
  [[nodiscard]] bool mayPass(const EventStore::Outline& block, const KindSet& likely) const;
  // Goes through the indices from `first` up to `last`, or down if `backwards`.
  [[nodiscard]] std::optional<std::size_t> search(const EventReader& events, std::size_t first,
                                                  std::size_t last, bool backwards) const;

  KindSet kinds_;
  std::vector<Condition> conditions_;
  std::string problem_;
};

// The descriptor that an event speaks of, or kNoFd.
Fd descriptorOf(const Event& event);

}  // namespace gmpsim::ui
