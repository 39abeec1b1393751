// How a program is called, as its own definitions say. Man pages and completions are written from this alone,
// so that a new command or option reaches them with no further work.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gmpsim::usage {

struct Argument {
  enum class Path : std::uint8_t { None, File, Folder };

  std::vector<std::string> names;  // "-o" and "--output"; none if it is given by position
  std::string value;               // "TRACE"; empty for a flag
  std::string help;
  std::vector<std::string> choices;
  Path path = Path::None;
  bool repeats = false;
  bool required = false;
  std::string preface;  // a sentence about this option and those after it
};

// A program, or one of its commands.
struct Usage {
  std::string name;
  std::string summary;
  std::vector<Argument> positionals;
  std::vector<Argument> options;
  std::vector<std::string> examples;
  std::string exitStatus;
  std::vector<Usage> commands;
};

Usage commandLineUsage();
Usage windowUsage();

inline Argument helpOption() { return {{"-h", "--help"}, "", "Print the help and exit"}; }
inline Argument versionOption() { return {{"--version"}, "", "Print the version and exit"}; }

// The pieces of the text between the separators.
inline std::vector<std::string> splitAt(char separator, const std::string& text) {
  std::vector<std::string> pieces(1);
  for (const char c : text) {
    if (c == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += c;
    }
  }
  return pieces;
}

struct Release {
  std::string version;
  std::string date;
};

// `title` is the name of the page, such as "gmpsim-run", and `called` is what users type: "gmpsim run".
std::string manPage(const Usage& usage, const std::string& title, const std::string& called,
                    const std::vector<std::string>& related, const Release& release);

std::string bashCompletion(const Usage& program);
std::string zshCompletion(const Usage& program);
std::string fishCompletion(const Usage& program);

}  // namespace gmpsim::usage
