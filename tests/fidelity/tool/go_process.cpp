#include "tests/fidelity/tool/go_process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "real/peer_driver.hpp"
#include "real/tcp.hpp"
#include "tests/fidelity/tool/plan.hpp"
#include "tests/fidelity/tool/punctual.hpp"
#include "tests/fidelity/tool/twin_reports.hpp"
#include "workload/run/scenario_workload.hpp"

namespace gmpsim::fidelity {
namespace {

using real::orFail;
using real::OwnedFd;

// As in twin/main.go. The first record's value counts those after it.
struct Record {
  std::uint32_t label;  // its NameId plus one; 0 if the twin was killed while writing it
  std::int32_t index;   // of a mark; negative for a span
  std::int64_t value;
};
constexpr std::int64_t kMostRecords = std::int64_t{1} << 25;

OwnedFd memoryFile(std::string_view content = {}) {
  OwnedFd file(orFail(memfd_create("twin", MFD_CLOEXEC), "create a memory file"));
  orFail(writeAll(file.get(), content) ? 0 : -1, "write a memory file");
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

// A child process that does not outlive this object, or this program.
class Child {
 public:
  // `fds` become its descriptors 0, 1, 2...
  Child(const std::string& program, const std::vector<std::string>& settings, std::vector<Fd> fds) {
    std::vector<const char*> environment;
    environment.reserve(settings.size() + 1);
    for (const std::string& setting : settings) environment.push_back(setting.c_str());
    environment.push_back(nullptr);
    pid_ = orFail(fork(), "start the Go twin");
    if (pid_ != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const auto count = static_cast<int>(fds.size());
    for (Fd& fd : fds) fd = fcntl(fd, F_DUPFD_CLOEXEC, count);
    for (int i = 0; i < count; ++i) dup2(fds[i], i);
    execle(program.c_str(), program.c_str(), nullptr, environment.data());
    _exit(127);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(); }

  // Gives the exit status, or -1 if a signal ended it.
  int end() {
    int status = 0;
    if (pid_ == 0) return -1;
    kill(pid_, SIGKILL);
    waitpid(std::exchange(pid_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  // So far. It can be read until end(), even if the process has exited.
  [[nodiscard]] Duration cpuUsed() const {
    clockid_t clock{};
    return clock_getcpuclockid(pid_, &clock) == 0 ? real::readClock(clock) : 0;
  }
  // So far, by the threads that are alive. It is the second number of a thread's schedstat.
  [[nodiscard]] Duration waitedForCpu() const {
    Duration total = 0;
    std::error_code gone;
    for (const auto& task :
         std::filesystem::directory_iterator("/proc/" + std::to_string(pid_) + "/task", gone)) {
      Duration ran = 0, waited = 0;
      std::ifstream(task.path() / "schedstat") >> ran >> waited;
      total += waited;
    }
    return total;
  }

 private:
  pid_t pid_ = 0;
};

class GoRun {
 public:
  explicit GoRun(const Scenario& scenario)
      : scenario_(scenario), workload_(scenario), driver_(workload_, [this](const Event& event) {
          summarizer_.write({&event, 1});
        }) {}

  GoResult run(const std::string& twin, Duration limit) {
    const TraceHeader header = rt::headerFor(scenario_, Source::Go);
    summarizer_.begin(header);
    start(twin);
    driver_.takeReportsFrom([this] { return reports_.next(); });
    const real::Clock clock;
    bool stalled = false;
    const auto goesOn = [&](Time now) {
      stalled = now > limit;
      return !stalled;
    };
    const auto reason = driver_.run(clock, goesOn, line_.get());
    const Duration elapsed = clock.now();
    const Duration cpu = child_->cpuUsed() - cpuToPrepare_;
    const Duration waited = child_->waitedForCpu() - waitedToPrepare_;
    const int status = child_->end();
    summarizer_.end();

    Summary summary = summarizer_.summary();
    summary.elapsed = elapsed;
    summary.cpu = cpu;
    if (stalled) {
      summary.outcome = Outcome::Stalled;
    } else {
      summary.outcome = reason || status == 0 ? Outcome::Finished : failure();
    }
    readRecords(summary);
    return {summary, waited};
  }

 private:
  [[nodiscard]] std::vector<std::string> environment() const {
    std::vector<std::string> settings;
    if (scenario_.gomaxprocs != 0) settings.push_back("GOMAXPROCS=" + std::to_string(scenario_.gomaxprocs));
    if (!scenario_.policy.asyncPreemption) settings.emplace_back("GODEBUG=asyncpreemptoff=1");
    return settings;
  }

  OwnedFd openListener(std::uint32_t index) {
    const sockaddr_in anyPort = real::tcp::ipv4(INADDR_LOOPBACK, 0);
    const rt::IoResult opened = real::tcp::listen(&anyPort);
    OwnedFd fd(
        orFail(opened.error == IoError::None ? static_cast<Fd>(opened.value) : -1, "listen on 127.0.0.1"));
    driver_.listenerOpened(index, real::tcp::localPort(fd.get()));
    return fd;
  }

  void spawn(const std::string& twin) {
    std::vector<std::uint16_t> backendPorts(scenario_.backends.size());
    for (std::uint32_t i = 0; i < backendPorts.size(); ++i) backendPorts[i] = driver_.backendPort(i);
    const OwnedFd plan = memoryFile(planFor(scenario_, backendPorts));
    orFail(ftruncate(records_.get(), kMostRecords * sizeof(Record)), "size a memory file");
    int ends[2] = {};
    orFail(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "create a socket pair");
    line_ = OwnedFd(ends[0]);
    const OwnedFd farEnd(ends[1]);
    std::vector<Fd> fds{farEnd.get(), farEnd.get(), errors_.get(), plan.get(), records_.get(), reports_.fd()};
    std::vector<OwnedFd> listeners;
    for (std::uint32_t i = 0; i < scenario_.listeners.size(); ++i)
      fds.push_back(listeners.emplace_back(openListener(i)).get());
    child_.emplace(twin, environment(), fds);
  }

  void start(const std::string& twin) {
    spawn(twin);
    char byte = 0;
    if (read(line_.get(), &byte, 1) != 1) throw Error(printable(twin) + " did not start: " + firstError());
    // Long enough for the twin's sysmon to fall asleep, which matters only to a run that is timed.
    const auto isSpan = [](const Instruction& each) { return each.is<step::Span>(); };
    if (!scenario_.clients.empty() || std::any_of(scenario_.code.begin(), scenario_.code.end(), isSpan))
      std::this_thread::sleep_for(std::chrono::milliseconds(40));
    cpuToPrepare_ = child_->cpuUsed();
    waitedToPrepare_ = child_->waitedForCpu();
    orFail(static_cast<int>(send(line_.get(), &byte, 1, MSG_NOSIGNAL)), "start the Go twin");
  }

  [[nodiscard]] std::string firstError() const {
    char text[400] = {};
    orFail(static_cast<int>(pread(errors_.get(), text, sizeof text - 1, 0)), "read a memory file");
    const std::string_view all(text);
    return all.empty() ? "no message" : printable(all.substr(0, all.find('\n')));
  }

  [[nodiscard]] Outcome failure() const {
    const std::string message = firstError();
    if (message.ends_with("deadlock!")) return Outcome::Deadlock;
    if (message.ends_with("-thread limit")) return Outcome::Panic;
    throw Error("the Go twin failed: " + message);
  }

  void readRecords(Summary& summary) const {
    Record first{};
    orFail(static_cast<int>(pread(records_.get(), &first, sizeof first, 0)), "read a memory file");
    if (first.value >= kMostRecords)
      throw Error("the Go twin keeps at most " + formatCount(kMostRecords) +
                  " marks and spans; shorten the run");
    std::vector<Record> records(static_cast<std::size_t>(first.value));
    orFail(
        static_cast<int>(pread(records_.get(), records.data(), records.size() * sizeof first, sizeof first)),
        "read a memory file");
    for (const Record& record : records) {
      if (record.label == 0) continue;
      const std::string& label = scenario_.names[record.label - 1];
      if (record.index < 0) {
        summary.spans[label].add(record.value);
      } else if (summary.marks.size() < Summary::kMarksKept) {
        summary.marks.push_back({label, record.index, record.value});
      }
    }
  }

  const Scenario& scenario_;
  const rt::ScenarioWorkload workload_;
  PunctualSummarizer summarizer_{scenario_};
  real::PeerDriver driver_;
  const OwnedFd records_ = memoryFile();
  TwinReports reports_{memoryFile()};
  const OwnedFd errors_ = memoryFile();
  OwnedFd line_;  // the twin's standard input and output: readable again once it has exited
  std::optional<Child> child_;
  Duration cpuToPrepare_ = 0;
  Duration waitedToPrepare_ = 0;
};

}  // namespace

GoResult runOnGo(const Scenario& scenario, const std::string& twin, Duration limit) {
  return GoRun(scenario).run(twin, limit);
}

}  // namespace gmpsim::fidelity
