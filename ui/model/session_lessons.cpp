// The part of the session that follows a guide, and goes from one lesson to the next.
#include "report/message.hpp"
#include "ui/model/lesson.hpp"
#include "ui/model/session.hpp"

namespace gmpsim::ui {
namespace {

// Captions are true only of the scenario that they were written for. So a reader's edits are left out, and
// those of an author, who has changed the guide too, are not.
std::shared_ptr<const Scenario> guidedScenario(const Draft& draft) {
  if (!draft.unsaved()) return draft.scenario();
  const std::shared_ptr<const Scenario> saved = Draft(draft.origin(), draft.saved()).scenario();
  const std::shared_ptr<const Guide>& edited = draft.scenario()->guide;
  return saved && saved->guide && edited && saved->guide->json == edited->json ? saved : draft.scenario();
}

}  // namespace

bool Session::hasGuide() const {
  const Draft* draft = document_.draft();
  return draft != nullptr && draft->scenario() && draft->scenario()->guide && !document_.searching();
}

const Lesson* Session::lesson() const { return view_.showsGuide() ? lesson_.get() : nullptr; }

std::size_t Session::stop() const { return lesson_ ? lesson_->position() : wantedStop_; }

const Player* Session::shownPlayer() const { return lesson() != nullptr ? &lesson()->player() : player(); }

const GalleryEntry* Session::followingLesson() const {
  const GalleryEntry* entry = entryAt(gallery_, document_.path());
  return entry == nullptr ? nullptr : lessonAfter(gallery_, *entry);
}

void Session::showStop(std::size_t index) {
  if (!hasGuide()) throw Error(say("guide.none", "This has no guide."));
  const Guide& guide = *document_.draft()->scenario()->guide;
  if (index >= guide.stops.size())
    throw Error(say("guide.no_such_stop", "The guide's last stop is number {}.", guide.stops.size()));
  view_.showGallery = false;
  view_.showGuide = true;
  wantedStop_ = index;
  if (Player* workspace = view_.player()) workspace->setPlaying(false);
  if (lesson_) lesson_->goTo(index);
  // A guide is about the simulation, which a real run or an opened trace may have replaced.
  if (!document_.runMatchesDraft() && !jobs_.active(JobKind::Produce)) rerun();
  prepareLesson();
}

// Does nothing until the guide is in sight and the scenario's own run is there.
void Session::prepareLesson() {
  if (!view_.showsGuide() || lesson_ || jobs_.active(JobKind::Produce) || jobs_.active(JobKind::Guide))
    return;
  if (!hasGuide() || !document_.runMatchesDraft() || started_.contains(JobKind::Guide)) {
    // The run or the guide has failed, and the problem says why.
    changeView().showGuide = false;
    started_.erase(JobKind::Guide);
    return;
  }
  const std::shared_ptr<const Scenario> scenario = guidedScenario(*document_.draft());
  const std::shared_ptr<Run> run = scenario == document_.draft()->scenario() ? document_.run() : nullptr;
  startOnce(JobKind::Guide,
            [this, scenario, run, gallery = &gallery_](JobControl& control) -> Jobs::Completion {
              control.enter(JobStage::Simulating);
              const LessonRuns runs = makeLessonRuns(scenario, run, *gallery, control);
              return [this, runs] {
                lesson_ = std::make_shared<Lesson>(runs);
                lesson_->goTo(std::min(wantedStop_, lesson_->guide().stops.size() - 1));
              };
            });
}

// The workspace opens at the moment that the guide was showing.
void Session::toggleGuide() {
  if (!view_.showGuide) {
    const std::size_t stops = hasGuide() ? document_.draft()->scenario()->guide->stops.size() : 1;
    showStop(std::min(stop(), stops - 1));
    return;
  }
  view_.showGuide = false;
  Player* workspace = view_.player();
  if (!lesson_ || workspace == nullptr) return;
  const Player& guided = lesson_->player();
  workspace->seekTime(guided.time());
  if (guided.sharedRun() != workspace->sharedRun()) return;
  workspace->seekEvent(guided.index());
  workspace->select(guided.selection());
}

void Session::nextStop() {
  const bool moved = lesson_->next();
  if (moved) return;
  if (const GalleryEntry* entry = followingLesson()) {
    whenEditsAreSafe([this, entry] { openEntry(*entry, false); });
  } else {
    view_.showGallery = true;
  }
}

// The first time shows what the knob does. The second hands the knob to the reader.
void Session::tryKnob() {
  const Guide& guide = lesson_->guide();
  if (!guide.hasTrial()) return;
  if (!lesson_->atTrial()) {
    lesson_->goTo(guide.length());
    return;
  }
  // Of the runs that are compared, the last is the one that the knob made.
  const LessonRuns& runs = lesson_->runs();
  const std::size_t last = lesson_->stop().shown.back();
  std::vector<std::string> assignments;
  if (last >= runs.firstVariant && guide.variants[last - runs.firstVariant].open.empty())
    assignments = guide.variants[last - runs.firstVariant].overrides();
  toggleGuide();
  view_.tab = Tab::WhatIf;
  edit([&assignments](Draft& draft) {
    const bool nothingToKeep = !draft.unsaved() || draft.expendable();
    for (const std::string& assignment : assignments) draft.assign(assignment);
    if (nothingToKeep) draft.markExpendable();
  });
}

}  // namespace gmpsim::ui
