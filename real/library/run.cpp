// run(): sets up a world and a runtime, waits for the end, and says how it came about.
#include <algorithm>
#include <charconv>
#include <csignal>

#include "core/base/cpus.hpp"
#include "core/base/text.hpp"
#include "core/config/policy_json.hpp"
#include "core/trace/files.hpp"
#include "real/library/library_runtime.hpp"
#include "real/linux_world.hpp"
#include "real/machine.hpp"
#include "real/runner.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {
namespace {

// Counts SIGINT and SIGTERM while any run wants them. The second of a kind has its default effect, so a
// program that cannot end can still be stopped.
class SignalWatch {
 public:
  SignalWatch() {
    const std::lock_guard<std::mutex> locked(mutex);
    ++watches;
    if (watches > 1) return;
    struct sigaction counting {};
    counting.sa_handler = [](int) { ++received; };
    counting.sa_flags = SA_RESTART | SA_RESETHAND;
    for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &counting, &previous[i]);
  }
  SignalWatch(const SignalWatch&) = delete;
  ~SignalWatch() {
    const std::lock_guard<std::mutex> locked(mutex);
    --watches;
    if (watches > 0) return;
    for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous[i], nullptr);
  }
  [[nodiscard]] bool fired() const { return received != before_; }

 private:
  static constexpr std::array<int, 2> kSignals{SIGINT, SIGTERM};
  static inline std::atomic<unsigned> received{0};
  static inline std::mutex mutex;  // for the next two
  static inline int watches = 0;
  static inline std::array<struct sigaction, 2> previous;

  const unsigned before_ = received;
};

Policy policyNamed(const std::string& profile) {
  const std::vector<std::string>& names = profileNames();
  const auto found = std::find(names.begin(), names.end(), profile);
  if (found != names.end()) return presetOf(static_cast<Profile>(found - names.begin()));
  std::string known;
  for (const std::string& name : names) known += (known.empty() ? "" : " nor ") + name;
  throw Error("gmpsim: the profile \"" + printable(profile) + "\" is neither " + known);
}

// As in Go, a variable that is not a positive number is ignored.
std::uint32_t procsFromEnvironment() {
  const char* variable = std::getenv("GOMAXPROCS");
  const std::string_view text = variable != nullptr ? variable : "";
  std::uint32_t procs = 0;
  return std::from_chars(text.begin(), text.end(), procs).ptr == text.end() ? procs : 0;
}

rt::Config configFrom(const Options& options) {
  rt::Config config;
  config.policy = policyNamed(options.profile);
  config.gc.gogc = GcSettings::kOff;
  config.cpus = usableCpus();
  config.procs = options.gomaxprocs != 0 ? options.gomaxprocs : procsFromEnvironment();
  if (config.procs > limits::kProcs)
    throw Error("gmpsim: GOMAXPROCS is at most " + formatCount(limits::kProcs));
  if (config.procs == 0) {
    config.procs = std::min<std::uint32_t>(rt::defaultProcs(config.policy, config.cpus, real::cpuQuota()),
                                           limits::kProcs);
  }
  return config;
}

// What the run is to throw, if anything. Its goroutines are still there.
std::exception_ptr verdictOn(LibraryRuntime& runtime) {
  if (runtime.escaped != nullptr) return runtime.escaped;
  if (runtime.failure != nullptr) return runtime.failure;
  if (runtime.outcome == Outcome::Panic) {
    return std::make_exception_ptr(Error("gmpsim: more than " + formatCount(runtime.policy.threadLimit) +
                                         " threads are in blocking calls"));
  }
  if (runtime.outcome != Outcome::Deadlock) return nullptr;
  std::int64_t waiting = 0;
  for (std::uint32_t slot = 0; slot < runtime.gs.size(); ++slot) {
    waiting += runtime.gs[slot].status.peek() == GStatus::Waiting ? 1 : 0;
  }
  return std::make_exception_ptr(Deadlock("gmpsim: deadlock: all goroutines are asleep (" +
                                          formatCount(waiting) +
                                          " of them), and no timer or socket can wake one"));
}

class LibraryRun {
 public:
  LibraryRun(MakeBody makeBody, const Options& options) : config_(configFrom(options)) {
    if (options.endOnSignal) signals_.emplace();
    NameId mainName = 0;
    if (!options.trace.empty()) {
      TraceHeader header{Source::Library, {}, config_.seed, config_.policy};
      header.cpus = config_.cpus;
      mainName = header.names.intern("main");
      runner_.record(std::move(header), file_.emplace(options.trace));
    }
    runtime_.emplace(runner_, world_.sockets, config_, mainName, makeBody);
  }

  void run() {
    runner_.start(*runtime_);
    while ((file_ || signals_) && !world_.threads.waitUntilFinished(20 * kMillisecond)) {
      runner_.flush();
      if (runner_.traceFailed() || (signals_ && signals_->fired()))
        runner_.stop(*runtime_, Outcome::Interrupted, EndReason::Cancelled);
    }
    world_.threads.join();
    const std::exception_ptr verdict = verdictOn(*runtime_);
    {
      const ClosingDown closing;
      runtime_->destroyGoroutines();
    }
    try {
      runner_.finishTrace();
    } catch (const Error&) {
      if (verdict == nullptr) throw;
    }
    if (verdict != nullptr) std::rethrow_exception(verdict);
  }

 private:
  const rt::Config config_;
  std::optional<SignalWatch> signals_;
  real::LinuxWorld world_;
  std::optional<TraceFile> file_;
  real::Runner runner_{world_.threads, world_.poller, world_.sockets};
  std::optional<LibraryRuntime> runtime_;
};

}  // namespace

void runMain(MakeBody makeBody, const Options& options) {
  if (currentM() != nullptr) throw Error("gmpsim: run() has been called by a goroutine; use go()");
  LibraryRun(makeBody, options).run();
}

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
