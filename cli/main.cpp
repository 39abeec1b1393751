// The frame round every command: what is checked before it runs, and how its failures end the process.
#include <algorithm>
#include <filesystem>
#include <new>
#include <system_error>

#include "cli/arguments.hpp"
#include "cli/command_list.hpp"
#include "cli/terminal.hpp"
#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"

namespace gmpsim::cli {
namespace {

// Neither need exist yet.
bool isSameOutput(const std::string& first, const std::string& second) {
  if (isStandardOutput(first) && isStandardOutput(second)) return true;
  const auto resolved = [](const std::string& path) {
    std::error_code failed;
    const auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, failed), failed);
    return failed ? std::filesystem::path(path) : whole;
  };
  return resolved(first) == resolved(second);
}

void checkFiles(const Invocation& invocation, Terminal& terminal) {
  const std::vector<std::string>& inputs = invocation.inputs;
  const std::vector<Invocation::Output>& outputs = invocation.outputs;
  if (std::count(inputs.begin(), inputs.end(), "-") > 1)
    throw Error("-: standard input can be read only once");
  for (const Invocation::Output& each : outputs) {
    const std::string& output = each.path;
    for (const std::string& input : inputs) refuseToOverwrite(input, output);
    const auto isSame = [&](const Invocation::Output& other) { return isSameOutput(output, other.path); };
    if (std::count_if(outputs.begin(), outputs.end(), isSame) > 1) {
      throw Error(printable(output) + ": two outputs cannot go to one file");
    }
    refuseToReplaceOtherKind(output, each.kind());
    if (!isStandardOutput(output)) continue;
    if (terminal.json()) throw Error(printable(output) + ": --json needs standard output for itself");
    terminal.yieldStandardOutput();
  }
}

Status runCommandLine(const std::vector<std::string>& arguments, Terminal& terminal) {
  const std::vector<NamedCommand> commands = makeCommands();
  const Invocation invocation = parseArguments(arguments, commands);
  if (invocation.command == nullptr) {
    terminal.print(invocation.text);
    return Status::Fine;
  }
  checkFiles(invocation, terminal);
  const Status status = invocation.command->run(terminal);
  terminal.stopIfCancelled();
  return status;
}

Status runAndReport(const std::vector<std::string>& arguments) {
  // Looked for first, so that a mistake in the other arguments is reported as JSON too.
  const auto optionsEnd = std::find(arguments.begin(), arguments.end(), "--");
  Terminal terminal(std::find(arguments.begin(), optionsEnd, "--json") != optionsEnd);
  try {
    return runCommandLine(arguments, terminal);
  } catch (const OutputClosed&) {
    return Status::Failed;
  } catch (const Error& error) {
    terminal.reportFailure(error.what());
  } catch (const std::bad_alloc&) {
    terminal.reportFailure("out of memory");
  } catch (const std::system_error& error) {
    terminal.reportFailure("the system refused a resource: " + printable(error.what()));
  } catch (const std::exception& error) {
    terminal.reportFailure("internal error: " + printable(error.what()));
  }
  return Status::Failed;
}

}  // namespace
}  // namespace gmpsim::cli

int main(int argc, char** argv) {
  return static_cast<int>(gmpsim::cli::runAndReport({argv + std::min(argc, 1), argv + argc}));
}
