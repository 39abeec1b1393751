#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <ctime>
#include <nlohmann/json.hpp>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "report/status_text.hpp"

namespace gmpsim::cli {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

Progress processProgress;

void endAtOnce(int signal) {
  removeTemporaryOutputs();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// `nohup` works by starting a program with SIGHUP ignored.
void handleUnlessIgnored(int signal, void (*handler)(int)) {
  struct sigaction present {};
  sigaction(signal, nullptr, &present);
  if (present.sa_handler != SIG_IGN) std::signal(signal, handler);
}

// The first signal asks the job to stop. One that comes a second or more later ends the process; one that
// comes sooner does not, because `timeout` sends each signal twice.
void onInterrupt(int signal) {
  static std::atomic<Time> first{0};
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const Time now = clock.tv_sec * kSecond + clock.tv_nsec;
  processProgress.cancel = true;
  Time earlier = 0;
  const bool isFirst = first.compare_exchange_strong(earlier, now);
  if (isFirst || now - earlier < kSecond) return;
  endAtOnce(signal);
}

}  // namespace

std::string jsonText(const nlohmann::ordered_json& document) {
  return document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

Terminal::Terminal(bool json) : json_(json), out_(STDOUT_FILENO) {
  // A closed pipe and a file past its size limit then come back as errors of write().
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU}) handleUnlessIgnored(signal, endAtOnce);
}

Terminal::~Terminal() { hideProgress(); }

void Terminal::print(std::string_view text) {
  hideProgress();
  printed_ = true;
  if (writeAll(out_, text)) return;
  if (errno == EPIPE) throw OutputClosed();
  throw Error("cannot write to standard output: " + std::generic_category().message(errno));
}

void Terminal::printJson(const nlohmann::ordered_json& document) { print(jsonText(document)); }

void Terminal::note(std::string_view line) {
  hideProgress();
  writeAll(STDERR_FILENO, fmt::format("{}\n", line));
}

void Terminal::warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    const bool isNew = warned_.insert(warning).second;
    // A sweep warns while its progress is shown, and the progress is to go on.
    const std::string_view clear = painter_.joinable() ? kClearLine : "";
    if (isNew) writeAll(STDERR_FILENO, fmt::format("{}gmpsim: {}\n", clear, warningText(warning)));
  }
}

Progress* Terminal::progress(std::string_view doing) {
  hideProgress();
  std::signal(SIGINT, onInterrupt);
  std::signal(SIGTERM, onInterrupt);
  handleUnlessIgnored(SIGHUP, onInterrupt);
  processProgress.fraction = -1;
  if (isatty(STDERR_FILENO) != 0) {
    hide_ = false;
    painter_ = std::thread([this, label = std::string(doing)] { showProgress(label); });
  }
  return &processProgress;
}

void Terminal::stopIfCancelled() {
  if (processProgress.cancel) throw Error("interrupted");
}

void Terminal::yieldStandardOutput() { out_ = STDERR_FILENO; }

void Terminal::reportFailure(const std::string& message) {
  note("gmpsim: " + message);
  if (!json_ || printed_) return;
  nlohmann::ordered_json document;
  document["error"] = message;
  writeAll(out_, jsonText(document));
}

void Terminal::showProgress(const std::string& doing) {
  constexpr std::chrono::milliseconds kPeriod(250);
  const auto start = std::chrono::steady_clock::now();
  bool shown = false;
  std::unique_lock lock(mutex_);
  while (!hidden_.wait_for(lock, kPeriod, [this] { return hide_; })) {
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const std::string line = progressText(doing, seconds, processProgress.fraction, processProgress.cancel);
    writeAll(STDERR_FILENO, fmt::format("{}{}", kClearLine, line));
    shown = true;
  }
  if (shown) writeAll(STDERR_FILENO, kClearLine);
}

void Terminal::hideProgress() {
  if (!painter_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    hide_ = true;
  }
  hidden_.notify_one();
  painter_.join();
}

}  // namespace gmpsim::cli
