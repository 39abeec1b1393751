#include "ui/model/commands.hpp"

#include <array>

namespace gmpsim::ui {
namespace {
#define GMPSIM_UI_ROW(Name, needs, group, keys, title) \
  CommandInfo{UiCommand::Name, Needs::needs, group, keys, title},
constexpr std::array kCommandTable{GMPSIM_UI_COMMANDS(GMPSIM_UI_ROW)};
#undef GMPSIM_UI_ROW
}  // namespace

std::span<const CommandInfo> allCommands() { return kCommandTable; }

const CommandInfo& infoOf(UiCommand command) { return kCommandTable.at(static_cast<std::size_t>(command)); }

std::optional<UiCommand> commandForKey(std::string_view key) {
  const auto padded = [](std::string_view text) { return " " + std::string(text) + " "; };
  for (const CommandInfo& info : kCommandTable) {
    if (padded(info.keys).find(padded(key)) != std::string::npos) return info.command;
  }
  return std::nullopt;
}

std::string commandTip(UiCommand command) {
  const CommandInfo& info = infoOf(command);
  return std::string(info.title) + " (" + info.key() + ")";
}

}  // namespace gmpsim::ui
