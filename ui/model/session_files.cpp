// The part of the session that opens and saves files, and guards unsaved edits while it does.
#include "analysis/file_kind.hpp"
#include "analysis/open.hpp"
#include "core/base/text.hpp"
#include "core/trace/files.hpp"
#include "report/message.hpp"
#include "ui/model/producers.hpp"
#include "ui/model/session.hpp"

namespace gmpsim::ui {

// With unsaved edits, `next` waits behind the Unsaved dialog. It runs if they are then saved or discarded,
// and is dropped if the dialog is closed.
void Session::whenEditsAreSafe(std::function<void()> next) {
  if (document_.unsaved() && !document_.draft()->expendable()) {
    afterEdits_ = std::move(next);
    view_.dialog = Dialog::Unsaved;
  } else {
    next();
  }
}

void Session::discardEdits() {
  const std::function<void()> next = afterEdits_;
  closeDialog();
  if (next) attempt(next);
}

void Session::closeDialog() {
  changeView().dialog = Dialog::None;
  afterEdits_ = nullptr;
}

void Session::choosePath(const std::string& path) {
  const Dialog asked = view_.dialog;
  const std::function<void()> next = afterEdits_;
  closeDialog();
  attempt([&] {
    if (asked == Dialog::Open) {
      open(path);
    } else if (asked == Dialog::SaveTrace) {
      saveTrace(path);
    } else if (asked == Dialog::SavePicture) {
      orderPicture(path);
    } else {
      document_.saveDraftAs(path);
      view_.notice = say("notice.saved", "Saved {}", printable(path));
      if (next) next();
    }
  });
}

void Session::open(const std::string& path, TimeRange range) {
  attempt([&] { whenEditsAreSafe([this, path, range] { load(path, range); }); });
}

void Session::load(const std::string& path, TimeRange range) {
  view_.problem.clear();
  view_.notice.clear();
  if (!isTraceFile(path)) {
    if (!range.isWhole())
      throw Error(say("problem.cut_needs_trace", "{}: --from and --until cut a trace, and this is none",
                      printable(path)));
    openScenario(path, readScenarioText(path), false);
    return;
  }
  // What is open stays until the trace has been read, and so may have been edited again by then.
  const std::string agreed = document_.draft() != nullptr ? document_.draft()->text : "";
  produce(JobStage::Reading, fromFile(path, range), [this, path, agreed](const std::shared_ptr<Run>& run) {
    const auto show = [this, path, run] {
      replaceDocument({path, draftInTrace(path, run->header())});
      document_.setRun(run);
      showNewRun();
    };
    if (document_.draft() != nullptr && document_.draft()->text != agreed) {
      whenEditsAreSafe(show);
    } else {
      show();
    }
  });
}

void Session::openScenario(const std::string& path, std::string text, bool searching) {
  replaceDocument({path, std::make_unique<Draft>(path, std::move(text))});
  document_.setSearching(searching);
  if (document_.draft()->scenario()) {
    rerun();
    if (hasGuide()) showStop(0);
  } else {
    view_.tab = Tab::WhatIf;
  }
}

void Session::openEntry(const GalleryEntry& entry, bool unguarded) {
  view_.problem.clear();
  Draft bundled(entry.path, readScenarioText(entry.path));
  if (unguarded) {
    bundled.set({"runtime", "policy", entry.guard}, "false");
    bundled.set({"holds"}, "[]");  // they force the race, which would leave nothing to search for
  }
  const std::string path = unguarded ? unguardedPath(entry.guard) : entry.path;
  openScenario(path, bundled.text, unguarded);
  if (!unguarded && !hasGuide())
    view_.notice = say("notice.first_keys", "Space plays, ← and → step, and ? lists the keys");
}

void Session::replaceDocument(OpenDocument document) {
  jobs_.abandon(JobKind::Produce);
  jobs_.abandon(JobKind::Predict);
  abandonJobsOfRun();
  secondsUntilRerun_.reset();
  document_ = std::move(document);
  wantedStop_ = 0;
  sources_.useTrace(document_.path());
  ++filesOpened_;
  view_.showNewFile();
  closeDialog();
}

void Session::saveTrace(const std::string& path) {
  // To start a save would abandon the one before.
  attempt([this] { jobs_.complete(JobKind::Save); });
  jobs_.start(JobKind::Save, [this, path, run = document_.run()](JobControl& control) -> Jobs::Completion {
    control.enter(JobStage::Saving);
    refuseToReplaceOtherKind(path, FileKind::Trace);
    OutputFile out(path);
    run->sendTo(*makeTraceWriter(out, formatByEnding(path)), control.progress);
    out.commit();
    return [this, path] { view_.notice = say("notice.saved", "Saved {}", printable(path)); };
  });
}

}  // namespace gmpsim::ui
