#include "cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "core/base/text.hpp"

namespace gmpsim::cli {
namespace {

void addOption(CLI::App& app, const Option& option, Invocation& invocation) {
  const auto take = [option, &invocation](const std::string& value) {
    try {
      option.take(value);
    } catch (const Error& error) {
      throw Error(option.names.substr(option.names.rfind(',') + 1) + ": " + error.what());
    }
    if (option.role == Option::Role::Input) invocation.inputs.push_back(value);
    if (option.role == Option::Role::Output) invocation.outputs.push_back({value, option.kind});
  };
  if (option.role == Option::Role::Flag) {
    app.add_flag_callback(
        option.names, [take] { take(""); }, option.help);
    return;
  }
  const CLI::callback_t takeAll = [take](const CLI::results_t& values) {
    std::for_each(values.begin(), values.end(), take);
    return true;
  };
  CLI::Option* added = app.add_option(option.names, takeAll, option.help);
  added->type_name(option.valueName)->required(option.required);
  if (!option.repeats) return;
  added->take_all();
  if (added->get_positional()) added->expected(-1)->allow_extra_args();
}

std::string examplesText(const std::string& examples) {
  std::string text = examples.find('\n') == std::string::npos ? "Example:\n  " : "Examples:\n  ";
  for (const char c : examples) text += c == '\n' ? "\n  " : std::string(1, c);
  return text;
}

void addCommand(CLI::App& app, const NamedCommand& named, Invocation& invocation) {
  const Command::Help help = named.command->help();
  CLI::App* sub = app.add_subcommand(named.name, help.summary);
  sub->group("Commands")->footer(examplesText(help.examples));
  sub->callback([&] { invocation.command = named.command.get(); });
  Options options;
  named.command->declare(options);
  for (const Option& option : options.all()) addOption(*sub, option, invocation);
  sub->add_flag("--json")->description(kJsonHelp);
}

// CLI11 would only say that a command is required.
void checkCommandName(const std::vector<std::string>& arguments, const std::vector<NamedCommand>& commands) {
  const auto word = std::find_if(arguments.begin(), arguments.end(),
                                 [](const std::string& argument) { return !argument.starts_with('-'); });
  if (word == arguments.end()) return;
  std::vector<std::string> names;
  for (const NamedCommand& named : commands) {
    if (named.name == *word) return;
    names.push_back(named.name);
  }
  throw Error(inQuotes(*word) + " is not a command" + spellingHint(*word, names));
}

}  // namespace

Invocation parseArguments(const std::vector<std::string>& arguments,
                          const std::vector<NamedCommand>& commands) {
  constexpr std::size_t kHelpColumn = 30;
  Invocation invocation;
  CLI::App app(kProgramSummary, "gmpsim");
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version", "gmpsim " GMPSIM_VERSION);
  app.add_flag("--json")->group("");
  app.require_subcommand(0, 1);
  for (const NamedCommand& named : commands) addCommand(app, named, invocation);
  app.footer(examplesText(kProgramExamples) + "\n\nExit status: " + kExitStatusHelp);
  checkCommandName(arguments, commands);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    if (invocation.command == nullptr) throw Error("a command is needed\n\n" + app.help());
  } catch (const CLI::CallForVersion& version) {
    invocation = {nullptr, std::string(version.what()) + '\n'};
  } catch (const CLI::CallForHelp&) {
    invocation = {nullptr, app.help()};
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw Error(printable(error.what()) + "; see gmpsim " +
                (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help");
  }
  return invocation;
}

}  // namespace gmpsim::cli
