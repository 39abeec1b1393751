// What a command of gmpsim is made of. Each command is one file, and one line of command_list.hpp:
//
//   class StatsCommand final : public Command {
//     Help help() const override { return {"Print a trace's summary", "gmpsim stats echo.gmpt"}; }
//     void declare(Options& options) override { options.input("TRACE", path_, "The trace"); }
//     Status run(Console& console) override { ... }
//     std::string path_;
//   };
//   std::unique_ptr<Command> statsCommand() { return std::make_unique<StatsCommand>(); }
//
// The frame gives every command --json and --help, turns an Error into a message and exit status 2 (under
// --json, {"error": TEXT}), and refuses an output that is one of the inputs or holds another kind of file.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/file_kind.hpp"
#include "core/base/progress.hpp"
#include "core/base/time.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim::cli {

// The exit status.
enum class Status : std::uint8_t { Fine = 0, Finding = 1, Failed = 2 };

struct Option {
  enum class Role : std::uint8_t { Value, Flag, Input, Output };

  std::string names;      // "-o,--output"; or "TRACE", for an argument that is given by position
  std::string valueName;  // "N"
  std::string help;
  std::function<void(const std::string&)> take;  // throws Error to refuse the text
  Role role = Role::Value;
  bool repeats = false;
  bool required = false;             // true at first for an argument given by position
  std::function<FileKind()> kind;    // of an output; asked once all options have been taken
  std::vector<std::string> choices;  // the values that a shell offers for it
};

// Each call declares an option that is stored in `into`, which keeps its value if the option is not given.
// The reference returned is good until the next call.
class Options {
 public:
  using Take = std::function<void(const std::string&)>;

  Option& flag(const std::string& names, bool& into, const std::string& help);
  // A file that the command reads; several; one that it writes.
  Option& input(const std::string& names, std::string& into, const std::string& help);
  Option& inputs(const std::string& names, std::vector<std::string>& into, const std::string& help);
  Option& output(const std::string& names, const std::string& valueName, std::string& into, FileKind kind,
                 const std::string& help);
  // An output whose kind depends on its name, or on other options.
  Option& output(const std::string& names, const std::string& valueName, std::string& into,
                 std::function<FileKind()> kind, const std::string& help);
  Option& text(const std::string& names, const std::string& valueName, std::string& into,
               const std::string& help);
  // May be given many times.
  Option& list(const std::string& names, const std::string& valueName, std::vector<std::string>& into,
               const std::string& help);
  Option& choice(const std::string& names, const std::vector<std::string>& choices, std::string& into,
                 const std::string& help);
  Option& integer(const std::string& names, std::int64_t& into, std::int64_t least, std::int64_t most,
                  const std::string& help);
  // A TIME as in scenarios: "1.5ms".
  Option& time(const std::string& names, Duration& into, const std::string& help);
  // --from TIME and --until TIME, as the `range` of readTrace().
  void range(TimeRange& into);
  // -j N, for a command that makes many runs.
  void jobs(std::int64_t& into);
  // --seed N and --set PATH=VALUE, as the `overrides` of loadScenario().
  void overrides(std::vector<std::string>& into);
  Option& custom(const std::string& names, const std::string& valueName, Take take, const std::string& help);

  [[nodiscard]] const std::vector<Option>& all() const { return options_; }

 private:
  std::vector<Option> options_;
};

// For a custom option. Throws Error unless the text is a whole number in that range.
std::int64_t parseInteger(std::string_view text, std::int64_t least, std::int64_t most);

// As Console::printJson() lays it out.
std::string jsonText(const nlohmann::ordered_json& document);

// The reader of standard output has gone away, as `head` does.
class OutputClosed : public std::exception {};

// A command's way out to the user.
class Console {
 public:
  virtual ~Console() = default;

  // --json was given: print one document and nothing else.
  [[nodiscard]] virtual bool json() const = 0;
  // To standard output, or to standard error if an output file has taken that. If the reader has gone away,
  // it throws OutputClosed, and the program ends quietly.
  virtual void print(std::string_view text) = 0;
  virtual void printJson(const nlohmann::ordered_json& document) = 0;
  // A line on standard error.
  virtual void note(std::string_view line) = 0;
  // A scenario's warnings, on standard error. None is given twice.
  virtual void warn(const std::vector<std::string>& warnings) = 0;

  // For a long job, of which a terminal then shows "`doing` 42%" until something is printed. Ctrl-C sets its
  // `cancel`; the command may then print what it has, and the exit status is 2 whatever it returns.
  virtual Progress* progress(std::string_view doing) = 0;
  // Throws Error after Ctrl-C: for a command whose half-done result would mislead.
  virtual void stopIfCancelled() = 0;
};

class Command {
 public:
  struct Help {
    std::string summary;   // one line, without a full stop
    std::string examples;  // a command line, or several lines
  };

  virtual ~Command() = default;
  [[nodiscard]] virtual Help help() const = 0;
  virtual void declare(Options& options) = 0;
  virtual Status run(Console& console) = 0;
};

}  // namespace gmpsim::cli
