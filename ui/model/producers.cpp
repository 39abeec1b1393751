#include "ui/model/producers.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "analysis/open.hpp"
#include "core/base/cpus.hpp"
#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "report/explore_text.hpp"
#include "sim/simulate.hpp"
#include "study/explore/explore.hpp"
#include "ui/model/disk.hpp"

namespace gmpsim::ui {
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
    throw Error("cannot run " + printable(words[0]) + ": " + std::generic_category().message(error));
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
    throw Error(said.empty() ? "gmpsim " + command + " ended without a trace" : printable(said));
  }
  progress.cancel = false;
  readTrace(output, sink, &progress);
}

}  // namespace

Producer fromFile(std::string path, TimeRange range) {
  return [file = std::move(path), range](TraceSink& sink, Progress& progress) {
    readTrace(file, sink, &progress, range);
  };
}

Producer fromSimulator(std::shared_ptr<const Scenario> scenario) {
  return [what = std::move(scenario)](TraceSink& sink, Progress& progress) {
    sim::simulate(*what, sink, &progress);
  };
}

Producer fromRealWorld(std::shared_ptr<const Scenario> scenario) {
  return [what = std::move(scenario)](TraceSink& sink, Progress& progress) {
    produceWithProgram("run", *what, {"--real"}, sink, progress);
  };
}

SearchOutcome searchInterleavings(const std::shared_ptr<const Scenario>& scenario, Progress& progress) {
  // With the runtime as Go has it, nothing is expected, and a short search is enough to show that.
  constexpr std::uint64_t kShortSearch = 5'000;
  study::Search search;
  if (scenario->policy == presetOf(scenario->profile)) search.runs = kShortSearch;
  search.threads = usableCpus();
  const auto found = std::make_shared<const study::Exploration>(study::explore(*scenario, search, &progress));
  const std::string schedules = formatCount(static_cast<std::int64_t>(found->coverage.schedules));
  if (!found->race) {
    return {
        fromSimulator(scenario),
        {{true,
          schedules +
              " schedules kept every invariant. That is evidence, not proof. An ordinary run is shown."}}};
  }
  std::string text = fmt::format(
      "Schedule {} of the search breaks an invariant. This is it, with needless switches taken out:",
      schedules);
  for (const std::string& line : storyLines(*found->race)) text += "\n· " + printable(line);
  return {[found](TraceSink& sink, Progress& /*progress*/) { found->race->trace.sendTo(sink); },
          {{false, text}}};
}

}  // namespace gmpsim::ui
