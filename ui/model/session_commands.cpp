// What each action and command does. Neither switch has a default, so a new one must be handled to compile.
#include "core/base/error.hpp"
#include "ui/model/session.hpp"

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
  if (action.type == Action::Type::Run) lastCommand_ = static_cast<Command>(action.value);
}

void Session::carryOut(const Action& action) {
  const auto index = static_cast<std::size_t>(action.value);
  Player* player = view_.player();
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
      runCommand(static_cast<Command>(action.value));
      break;
    case Action::Type::ShowFolder:
      view_.galleryFolder = action.value < 0 ? std::nullopt : std::optional(gallery_.at(index).folder);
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
      if (player != nullptr) pickSample(index);
      break;
    case Action::Type::PickSeries:
      jobs_.abandon(JobKind::Explain);
      if (player != nullptr) view_.chooseSeries(index);
      break;
    case Action::Type::ToggleSection:
      view_.hiddenSections.flip(index);
      break;
  }
}

bool Session::available(Command command) const {
  switch (infoOf(command).needs) {
    case Needs::Nothing:
      return true;
    case Needs::File:
      return !view_.showGallery;
    case Needs::Run:
      return !view_.showGallery && player() != nullptr;
  }
  return false;
}

void Session::runCommand(Command command) {
  if (!available(command)) return;
  Player* player = view_.player();
  // A key that is pressed again continues its move, so that one undo takes back all of it.
  const bool again = lastCommand_ == command;
  // clang-format off
  switch (command) {
    case Command::Play: player->setPlaying(!player->playing()); break;
    case Command::Forward: step(1); break;
    case Command::Back: step(-1); break;
    case Command::NextCheck: stepCheck(1); break;
    case Command::PreviousCheck: stepCheck(-1); break;
    case Command::First: player->seekEvent(0); break;
    case Command::Last: player->seekEvent(SIZE_MAX); break;
    case Command::CycleStep: view_.playback.step = following(view_.playback.step); break;
    case Command::Faster: view_.changeSpeed(1); break;
    case Command::Slower: view_.changeSpeed(-1); break;
    case Command::Breakpoint: view_.dialog = Dialog::Breakpoint; break;
    case Command::RunForward: runToBreakpoint(1); break;
    case Command::RunBack: runToBreakpoint(-1); break;

    case Command::ZoomIn: view_.zoomTimeline(1 / kZoomFactor, pointerTime_, again); break;
    case Command::ZoomOut: view_.zoomTimeline(kZoomFactor, pointerTime_, again); break;
    case Command::PanLeft: view_.panTimeline(-kPanShare, again); break;
    case Command::PanRight: view_.panTimeline(kPanShare, again); break;
    case Command::FitSelection: player->fitSelection(); break;
    case Command::FitAll: player->moveView({0, player->run().end()}); break;
    case Command::UndoMove: player->undoMove(); break;
    case Command::NextSpan: stepSpan(1); break;
    case Command::PreviousSpan: stepSpan(-1); break;
    case Command::FindTrack: view_.dialog = Dialog::FindTrack; break;
    case Command::Clear: dismiss(); break;

    case Command::Gallery: toggleGallery(); break;
    case Command::Open: view_.dialog = Dialog::Open; break;
    case Command::SaveScenario:
      if (document_.draft() == nullptr) throw Error("there is no scenario to save");
      view_.dialog = Dialog::SaveScenario;
      break;
    case Command::SaveTrace: view_.dialog = Dialog::SaveTrace; break;
    case Command::Quit:
      // A trace that is being saved is finished first, so that a failure is seen.
      jobs_.complete(JobKind::Save);
      whenEditsAreSafe([this] { quitting_ = true; });
      break;

    case Command::AddGc: edit([player](Draft& draft) { draft.addGc(player->time()); }); break;
    case Command::AddStop: edit([player](Draft& draft) { draft.addStop(player->time()); }); break;
    case Command::AddBurst: edit([player](Draft& draft) { draft.addBurst(player->time()); }); break;
    case Command::RunReal: runReal(); break;
    case Command::Search: edit([this](Draft& /*draft*/) { document_.setSearching(!document_.searching()); }); break;

    case Command::ShowScheduler: view_.tab = Tab::Scheduler; break;
    case Command::ShowLatency: view_.tab = Tab::Latency; break;
    case Command::ShowWhatIf: view_.tab = Tab::WhatIf; break;
    case Command::ShowSummary: view_.tab = Tab::Summary; break;
    case Command::ShowChecks: view_.tab = Tab::Checks; break;
    case Command::CycleLayout: view_.layout = following(view_.layout); break;
    case Command::About: view_.showAbout = !view_.showAbout; break;
    case Command::Larger: view_.changeZoom(1); break;
    case Command::Smaller: view_.changeZoom(-1); break;
    case Command::FullScreen: view_.fullScreen = !view_.fullScreen; break;
    case Command::Help: view_.dialog = Dialog::Help; break;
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
  } else if (player() != nullptr) {
    view_.clearSelection();
  }
}

void Session::toggleGallery() {
  const bool nothingOpen = document_.run() == nullptr && document_.draft() == nullptr;
  view_.showGallery = nothingOpen || !view_.showGallery;
}

void Session::step(int direction) {
  view_.player()->setPlaying(false);
  const bool moved = view_.player()->step(direction);
  if (!moved) view_.notice = "There is no further step of this kind";
}

void Session::stepCheck(int direction) {
  view_.tab = Tab::Scheduler;
  const bool moved = view_.player()->stepCheck(direction);
  if (!moved) view_.notice = "There is no further pass of findRunnable";
}

void Session::stepSpan(int direction) {
  const bool moved = view_.player()->stepSpan(direction);
  if (!moved)
    view_.notice = player()->selection() ? "There is no further span" : "Select a G, M, P or fd first";
}

void Session::runToBreakpoint(int direction) {
  if (view_.playback.breakpoint.empty()) {
    view_.dialog = Dialog::Breakpoint;
    return;
  }
  const bool moved = view_.player()->runToBreakpoint(direction);
  if (!moved) view_.notice = "No further event meets the breakpoint";
}

}  // namespace gmpsim::ui
