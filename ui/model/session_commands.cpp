// What each action and command does. Neither switch has a default, so a new one must be handled to compile.
#include "core/base/error.hpp"
#include "report/code/positions.hpp"
#include "report/message.hpp"
#include "report/verdict_text.hpp"
#include "ui/model/lesson.hpp"
#include "ui/model/platform.hpp"
#include "ui/model/session.hpp"
#include "ui/model/step_reference.hpp"

namespace gmpsim::ui {
namespace {

constexpr double kZoomFactor = 1.6, kPanShare = 0.15;

template <class Enum>
Enum following(Enum value) {
  return static_cast<Enum>((static_cast<std::size_t>(value) + 1) % enumeratorCount<Enum>());
}

}  // namespace

void Session::apply(const Action& action) {
  view_.notice.clear();
  attempt([&] { carryOut(action); });
  lastCommand_.reset();
  if (action.type == Action::Type::Run) lastCommand_ = static_cast<UiCommand>(action.value);
}

void Session::carryOut(const Action& action) {
  const auto index = static_cast<std::size_t>(action.value);
  Player* player = lesson() != nullptr ? &lesson_->player() : view_.player();
  // The run may have gone since the frame in which the click was made.
  if (player != nullptr && action.ref) {
    player->select(action.ref);
    view_.inspecting = true;
  }
  switch (action.type) {
    case Action::Type::None:
    case Action::Type::Select:
      break;
    case Action::Type::Run:
      runCommand(static_cast<UiCommand>(action.value));
      break;
    case Action::Type::ShowChapter:
      view_.galleryChapter =
          action.value < 0 ? std::nullopt : std::optional(static_cast<Chapter>(action.value));
      break;
    case Action::Type::ShowStop:
      showStop(index);
      break;
    case Action::Type::Answer:
      if (lesson() != nullptr) lesson_->choose(index);
      break;
    case Action::Type::OpenEntry:
      whenEditsAreSafe([this, index] { openEntry(gallery_.at(index), false); });
      break;
    case Action::Type::OpenUnguarded:
      whenEditsAreSafe([this, index] { openEntry(gallery_.at(index), true); });
      break;
    case Action::Type::SeekEvent:
      if (player != nullptr) player->seekEvent(index);
      break;
    case Action::Type::SeekTime:
      if (player != nullptr) player->seekTime(action.value);
      break;
    case Action::Type::ShowCheck:
      if (player != nullptr) player->showCheck(index);
      break;
    case Action::Type::PickSample:
      if (player != nullptr)
        whenDiagnosed(
            [this, index](const Diagnosis& diagnosis) { view_.showSplit(diagnosis.history, index); });
      break;
    case Action::Type::PickCulprit:
      if (player != nullptr)
        whenDiagnosed([this, index](const Diagnosis& diagnosis) { view_.showCulprit(diagnosis, index); });
      break;
    case Action::Type::ShowPart:
      view_.showPart(index);
      break;
    case Action::Type::OpenFrame:
      view_.openFrame = FrameChoice::unpacked(static_cast<std::uint64_t>(action.value));
      break;
    case Action::Type::PickProfile:
      view_.chooseProfile(static_cast<ProfileKind>(action.value));
      break;
    case Action::Type::ZoomFlame:
      view_.zoomFlame(action.value < 0 ? std::nullopt : std::optional(index));
      break;
    case Action::Type::SortGroups:
      view_.groupSort = view_.groupSort == index ? std::nullopt : std::optional(index);
      break;
    case Action::Type::PickGroup:
      if (const Profiles* profiles = document_.profiles()) view_.showGroup(*profiles, index);
      break;
    case Action::Type::ShowAllTracks:
      view_.showAllTracks();
      break;
    case Action::Type::Predict:
      predict([](study::Change& /*change*/) {});
      break;
    case Action::Type::Advise:
      if (document_.goTrace()) startPrediction(askedChange(), false, true);
      break;
    case Action::Type::TakeAdvice:
      takeAdvice(index);
      break;
    case Action::Type::TakeBackChange:
      predict([index](study::Change& change) {
        const std::vector<study::Change> parts = partsOf(change);
        if (index < parts.size()) takeBack(change, parts[index]);
      });
      break;
    case Action::Type::PickSeries:
      afterDiagnosis_ = nullptr;
      if (player != nullptr) view_.chooseSeries(index);
      break;
    case Action::Type::InsertStep:
      edit([&](Draft& draft) { view_.caret = insertExample(draft, view_.caret, static_cast<Op>(index)); });
      break;
    case Action::Type::ToggleSection:
      view_.hiddenSections.flip(index);
      break;
  }
}

bool Session::available(UiCommand command) const {
  if (!platform::offers(command)) return false;
  switch (infoOf(command).needs) {
    case Needs::Nothing:
      return true;
    case Needs::File:
      return !view_.showGallery;
    case Needs::Run:
      return !view_.showGallery && player() != nullptr;
    case Needs::Guide:
      return lesson() != nullptr;
  }
  return false;
}

void Session::runCommand(UiCommand command) {
  if (!available(command)) return;
  Player* player = view_.player();
  // A key that is pressed again continues its move, so that one undo takes back all of it.
  const bool again = lastCommand_ == command;
  // clang-format off
  switch (command) {
    case UiCommand::Play: player->setPlaying(!player->playing()); break;
    case UiCommand::Forward: step(1); break;
    case UiCommand::Back: step(-1); break;
    case UiCommand::NextCheck: stepCheck(1); break;
    case UiCommand::PreviousCheck: stepCheck(-1); break;
    case UiCommand::First: player->seekEvent(0); break;
    case UiCommand::Last: player->seekEnd(); break;
    case UiCommand::CycleStep: view_.playback.step = following(view_.playback.step); break;
    case UiCommand::Faster: view_.changeSpeed(1); break;
    case UiCommand::Slower: view_.changeSpeed(-1); break;
    case UiCommand::Breakpoint: view_.dialog = Dialog::Breakpoint; break;
    case UiCommand::RunForward: runToBreakpoint(1); break;
    case UiCommand::RunBack: runToBreakpoint(-1); break;

    case UiCommand::NextStop: nextStop(); break;
    case UiCommand::PreviousStop: lesson_->previous(); break;
    case UiCommand::NextMove: lesson_->stepMove(1); break;
    case UiCommand::PreviousMove: lesson_->stepMove(-1); break;
    case UiCommand::TryKnob: tryKnob(); break;
    case UiCommand::Guide: toggleGuide(); break;
    case UiCommand::Present: view_.presenting = !view_.presenting; break;

    case UiCommand::ZoomIn: view_.zoomTimeline(1 / kZoomFactor, pointerTime_, again); break;
    case UiCommand::ZoomOut: view_.zoomTimeline(kZoomFactor, pointerTime_, again); break;
    case UiCommand::PanLeft: view_.panTimeline(-kPanShare, again); break;
    case UiCommand::PanRight: view_.panTimeline(kPanShare, again); break;
    case UiCommand::FitSelection: player->fitSelection(); break;
    case UiCommand::FitAll: player->moveView(player->run().period()); break;
    case UiCommand::UndoMove: player->undoMove(); break;
    case UiCommand::NextSpan: stepSpan(1); break;
    case UiCommand::PreviousSpan: stepSpan(-1); break;
    case UiCommand::FindTrack: view_.dialog = Dialog::FindTrack; break;
    case UiCommand::Clear: dismiss(); break;

    case UiCommand::Gallery: toggleGallery(); break;
    case UiCommand::NewScenario: whenEditsAreSafe([this] { newScenario(); }); break;
    case UiCommand::Open: view_.dialog = Dialog::Open; break;
    case UiCommand::SaveScenario:
      if (document_.draft() == nullptr) throw Error(say("problem.nothing_to_save", "there is no scenario to save"));
      view_.dialog = Dialog::SaveScenario;
      break;
    case UiCommand::SaveTrace: view_.dialog = Dialog::SaveTrace; break;
    case UiCommand::SavePicture: askForPicture(PictureFormat::Png); break;
    case UiCommand::SaveAnimation: askForPicture(PictureFormat::Gif); break;
    case UiCommand::CopyCommand: copyCommand(); break;
    case UiCommand::SwitchLanguage: switchLanguage(); break;
    case UiCommand::Quit:
      // A trace that is being saved is finished first, so that a failure is seen.
      jobs_.complete(JobKind::Save);
      whenEditsAreSafe([this] { quitting_ = true; });
      break;

    case UiCommand::AddGc: edit([player](Draft& draft) { draft.addGc(player->time()); }); break;
    case UiCommand::AddStop: edit([player](Draft& draft) { draft.addStop(player->time()); }); break;
    case UiCommand::AddBurst: edit([player](Draft& draft) { draft.addBurst(player->time()); }); break;
    case UiCommand::RunReal: runReal(); break;
    case UiCommand::Search: edit([this](Draft& /*draft*/) { document_.setSearching(!document_.searching()); }); break;
    case UiCommand::PredictedRun: togglePredictedRun(); break;
    case UiCommand::Pin: pinOpenRun(); break;
    case UiCommand::Unpin: unpinRuns(); break;

    case UiCommand::ShowScheduler: view_.tab = Tab::Scheduler; break;
    case UiCommand::ShowLatency: view_.tab = Tab::Latency; break;
    case UiCommand::ShowWhatIf: view_.tab = Tab::WhatIf; break;
    case UiCommand::ShowSummary: view_.tab = Tab::Summary; break;
    case UiCommand::ShowChecks: view_.tab = Tab::Checks; break;
    case UiCommand::ShowFlameGraph: showTab(Tab::FlameGraph); break;
    case UiCommand::ShowGoroutines: showTab(Tab::Goroutines); break;
    case UiCommand::ShowCode: showTab(Tab::Code); break;
    case UiCommand::CopyProgram: copyProgram(); break;
    case UiCommand::CopyVerdict: copyVerdict(); break;
    case UiCommand::CycleLayout: view_.layout = following(view_.layout); break;
    case UiCommand::ShowKernel: view_.showKernel = !view_.showKernel; break;
    case UiCommand::About: view_.showAbout = !view_.showAbout; break;
    case UiCommand::Larger: view_.changeZoom(1); break;
    case UiCommand::Smaller: view_.changeZoom(-1); break;
    case UiCommand::SwitchTheme: view_.theme = following(view_.theme); break;
    case UiCommand::FullScreen: view_.fullScreen = !view_.fullScreen; break;
    case UiCommand::Help: view_.dialog = Dialog::Help; break;
  }
  // clang-format on
}

// Esc puts away one thing at a time, beginning with what lies on top.
void Session::dismiss() {
  if (!view_.problem.empty()) {
    view_.problem.clear();
  } else if (jobs_.foreground() != nullptr) {
    jobs_.cancelForeground();
  } else if (view_.showGallery) {
    toggleGallery();
  } else if (view_.presenting) {
    view_.presenting = false;
  } else if (player() != nullptr) {
    view_.clearSelection();
  }
}

void Session::toggleGallery() {
  const bool nothingOpen = document_.run() == nullptr && document_.draft() == nullptr;
  view_.showGallery = nothingOpen || !view_.showGallery;
}

void Session::switchLanguage() {
  if (!platform::hasCatalogue(languageAfter(view_.language()))) return;
  setLanguage(languageAfter(view_.language()));
  view_.notice = translationNote();
}

void Session::showTab(Tab tab) {
  const std::span<const Tab> tabs = tabsOf(document_.run().get());
  if (std::find(tabs.begin(), tabs.end(), tab) != tabs.end()) {
    view_.tab = tab;
  } else if (tab == Tab::Code) {
    view_.notice = noCodeText();
  } else {
    view_.notice = say("notice.go_tab", "Only a Go trace has that tab");
  }
}

void Session::copyProgram() {
  const CodeMap* code = view_.player()->run().code();
  if (code != nullptr) view_.copied = goSource(code->listing);
  view_.notice = code == nullptr ? noCodeText() : say("code.copied", "The Go program is on the clipboard");
}

void Session::copyVerdict() {
  whenDiagnosed([this](const Diagnosis& diagnosis) {
    const std::string text = verdictText(diagnosis.explanation.verdict);
    if (!text.empty()) view_.copied = text;
    view_.notice = text.empty() ? say("notice.no_verdict", "This run has no verdict to copy")
                                : say("notice.copied", "The verdict is on the clipboard");
  });
}

void Session::step(int direction) {
  view_.player()->setPlaying(false);
  const bool moved = view_.player()->step(direction);
  if (!moved) view_.notice = say("notice.no_step", "There is no further step of this kind");
}

void Session::stepCheck(int direction) {
  view_.tab = Tab::Scheduler;
  const bool moved = view_.player()->stepCheck(direction);
  if (!moved) view_.notice = say("notice.no_pass", "There is no further pass of findRunnable");
}

void Session::stepSpan(int direction) {
  const bool moved = view_.player()->stepSpan(direction);
  if (!moved)
    view_.notice = player()->selection() ? say("notice.no_span", "There is no further span")
                                         : say("notice.select_first", "Select a G, M, P or fd first");
}

void Session::runToBreakpoint(int direction) {
  if (view_.playback.breakpoint.empty()) {
    view_.dialog = Dialog::Breakpoint;
    return;
  }
  const bool moved = view_.player()->runToBreakpoint(direction);
  if (!moved) view_.notice = say("notice.no_breakpoint", "No further event meets the breakpoint");
}

}  // namespace gmpsim::ui
