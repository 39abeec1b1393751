// Everything that a key, a menu or a button can ask for. One table feeds all three, and the help.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gmpsim::ui {

// What must be on the screen for a command to act. The gallery hides both a file and its run. While a
// guide is shown, its commands have first call on the keys.
enum class Needs : std::uint8_t { Nothing, File, Run, Guide };

// COMMAND(Name, needs, group, keys, title). The first of the keys is shown in menus. A catalogue has the
// title of RunBack as "command.run_back", and the group "What if" as "command_group.what_if".
// clang-format off
#define GMPSIM_UI_COMMANDS(COMMAND) \
  COMMAND(Play, Run, "Step", "Space", "Play or pause") \
  COMMAND(Forward, Run, "Step", "Right", "One step forwards") \
  COMMAND(Back, Run, "Step", "Left", "One step back") \
  COMMAND(NextCheck, Run, "Step", "Down", "Next check of findRunnable") \
  COMMAND(PreviousCheck, Run, "Step", "Up", "Previous check of findRunnable") \
  COMMAND(First, Run, "Step", "Home", "Go to the start") \
  COMMAND(Last, Run, "Step", "End", "Go to the end") \
  COMMAND(CycleStep, Run, "Step", "B", "Change what a step is") \
  COMMAND(Faster, Run, "Step", "]", "Play faster") \
  COMMAND(Slower, Run, "Step", "[", "Play slower") \
  COMMAND(Breakpoint, Run, "Step", "Ctrl+B", "Set a breakpoint") \
  COMMAND(RunForward, Run, "Step", "N", "Run to the breakpoint") \
  COMMAND(RunBack, Run, "Step", "Shift+N", "Run back to the breakpoint") \
  COMMAND(NextStop, Guide, "Lesson", "Space Right Return PageDown", "Next stop") \
  COMMAND(PreviousStop, Guide, "Lesson", "Left Backspace PageUp", "Previous stop") \
  COMMAND(NextMove, Guide, "Lesson", "Down", "One move forwards") \
  COMMAND(PreviousMove, Guide, "Lesson", "Up", "One move back") \
  COMMAND(TryKnob, Guide, "Lesson", "Y", "Try the lesson's change, and then edit it") \
  COMMAND(Guide, File, "Lesson", "G", "Explore freely, or return to the guide") \
  COMMAND(Present, Nothing, "Lesson", "Shift+F", "Present: large tokens and text") \
  COMMAND(ZoomIn, Run, "Timeline", "W", "Zoom in") \
  COMMAND(ZoomOut, Run, "Timeline", "S", "Zoom out") \
  COMMAND(PanLeft, Run, "Timeline", "A", "Pan left") \
  COMMAND(PanRight, Run, "Timeline", "D", "Pan right") \
  COMMAND(FitSelection, Run, "Timeline", "F", "Fit the selection") \
  COMMAND(FitAll, Run, "Timeline", "Ctrl+Home", "Fit the whole run") \
  COMMAND(UndoMove, Run, "Timeline", "Ctrl+Z", "Undo a move") \
  COMMAND(NextSpan, Run, "Timeline", ".", "Next span of the selected track") \
  COMMAND(PreviousSpan, Run, "Timeline", ",", "Previous span of the selected track") \
  COMMAND(FindTrack, Run, "Timeline", "Ctrl+P", "Find a track") \
  COMMAND(Clear, Nothing, "Timeline", "Esc", "Clear the selection") \
  COMMAND(Gallery, Nothing, "File", "Ctrl+G", "The course and the examples") \
  COMMAND(NewScenario, Nothing, "File", "Ctrl+N", "New scenario") \
  COMMAND(Open, Nothing, "File", "Ctrl+O", "Open a scenario or a trace") \
  COMMAND(SaveScenario, Nothing, "File", "Ctrl+S", "Save the scenario") \
  COMMAND(SaveTrace, Run, "File", "Ctrl+Shift+S", "Save the trace") \
  COMMAND(SavePicture, Nothing, "File", "Ctrl+Shift+P", "Save the window as PNG or SVG") \
  COMMAND(SaveAnimation, Run, "File", "Ctrl+Shift+A", "Save an animation") \
  COMMAND(CopyCommand, Nothing, "File", "Ctrl+L", "Copy a command that reopens this moment") \
  COMMAND(SwitchLanguage, Nothing, "File", "F2", "Language: English or 中文") \
  COMMAND(Quit, Nothing, "File", "Ctrl+Q", "Quit") \
  COMMAND(AddGc, Run, "What if", "Shift+G", "Add a GC at the cursor") \
  COMMAND(AddStop, Run, "What if", "Shift+T", "Add a world stop at the cursor") \
  COMMAND(AddBurst, Run, "What if", "Shift+C", "Add a burst of connections at the cursor") \
  COMMAND(RunReal, Run, "What if", "Ctrl+R", "Run on real Linux, and validate") \
  COMMAND(Search, Run, "What if", "Ctrl+E", "Search interleavings, or stop") \
  COMMAND(PredictedRun, Run, "What if", "P", "The predicted run, or back to the Go trace") \
  COMMAND(Pin, Run, "What if", "Shift+P", "Pin this run, to compare others with it") \
  COMMAND(Unpin, Run, "What if", "Shift+U", "Unpin all runs") \
  COMMAND(ShowScheduler, File, "View", "1", "Scheduler tab") \
  COMMAND(ShowLatency, File, "View", "2", "Latency tab") \
  COMMAND(ShowWhatIf, File, "View", "3", "What if tab") \
  COMMAND(ShowSummary, File, "View", "4", "Summary tab") \
  COMMAND(ShowChecks, File, "View", "5", "Checks tab") \
  COMMAND(ShowFlameGraph, Run, "View", "6", "Flame graph of a Go trace") \
  COMMAND(ShowGoroutines, Run, "View", "7", "Goroutines of a Go trace") \
  COMMAND(ShowCode, Run, "View", "8", "Code tab") \
  COMMAND(CopyProgram, Run, "View", "Ctrl+Shift+C", "Copy the scenario as a Go program") \
  COMMAND(CopyVerdict, Run, "View", "Ctrl+C", "Copy the verdict as text") \
  COMMAND(CycleLayout, Run, "View", "L", "Enlarge the machine, or the timeline") \
  COMMAND(ShowKernel, Run, "View", "K", "Show or hide the kernel") \
  COMMAND(About, Run, "View", "I", "Show or hide the description") \
  COMMAND(Larger, Nothing, "View", "Ctrl+= Ctrl++ Ctrl+Shift+=", "Larger text") \
  COMMAND(Smaller, Nothing, "View", "Ctrl+-", "Smaller text") \
  COMMAND(SwitchTheme, Nothing, "View", "T", "Light or dark theme") \
  COMMAND(FullScreen, Nothing, "View", "F11", "Full screen") \
  COMMAND(Help, Nothing, "View", "? Shift+/ F1", "Keys and words")
// clang-format on

#define GMPSIM_UI_NAME(Name, ...) Name,
enum class UiCommand : std::uint8_t { GMPSIM_UI_COMMANDS(GMPSIM_UI_NAME) };
#undef GMPSIM_UI_NAME

struct CommandInfo {
  UiCommand command;
  Needs needs;
  std::string_view group;
  std::string_view keys;
  std::string_view title;  // in English, as scripts know it; people read commandTitle()

  [[nodiscard]] std::string key() const { return std::string(keys.substr(0, keys.find(' '))); }
};

std::span<const CommandInfo> allCommands();
const CommandInfo& infoOf(UiCommand command);
// The command for a key spelled as in the table: "Ctrl+Shift+S".
std::optional<UiCommand> commandForKey(std::string_view key, bool inGuide = false);
std::string commandTitle(UiCommand command);
std::string groupTitle(std::string_view group);
// "Play or pause (Space)".
std::string commandTip(UiCommand command);

}  // namespace gmpsim::ui
