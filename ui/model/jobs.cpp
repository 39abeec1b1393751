#include "ui/model/jobs.hpp"

#include <algorithm>
#include <utility>

#include "report/message.hpp"

namespace gmpsim::ui {

std::string stageText(JobStage stage) {
  switch (stage) {
    case JobStage::Starting:
      return say("job.starting", "Starting");
    case JobStage::Reading:
      return say("job.reading", "Reading");
    case JobStage::Simulating:
      return say("job.simulating", "Simulating");
    case JobStage::Searching:
      return say("job.searching", "Searching interleavings");
    case JobStage::RunningReal:
      return say("job.running_real", "Running on real Linux");
    case JobStage::Deriving:
      return say("job.deriving", "Deriving a model");
    case JobStage::Predicting:
      return say("job.predicting", "Predicting");
    case JobStage::Advising:
      return say("job.advising", "Trying the likely changes and loads");
    case JobStage::SimulatingBaseline:
      return say("job.simulating_baseline", "Simulating the baseline");
    case JobStage::Saving:
      return say("job.saving", "Saving");
  }
  unknownEnumerator();
}

void JobControl::enter(JobStage stage) {
  stage_ = stage;
  progress.fraction = -1;
  // The flag is cleared before `abandoned_` is read, and abandon() writes the two in the other order. However
  // they interleave, an abandoned job is left cancelled.
  progress.cancel = false;
  if (abandoned_) progress.cancel = true;
}

void JobControl::abandon() {
  abandoned_ = true;
  progress.cancel = true;
}

Jobs::~Jobs() {
  for (const JobKind kind : kJobKinds) abandon(kind);
}

void Jobs::start(JobKind kind, Work work) {
  abandon(kind);
  auto job = std::make_unique<Job>(executor_);
  job->execution =
      executor_.start([&own = *job, perform = std::move(work)] { own.completion = perform(own.control); });
  jobs_[indexOf(kind)] = std::move(job);
}

void Jobs::abandon(JobKind kind) {
  if (!active(kind)) return;
  std::unique_ptr<Job>& job = jobs_[indexOf(kind)];
  job->control.abandon();
  job.reset();
}

void Jobs::advance() {
  for (const std::unique_ptr<Job>& job : jobs_) {
    if (job) job->execution->advance();
  }
}

void Jobs::complete(JobKind kind) {
  if (!active(kind)) return;
  const std::unique_ptr<Job> job = std::move(jobs_[indexOf(kind)]);
  job->execution->wait();
  job->completion();
}

bool Jobs::ended(JobKind kind) const { return active(kind) && jobs_[indexOf(kind)]->execution->ended(); }

bool Jobs::anyActive() const {
  return std::any_of(kJobKinds.begin(), kJobKinds.end(), [this](JobKind kind) { return active(kind); });
}

Jobs::Job* Jobs::foregroundJob() const {
  for (const JobKind kind : {JobKind::Produce, JobKind::Guide, JobKind::Predict, JobKind::Save}) {
    if (active(kind)) return jobs_[indexOf(kind)].get();
  }
  return nullptr;
}

const JobControl* Jobs::foreground() const {
  const Job* job = foregroundJob();
  return job == nullptr ? nullptr : &job->control;
}

void Jobs::cancelForeground() {
  if (Job* job = foregroundJob()) job->control.progress.cancel = true;
}

}  // namespace gmpsim::ui
