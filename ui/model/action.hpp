// What a click asks for. Views attach actions to places, and Session::apply carries them out.
#pragma once

#include <cstdint>

#include "ui/model/commands.hpp"
#include "ui/model/ref.hpp"

namespace gmpsim::ui {

struct Action {
  enum class Type : std::uint8_t {
    None,
    Select,       // ref
    SeekEvent,    // value: its index
    SeekTime,     // value; selects ref, if there is one
    Run,          // value: a UiCommand
    ShowCheck,    // value: a row of findRunnable, in the pass that is shown
    PickSample,   // value: its index in the series that is shown
    PickSeries,   // value: its index in RunFigures::series
    PickCulprit,  // value: its index in the verdict
    ShowPart,     // value: the index of a segment in the picked path
    OpenFrame,    // value: a FrameChoice, packed
    PickProfile,  // value: a ProfileKind
    ZoomFlame,    // value: the index of a box of the flame graph; negative for all
    SortGroups,   // value: a column of the table of groups
    PickGroup,    // value: its index in Profiles::groups
    ShowAllTracks,
    Predict,  // for the change as it stands
    Advise,
    TakeAdvice,      // value: its index in Advices::changes
    TakeBackChange,  // value: the index of a part of the change that is asked of a Go trace
    InsertStep,      // value: the Op whose example goes in at the editor's caret
    ToggleSection,   // value: a Section of the timeline
    ShowChapter,     // value: a Chapter; negative for all
    ShowStop,        // value: its index in the guide
    Answer,          // value: the index of a choice of the stop's question
    OpenEntry,       // value: its index in the gallery
    OpenUnguarded    // the same, for a race with its guard off
  };

  Type type = Type::None;
  Ref ref;
  std::int64_t value = 0;

  static Action select(Ref ref) { return {Type::Select, ref, 0}; }
  static Action run(UiCommand command) { return with(Type::Run, command); }
  static Action seekEvent(std::size_t index) { return with(Type::SeekEvent, index); }
  template <class Value>
  static Action with(Type type, Value value) {
    return {type, {}, static_cast<std::int64_t>(value)};
  }

  explicit operator bool() const { return type != Type::None; }
  bool operator==(const Action&) const = default;
};

// What a key does, in a guide or elsewhere; nothing if it does nothing there.
Action actionForKey(std::string_view key, bool inGuide);

}  // namespace gmpsim::ui
