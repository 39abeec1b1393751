// The work that is too long for a frame: making a run, predicting from it, checking it, explaining it,
// profiling it and saving it.
//
// A job has two halves. Its Work runs wherever the executor puts it, and so touches only what it captured by
// value and its JobControl. The Work returns a Completion, which runs on the window's thread between frames
// and is the only half that may change the session. That is why nothing in the window needs a lock.
//
// Invariants:
// - There is at most one job of each kind. Starting one abandons the one before.
// - The Completion of an abandoned job never runs, so a late result cannot land on another run.
// - A job is gone before its Completion runs, which may therefore start the next job of the same kind.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "core/base/progress.hpp"
#include "ui/model/executor.hpp"

namespace gmpsim::ui {

// What a job tells the user that it is doing.
enum class JobStage : std::uint8_t {
  Starting,
  Reading,
  Simulating,
  Searching,
  RunningReal,
  Deriving,
  Predicting,
  Advising,
  SimulatingBaseline,
  Saving
};
std::string stageText(JobStage stage);

// What a job and the window share while it runs.
class JobControl {
 public:
  explicit JobControl(Executor& executor) : executor_(executor) {}

  Progress progress;
  std::atomic<std::size_t> events{0};  // so far

  // Begins the next stage. A cancel cuts only one stage short, so that after a cancelled search a run is
  // still made and shown. An abandoned job stays cancelled.
  void enter(JobStage stage);
  void abandon();
  [[nodiscard]] JobStage stage() const { return stage_; }
  // For a job that has two things to do at once.
  [[nodiscard]] Executor& executor() const { return executor_; }

 private:
  Executor& executor_;
  std::atomic<JobStage> stage_{JobStage::Starting};
  std::atomic<bool> abandoned_{false};
};

enum class JobKind : std::uint8_t { Produce, Guide, Predict, Review, Explain, Profile, Save };
inline constexpr std::array kJobKinds{JobKind::Produce, JobKind::Guide,   JobKind::Predict, JobKind::Review,
                                      JobKind::Explain, JobKind::Profile, JobKind::Save};

class Jobs {
 public:
  using Completion = std::function<void()>;
  using Work = std::function<Completion(JobControl&)>;

  explicit Jobs(Executor& executor) : executor_(executor) {}
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs();

  void start(JobKind kind, Work work);
  void abandon(JobKind kind);
  // Gives every job its turn. Call it once a frame.
  void advance();
  // Waits for the job, if there is one, and runs its Completion. Throws what either half threw.
  void complete(JobKind kind);

  // From start() until it is completed or abandoned.
  [[nodiscard]] bool active(JobKind kind) const { return jobs_[indexOf(kind)] != nullptr; }
  // Whether it is active, and complete() would not have to wait.
  [[nodiscard]] bool ended(JobKind kind) const;
  [[nodiscard]] bool anyActive() const;
  // The job that the user is waiting for, or null: a run, a prediction or a save. The others fill panels that
  // say so.
  [[nodiscard]] const JobControl* foreground() const;
  void cancelForeground();

 private:
  struct Job {
    explicit Job(Executor& executor) : control(executor) {}

    JobControl control;
    Completion completion;
    std::unique_ptr<Execution> execution;  // last, so that the work stops before what it writes is destroyed
  };

  static constexpr std::size_t indexOf(JobKind kind) { return static_cast<std::size_t>(kind); }
  [[nodiscard]] Job* foregroundJob() const;

  Executor& executor_;
  std::array<std::unique_ptr<Job>, kJobKinds.size()> jobs_;
};

}  // namespace gmpsim::ui
