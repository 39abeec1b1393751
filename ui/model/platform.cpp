// The desktop.
#include "ui/model/platform.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "analysis/open.hpp"
#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/disk.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::ui::platform {
namespace {

pid_t spawnQuietly(std::vector<std::string> words, const std::string& errorFile) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errorFile.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0)
    throw Error(say("problem.cannot_run", "cannot run {}: {}", printable(words[0]),
                    std::generic_category().message(error)));
  return child;
}

// A cancel interrupts the child, which then ends its trace; one that does not is killed.
int awaitChild(pid_t child, const Progress& progress) {
  constexpr int kTickMicroseconds = 10'000, kTicksOfGrace = 200;
  int status = 0;
  for (int ticks = 0; waitpid(child, &status, WNOHANG) == 0; usleep(kTickMicroseconds)) {
    if (!progress.cancel) continue;
    if (ticks == 0 || ticks == kTicksOfGrace) kill(child, ticks == 0 ? SIGINT : SIGKILL);
    ++ticks;
  }
  return status;
}

// Has `gmpsim COMMAND SCENARIO OPTIONS -o TRACE` write a trace, and sends that on.
void produceWithProgram(const std::string& command, const Scenario& scenario,
                        std::vector<std::string> options, TraceSink& sink, Progress& progress) {
  const ScratchFolder scratch;
  const std::string input = scratch.file("scenario.json"), output = scratch.file("run.gmpt");
  const std::string errors = scratch.file("errors");
  writeWholeFile(input, scenario.json);
  options.insert(options.begin(), {programFolder() + "/gmpsim", command, input, "-o", output});
  const int status = awaitChild(spawnQuietly(options, errors), progress);
  const bool failed = !WIFEXITED(status) || WEXITSTATUS(status) > 1;
  if (!pathExists(output) || (failed && !progress.cancel)) {
    std::string said = readScenarioText(errors);
    said.erase(said.find_last_not_of('\n') + 1);
    throw Error(said.empty() ? say("problem.no_trace_made", "gmpsim {} ended without a trace", command)
                             : printable(said));
  }
  progress.cancel = false;
  readTrace(output, sink, &progress);
}

}  // namespace

std::uint64_t memoryBytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::string outOfMemoryText() {
  return say("platform.out_of_memory", "there is not enough memory for this run");
}

bool hasFolders() { return true; }

bool hasCatalogue(Language /*language*/) { return true; }

bool offers(UiCommand /*command*/) { return true; }

std::string keyLabel(std::string_view key) { return std::string(key); }

// The window has no real world of its own: it has the `gmpsim` program that lies beside it make the run.
Producer fromRealWorld(std::shared_ptr<const Scenario> scenario) {
  return [what = std::move(scenario)](TraceSink& sink, Progress& progress) {
    produceWithProgram("run", *what, {"--real"}, sink, progress);
  };
}

}  // namespace gmpsim::ui::platform
