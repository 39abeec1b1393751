// Everything that a key, a menu or a button can ask for. One table feeds all three, and the help.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gmpsim::ui {

// COMMAND(Name, group, keys, title). The first of the keys is shown in menus.
// clang-format off
#define GMPSIM_UI_COMMANDS(COMMAND) \
  COMMAND(Play, "Step", "Space", "Play or pause") \
  COMMAND(Forward, "Step", "Right", "One step forwards") \
  COMMAND(Back, "Step", "Left", "One step back") \
  COMMAND(NextCheck, "Step", "Down", "Next check of findRunnable") \
  COMMAND(PreviousCheck, "Step", "Up", "Previous check of findRunnable") \
  COMMAND(First, "Step", "Home", "Go to the start") \
  COMMAND(Last, "Step", "End", "Go to the end") \
  COMMAND(CycleStep, "Step", "B", "Change what a step is") \
  COMMAND(Faster, "Step", "]", "Play faster") \
  COMMAND(Slower, "Step", "[", "Play slower") \
  COMMAND(Breakpoint, "Step", "Ctrl+B", "Set a breakpoint") \
  COMMAND(RunForward, "Step", "N", "Run to the breakpoint") \
  COMMAND(RunBack, "Step", "Shift+N", "Run back to the breakpoint") \
  COMMAND(ZoomIn, "Timeline", "W", "Zoom in") \
  COMMAND(ZoomOut, "Timeline", "S", "Zoom out") \
  COMMAND(PanLeft, "Timeline", "A", "Pan left") \
  COMMAND(PanRight, "Timeline", "D", "Pan right") \
  COMMAND(FitSelection, "Timeline", "F", "Fit the selection") \
  COMMAND(FitAll, "Timeline", "Ctrl+Home", "Fit the whole run") \
  COMMAND(UndoMove, "Timeline", "Ctrl+Z", "Undo a move") \
  COMMAND(NextSpan, "Timeline", ".", "Next span of the selected track") \
  COMMAND(PreviousSpan, "Timeline", ",", "Previous span of the selected track") \
  COMMAND(FindTrack, "Timeline", "Ctrl+P", "Find a track") \
  COMMAND(Clear, "Timeline", "Esc", "Clear the selection") \
  COMMAND(Gallery, "File", "Ctrl+G", "Gallery of scenarios") \
  COMMAND(Open, "File", "Ctrl+O", "Open a scenario or a trace") \
  COMMAND(SaveScenario, "File", "Ctrl+S", "Save the scenario") \
  COMMAND(SaveTrace, "File", "Ctrl+Shift+S", "Save the trace") \
  COMMAND(Quit, "File", "Ctrl+Q", "Quit") \
  COMMAND(AddGc, "What if", "Shift+G", "Add a GC at the cursor") \
  COMMAND(AddStop, "What if", "Shift+T", "Add a world stop at the cursor") \
  COMMAND(AddBurst, "What if", "Shift+C", "Add a burst of connections at the cursor") \
  COMMAND(RunReal, "What if", "Ctrl+R", "Run on real epoll, and validate") \
  COMMAND(Search, "What if", "Ctrl+E", "Search interleavings, or stop") \
  COMMAND(ShowScheduler, "View", "1", "Scheduler tab") \
  COMMAND(ShowLatency, "View", "2", "Latency tab") \
  COMMAND(ShowWhatIf, "View", "3", "What if tab") \
  COMMAND(ShowSummary, "View", "4", "Summary tab") \
  COMMAND(ShowChecks, "View", "5", "Checks tab") \
  COMMAND(CycleLayout, "View", "L", "Enlarge the machine, or the timeline") \
  COMMAND(About, "View", "I", "Show or hide the description") \
  COMMAND(Larger, "View", "Ctrl+= Ctrl++ Ctrl+Shift+=", "Larger text") \
  COMMAND(Smaller, "View", "Ctrl+-", "Smaller text") \
  COMMAND(FullScreen, "View", "F11", "Full screen") \
  COMMAND(Help, "View", "? Shift+/ F1", "Keys and words")
// clang-format on

#define GMPSIM_UI_NAME(Name, ...) Name,
enum class Command : std::uint8_t { GMPSIM_UI_COMMANDS(GMPSIM_UI_NAME) };
#undef GMPSIM_UI_NAME

struct CommandInfo {
  Command command;
  std::string_view group;
  std::string_view keys;
  std::string_view title;

  [[nodiscard]] std::string key() const { return std::string(keys.substr(0, keys.find(' '))); }
};

std::span<const CommandInfo> allCommands();
const CommandInfo& infoOf(Command command);
// The command for a key spelled as in the table: "Ctrl+Shift+S".
std::optional<Command> commandForKey(std::string_view key);
// "Play or pause (Space)".
std::string commandTip(Command command);

}  // namespace gmpsim::ui
