#include "study/parallel.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <deque>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/size.hpp"
#include "core/base/spelling.hpp"
#include "core/base/thread.hpp"

namespace gmpsim::study {
namespace {

class JobPool {
 public:
  JobPool(std::uint64_t count, std::size_t threads, const ParallelJob& job)
      : count_(count), job_(job), running_(threads) {}
  // The threads are waited for as they go.
  ~JobPool() { cancel(); }

  void run(Progress* progress) {
    constexpr std::chrono::milliseconds kPeriod(20);
    if (progress != nullptr) report(*progress);
    for (Progress& own : running_) workers_.emplace_back([this, &own] { work(own); });
    for (WorkThread& worker : workers_) {
      for (worker.waitFor(kPeriod); !worker.ended(); worker.waitFor(kPeriod)) {
        if (progress != nullptr) report(*progress);
      }
      worker.join();
    }
  }

 private:
  void work(Progress& own) {
    try {
      while (!stop_) {
        const std::uint64_t index = next_++;
        if (index >= count_) return;
        if (!job_(index, own)) stop_ = true;
        own.fraction = -1;
        ++done_;
        letOthersRun();
      }
    } catch (...) {
      cancel();
      throw;
    }
  }

  void cancel() {
    stop_ = true;
    for (Progress& own : running_) own.cancel = true;
  }

  void report(Progress& whole) {
    if (whole.cancel) cancel();
    auto done = static_cast<double>(done_);
    for (const Progress& own : running_) done += std::max(0.0, own.fraction.load());
    whole.fraction = std::min(1.0, done / static_cast<double>(count_));
  }

  std::uint64_t count_;
  const ParallelJob& job_;
  std::atomic<std::uint64_t> next_{0}, done_{0};
  std::atomic<bool> stop_{false};
  std::vector<Progress> running_;
  std::deque<WorkThread> workers_;
};

}  // namespace

Shard Shard::parse(std::string_view text) {
  const auto read = [](std::string_view digits, std::uint64_t& into) {
    const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), into);
    return result.ec == std::errc{} && result.ptr == digits.data() + digits.size();
  };
  Shard shard;
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos || !read(text.substr(0, slash), shard.index) ||
      !read(text.substr(slash + 1), shard.count) || shard.count == 0 || shard.count > UINT32_MAX ||
      shard.index > shard.count) {
    throw Error(inQuotes(text) +
                " is not a shard; write I/N, such as 2/8, with I from 1 to N or from 0 to N-1");
  }
  return shard;
}

void runInParallel(std::uint64_t count, std::int64_t threads, Progress* progress, const ParallelJob& job) {
  if (count == 0) return;
  JobPool(count, toSize(std::clamp<std::uint64_t>(threads, 1, count)), job).run(progress);
}

}  // namespace gmpsim::study
