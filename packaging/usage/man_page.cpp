// A man page, in the macros of man(7).
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "packaging/usage/usage.hpp"

namespace gmpsim::usage {
namespace {

// Left alone, roff would typeset dashes and quotes in a form that a shell does not take when it is pasted.
std::string roff(const std::string& text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '`':
        escaped += "\\(ga";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

// roff fills the lines again, but its checkers object to long ones.
std::string paragraph(const std::string& text) {
  constexpr std::size_t kWidth = 78;
  std::string lines;
  std::size_t used = 0;
  for (const std::string& word : splitAt(' ', text)) {
    const std::string escaped = roff(word);
    if (used + escaped.size() >= kWidth) used = 0;
    if (!lines.empty()) lines += used == 0 ? '\n' : ' ';
    lines += escaped;
    used += escaped.size() + 1;
  }
  return lines + '\n';
}

std::string asSentence(const std::string& text) { return text.ends_with('.') ? text : text + '.'; }

std::string spelling(const Argument& argument) {
  std::string text;
  for (const std::string& name : argument.names)
    text += (text.empty() ? "\\fB" : ", \\fB") + roff(name) + "\\fR";
  if (!argument.value.empty()) text += (text.empty() ? "\\fI" : " \\fI") + roff(argument.value) + "\\fR";
  return text;
}

std::string synopsis(const Usage& usage, const std::string& called) {
  std::string text = "\\fB" + roff(called) + "\\fR";
  if (!usage.commands.empty()) text += " \\fICOMMAND\\fR";
  for (const Argument& positional : usage.positionals) {
    text += positional.required ? ' ' + spelling(positional) : " [" + spelling(positional) + ']';
    if (positional.repeats) text += "...";
  }
  for (const Argument& option : usage.options) {
    if (option.required)
      text += " \\fB" + roff(option.names.front()) + "\\fR \\fI" + roff(option.value) + "\\fR";
  }
  return text + " [\\fIOPTION\\fR]...\n";
}

std::string entry(const Argument& argument) {
  std::string help = asSentence(argument.help);
  const auto isNamed = [said = argument.value + ' ' + help](const std::string& choice) {
    return said.find(choice) != std::string::npos;
  };
  if (!std::all_of(argument.choices.begin(), argument.choices.end(), isNamed))
    help += fmt::format(" The values are: {}.", fmt::join(argument.choices, ", "));
  if (argument.repeats && !argument.names.empty()) help += " It may be given more than once.";
  const std::string preface = argument.preface.empty() ? "" : ".PP\n" + paragraph(argument.preface);
  return preface + ".TP\n" + spelling(argument) + '\n' + paragraph(help);
}

}  // namespace

std::string manPage(const Usage& usage, const std::string& title, const std::string& called,
                    const std::vector<std::string>& related, const Release& release) {
  std::string heading = title;
  for (char& c : heading) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  std::string page = fmt::format(".TH {} 1 {} \"gmpsim {}\" \"gmpsim manual\"\n.nh\n.ad l\n", heading,
                                 release.date, release.version);
  page += ".SH NAME\n" + paragraph(title + " - " + usage.summary);
  page += ".SH SYNOPSIS\n" + synopsis(usage, called);
  page += ".SH DESCRIPTION\n" + paragraph(asSentence(usage.summary));
  for (const Argument& positional : usage.positionals) page += entry(positional);
  if (!usage.commands.empty()) page += ".SH COMMANDS\n";
  for (const Usage& command : usage.commands)
    page += ".TP\n.B " + command.name + '\n' + paragraph(asSentence(command.summary));
  page += ".SH OPTIONS\n";
  for (const Argument& option : usage.options) page += entry(option);
  if (!usage.exitStatus.empty()) page += ".SH EXIT STATUS\n" + paragraph(usage.exitStatus);
  if (!usage.examples.empty()) {
    page += ".SH EXAMPLES\n.EX\n";
    for (const std::string& example : usage.examples) page += roff(example) + '\n';
    page += ".EE\n";
  }
  page += ".SH SEE ALSO\n";
  for (const std::string& other : related)
    page += ".BR " + roff(other) + (&other == &related.back() ? " (1)\n" : " (1),\n");
  return page + ".PP\n" +
         paragraph(
             "The full manual is installed in share/doc/gmpsim, and the example scenarios in "
             "share/gmpsim/scenarios, under the same prefix as the program.");
}

}  // namespace gmpsim::usage
