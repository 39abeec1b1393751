// The usage of gmpsim, from what each command declares.
#include "cli/arguments.hpp"
#include "packaging/usage/usage.hpp"

namespace gmpsim::usage {
namespace {

Usage usageOf(const cli::NamedCommand& named) {
  const cli::Command::Help help = named.command->help();
  Usage usage{.name = named.name,
              .summary = help.summary,
              .examples = splitAt('\n', help.examples),
              .exitStatus = cli::kExitStatusHelp};
  cli::Options options;
  named.command->declare(options);
  for (const cli::Option& option : options.all()) {
    const bool positional = !option.names.starts_with('-');
    const bool file = option.role == cli::Option::Role::Input || option.role == cli::Option::Role::Output;
    (positional ? usage.positionals : usage.options)
        .push_back({.names = positional ? std::vector<std::string>() : splitAt(',', option.names),
                    .value = positional ? option.names : option.valueName,
                    .help = option.help,
                    .choices = option.choices,
                    .path = file ? Argument::Path::File : Argument::Path::None,
                    .repeats = option.repeats,
                    .required = option.required});
  }
  usage.options.push_back({{"--json"}, "", cli::kJsonHelp});
  usage.options.push_back(helpOption());
  return usage;
}

}  // namespace

Usage commandLineUsage() {
  Usage program{.name = "gmpsim",
                .summary = cli::kProgramSummary,
                .options = {helpOption(), versionOption()},
                .examples = splitAt('\n', cli::kProgramExamples),
                .exitStatus = cli::kExitStatusHelp};
  for (const cli::NamedCommand& named : cli::makeCommands()) program.commands.push_back(usageOf(named));
  return program;
}

}  // namespace gmpsim::usage
