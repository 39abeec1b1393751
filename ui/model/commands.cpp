#include "ui/model/commands.hpp"

#include <algorithm>
#include <array>

#include "core/base/enum.hpp"
#include "core/base/spelling.hpp"
#include "report/message.hpp"
#include "ui/model/action.hpp"
#include "ui/model/platform.hpp"
#include "ui/model/ref.hpp"

namespace gmpsim::ui {
namespace {
#define GMPSIM_UI_ROW(Name, needs, group, keys, title) \
  CommandInfo{UiCommand::Name, Needs::needs, group, keys, title},
constexpr std::array kCommandTable{GMPSIM_UI_COMMANDS(GMPSIM_UI_ROW)};
#undef GMPSIM_UI_ROW
}  // namespace

std::span<const CommandInfo> allCommands() { return kCommandTable; }

const CommandInfo& infoOf(UiCommand command) { return kCommandTable.at(static_cast<std::size_t>(command)); }

std::optional<UiCommand> commandForKey(std::string_view key, bool inGuide) {
  const auto padded = [](std::string_view text) { return " " + std::string(text) + " "; };
  for (const CommandInfo& info : kCommandTable) {
    // A stray key must not change the workspace that a guide is hiding.
    const bool ofWorkspace = info.needs != Needs::Nothing && info.group != "File" && info.group != "Lesson";
    if (inGuide ? ofWorkspace : info.needs == Needs::Guide) continue;
    if (padded(info.keys).find(padded(key)) != std::string::npos) return info.command;
  }
  return std::nullopt;
}

Action actionForKey(std::string_view key, bool inGuide) {
  if (inGuide && key.size() == 1 && key[0] >= '1' && key[0] <= '9')
    return Action::with(Action::Type::Answer, key[0] - '1');
  const std::optional<UiCommand> command = commandForKey(key, inGuide);
  return command ? Action::run(*command) : Action{};
}

std::string commandTitle(UiCommand command) {
#define GMPSIM_UI_SPELLING(Name, ...) #Name ","
  static const std::vector<std::string> names = spellEnumerators(GMPSIM_UI_COMMANDS(GMPSIM_UI_SPELLING));
#undef GMPSIM_UI_SPELLING
  return sayFromTable("command." + names.at(static_cast<std::size_t>(command)), infoOf(command).title);
}

std::string groupTitle(std::string_view group) {
  std::string id = "command_group." + lowerCase(group);
  std::replace(id.begin(), id.end(), ' ', '_');
  return sayFromTable(id, group);
}

std::string commandTip(UiCommand command) {
  const std::string key = platform::keyLabel(infoOf(command).key());
  return key.empty() ? commandTitle(command)
                     : say("window.command_tip", "{} ({})", commandTitle(command), key);
}

}  // namespace gmpsim::ui
