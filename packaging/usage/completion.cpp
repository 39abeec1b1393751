// Completion scripts for bash, zsh and fish. Each offers commands, options, the values of an option that has
// a fixed list of them, and files wherever a file is wanted.
#include <fmt/format.h>

#include <algorithm>

#include "packaging/usage/usage.hpp"
#include "report/shell_word.hpp"

namespace gmpsim::usage {
namespace {

std::string spaced(const std::vector<std::string>& words) { return fmt::format("{}", fmt::join(words, " ")); }

std::string withBackslashes(const std::string& text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string functionName(const Usage& program) {
  std::string name = '_' + program.name;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

// The branches of a `case` on "COMMAND OPTION", where OPTION is the word before the one being typed.
std::string bashBranches(const Usage& usage, const std::string& command) {
  std::string branches;
  std::vector<std::string> names;
  for (const Argument& option : usage.options) {
    std::vector<std::string> patterns;
    for (const std::string& name : option.names) {
      names.push_back(name);
      patterns.push_back(singleQuoted(fmt::format("{} {}", command, name)));
    }
    if (option.value.empty()) continue;
    std::string action = "words=" + singleQuoted(spaced(option.choices));
    if (option.path == Argument::Path::File) action = "paths='file'";
    if (option.path == Argument::Path::Folder) action = "paths=directory";
    branches += fmt::format("    {}) {} ;;\n", fmt::join(patterns, " | "), action);
  }
  std::vector<std::string> commands;
  commands.reserve(usage.commands.size());
  for (const Usage& each : usage.commands) commands.push_back(each.name);
  std::string otherwise = "words=$options";
  if (!commands.empty()) otherwise = "words=" + singleQuoted(spaced(commands));
  if (!usage.positionals.empty()) otherwise = "paths='file'";
  return branches + fmt::format("    {}*) options={} {} ;;\n", singleQuoted(command + ' '),
                                singleQuoted(spaced(names)), otherwise);
}

std::string zshAction(const Argument& argument) {
  if (argument.path == Argument::Path::File) return "_files";
  if (argument.path == Argument::Path::Folder) return "_files -/";
  if (argument.choices.empty()) return " ";
  const bool list = argument.value.ends_with(",...");
  return list ? "_values -s , value " + spaced(argument.choices) : '(' + spaced(argument.choices) + ')';
}

// A call of _arguments that lacks its last newline, so that more can be added.
std::string zshArguments(const Usage& usage) {
  std::string call = "_arguments";
  const auto add = [&call](const std::string& specification) {
    call += " \\\n      " + singleQuoted(specification);
  };
  const auto value = [](const Argument& argument) {
    return ':' + argument.value + ':' + zshAction(argument);
  };
  for (const Argument& option : usage.options) {
    for (const std::string& name : option.names) {
      const bool takesValue = !option.value.empty();
      // The window's options are actions that may come again, so none is hidden for having been given.
      add(fmt::format("*{}{}[{}]{}", name, takesValue && name.starts_with("--") ? "=" : "",
                      withBackslashes(option.help, "[]:\\"), takesValue ? value(option) : ""));
    }
  }
  for (const Argument& positional : usage.positionals)
    add((positional.repeats ? "*" : "") + value(positional));
  return call;
}

std::string fishOptions(const Usage& usage, const std::string& start) {
  std::string lines = usage.positionals.empty() ? "" : start + " -F\n";
  for (const Argument& option : usage.options) {
    lines += start;
    for (const std::string& name : option.names)
      lines += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (option.path == Argument::Path::File) {
      lines += " -r -F";
    } else if (option.path == Argument::Path::Folder) {
      lines += " -x -a '(__fish_complete_directories)'";
    } else if (!option.value.empty()) {
      lines += " -x -a " + singleQuoted(spaced(option.choices));
    }
    lines += " -d " + singleQuoted(option.help) + '\n';
  }
  return lines;
}

}  // namespace

std::string bashCompletion(const Usage& program) {
  std::string branches;
  for (const Usage& command : program.commands) branches += bashBranches(command, command.name);
  branches += bashBranches(program, "");
  const char* findCommand =
      program.commands.empty() ? "" : R"(  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == -* ]] || { command=$word && break; }
  done
)";
  return fmt::format(R"(# bash completion for {program}
{function}() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local command='' options='' words='' paths='' given='' word
  # bash makes three words of --option=value.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
{findCommand}  case "$command $previous" in
{branches}  esac
  [[ $current == -* ]] && words=$options paths=
  # Only the last item of a list is completed.
  [[ -z $paths && $current == *,* ]] && given=${{current%,*}}, current=${{current##*,}}
  [[ $paths ]] && compopt -o filenames 2>/dev/null
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$given$word")
  done < <(compgen ${{paths:+-A "$paths"}} -W "$words" -- "$current")
}}
complete -F {function} {program}
)",
                     fmt::arg("program", program.name), fmt::arg("function", functionName(program)),
                     fmt::arg("findCommand", findCommand), fmt::arg("branches", branches));
}

std::string zshCompletion(const Usage& program) {
  const std::string start = "#compdef " + program.name + '\n';
  if (program.commands.empty()) return start + zshArguments(program) + '\n';
  std::string commands, branches;
  for (const Usage& command : program.commands) {
    commands += "  " + singleQuoted(command.name + ':' + command.summary) + '\n';
    branches += fmt::format("  {})\n    {} ;;\n", command.name, zshArguments(command));
  }
  return start + fmt::format(R"(local context state state_descr line
local -A opt_args
local -a subcommands=(
{})
{} ':COMMAND:{{_describe command subcommands}}' '*:: :->arguments' && return
[[ $state == arguments ]] && case $words[1] in
{}esac
)",
                             commands, zshArguments(program), branches);
}

std::string fishCompletion(const Usage& program) {
  const std::string start = "complete -c " + program.name;
  if (program.commands.empty()) return fishOptions(program, start);
  const std::string beforeCommand = start + " -n __fish_use_subcommand";
  std::string lines = start + " -f\n" + fishOptions(program, beforeCommand);
  for (const Usage& command : program.commands) {
    lines += fmt::format("{} -a {} -d {}\n", beforeCommand, command.name, singleQuoted(command.summary));
    lines += fishOptions(command, fmt::format("{} -n '__fish_seen_subcommand_from {}'", start, command.name));
  }
  return lines;
}

}  // namespace gmpsim::usage
