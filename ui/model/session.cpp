// The part of the session that carries out actions and commands.
#include "ui/model/session.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace gmpsim::ui {
namespace {

template <class Enum>
Enum following(Enum value) {
  return static_cast<Enum>((static_cast<std::size_t>(value) + 1) % enumNames<Enum>().size());
}

}  // namespace

// Nothing that goes wrong may end the program, as unsaved edits would go with it.
void Session::attempt(const std::function<void()>& work) {
  touch();
  try {
    work();
  } catch (const std::bad_alloc&) {
    problem = "there is not enough memory for this run";
  } catch (const std::exception& error) {
    problem = error.what();
  }
}

void Session::apply(const Action& action) {
  notice.clear();
  attempt([&] {
    const auto index = static_cast<std::size_t>(action.value);
    if (action.type == Action::Type::Run) return command(static_cast<Command>(action.value));
    if (action.type == Action::Type::ShowShelf)
      shelf = action.value < 0 ? std::nullopt : std::optional(gallery.at(index).folder);
    if (const bool unguarded = action.type == Action::Type::OpenUnguarded;
        unguarded || action.type == Action::Type::OpenEntry) {
      return whenEditsAreSafe([this, index, unguarded] { openEntry(gallery.at(index), unguarded); });
    }
    if (player_) applyToRun(action);
  });
  lastCommand_.reset();
  if (action.type == Action::Type::Run) lastCommand_ = static_cast<Command>(action.value);
}

void Session::applyToRun(const Action& action) {
  const auto index = static_cast<std::size_t>(action.value);
  if (action.ref) {
    player_->select(action.ref);
    inspecting = true;
  }
  switch (action.type) {
    case Action::Type::SeekEvent:
      return player_->seekEvent(index);
    case Action::Type::SeekTime:
      return player_->seekTime(action.value);
    case Action::Type::ShowCheck:
      return player_->showCheck(index);
    case Action::Type::PickSample:
      return pickSample(index);
    case Action::Type::PickSeries:
      explaining_.abandon();
      series_ = index;
      split_.reset();
      return plot_.reset();
    case Action::Type::ToggleSection:
      habits.hidden.flip(index);
      return;
    default:
      return;
  }
}

void Session::command(Command command) {
  constexpr int kMostZoom = 8, kLeastZoom = -3;
  switch (command) {
    case Command::Gallery:
      showGallery = !showGallery || !(player_ || draft_);
      return;
    case Command::Open:
      dialog = Dialog::Open;
      return;
    case Command::Help:
      dialog = Dialog::Help;
      return;
    case Command::Quit:
      // A trace that is being saved is finished first, so that a failure is seen.
      saving_.collect();
      return whenEditsAreSafe([this] { quitting_ = true; });
    case Command::SaveScenario:
      if (!draft_) throw Error("there is no scenario to save");
      dialog = Dialog::SaveScenario;
      return;
    case Command::Larger:
    case Command::Smaller:
      zoom = std::clamp(zoom + (command == Command::Larger ? 1 : -1), kLeastZoom, kMostZoom);
      return;
    case Command::FullScreen:
      fullScreen = !fullScreen;
      return;
    case Command::Clear:
      if (!problem.empty()) return problem.clear();
      if (Control* job = busy()) return job->progress.cancel.store(true);
      if (showGallery) return this->command(Command::Gallery);
      break;
    default:
      break;
  }
  if (showGallery) return;
  if (command >= Command::ShowScheduler && command <= Command::ShowChecks) {
    tab = static_cast<Tab>(static_cast<int>(command) - static_cast<int>(Command::ShowScheduler));
  } else if (player_) {
    steer(command);
  }
}

void Session::steer(Command command) {
  const Time now = player_->time();
  const auto report = [this](bool moved, const char* why) { notice = moved ? "" : why; };
  const auto way = [command](Command forwards) { return command == forwards ? 1 : -1; };
  switch (command) {
    case Command::Play:
      return player_->setPlaying(!player_->playing());
    case Command::Forward:
    case Command::Back:
      player_->setPlaying(false);
      return report(player_->step(way(Command::Forward)), "There is no further step of this kind");
    case Command::NextCheck:
    case Command::PreviousCheck:
      tab = Tab::Scheduler;
      return report(player_->stepCheck(way(Command::NextCheck)), "There is no further pass of findRunnable");
    case Command::NextSpan:
    case Command::PreviousSpan:
      return report(player_->stepSpan(way(Command::NextSpan)),
                    player_->selection() ? "There is no further span" : "Select a G, M, P or fd first");
    case Command::RunForward:
    case Command::RunBack:
      if (habits.breakpoint.empty()) return steer(Command::Breakpoint);
      return report(player_->runToBreakpoint(way(Command::RunForward)),
                    "No further event meets the breakpoint");
    case Command::First:
      return player_->seekEvent(0);
    case Command::Last:
      return player_->seekEvent(SIZE_MAX);
    case Command::CycleStep:
      habits.step = following(habits.step);
      return;
    case Command::Faster:
    case Command::Slower:
      if (const std::size_t speed = habits.speed + way(Command::Faster); speed < allSpeeds().size())
        habits.speed = speed;
      return;
    case Command::Breakpoint:
      dialog = Dialog::Breakpoint;
      return;
    case Command::FindTrack:
      dialog = Dialog::FindTrack;
      return;
    case Command::SaveTrace:
      dialog = Dialog::SaveTrace;
      return;
    case Command::About:
      showAbout = !showAbout;
      return;
    case Command::CycleLayout:
      layout = following(layout);
      return;
    case Command::Clear:
      player_->select({});
      player_->range.reset();
      inspecting = false;
      return split_.reset();
    case Command::AddGc:
      return edit([now](Draft& draft) { draft.addGc(now); });
    case Command::AddStop:
      return edit([now](Draft& draft) { draft.addStop(now); });
    case Command::AddBurst:
      return edit([now](Draft& draft) { draft.addBurst(now); });
    case Command::Search:
      return edit([this](Draft& /*draft*/) { searching_ = !searching_; });
    case Command::RunReal:
      return runReal();
    default:
      return moveTimeline(command);
  }
}

void Session::moveTimeline(Command command) {
  constexpr double kZoomStep = 1.6, kPanStep = 0.15;
  const TimeRange view = player_->view();
  const Time cursor = view.contains(player_->time()) ? player_->time() : view.timeAt(0.5);
  const Time anchor = pointerTime && view.contains(*pointerTime) ? *pointerTime : cursor;
  const bool again = lastCommand_ == command;
  switch (command) {
    case Command::ZoomIn:
    case Command::ZoomOut:
      return player_->moveView(zoomed(view, anchor, command == Command::ZoomIn ? 1 / kZoomStep : kZoomStep),
                               again);
    case Command::PanLeft:
    case Command::PanRight:
      return player_->moveView(shifted(view, view.part(command == Command::PanLeft ? -kPanStep : kPanStep)),
                               again);
    case Command::FitSelection:
      return player_->fitSelection();
    case Command::FitAll:
      return player_->moveView({0, player_->run().end()});
    default:
      return player_->undoMove();
  }
}

void Session::tick(double seconds) {
  for (Task* task : {&making_, &reviewing_, &explaining_, &saving_}) {
    if (task->ended()) attempt([task] { task->collect(); });
  }
  if (untilRerun_ && (*untilRerun_ -= seconds) <= 0) attempt([this] { rerun(); });
  // The review of a race moves the cursor to the fault, which would undo a move that was made before it.
  const bool seeksFault =
      reviewing_.active() && player_ && player_->run().header().source == Source::Explored;
  if (!moves_.empty() && busy() == nullptr && !seeksFault) {
    if (problem.empty()) attempt([this] { moves_.back()(*this); });
    moves_.pop_back();
  }
  if (!player_ || !player_->playing()) return;
  const auto before = std::tuple(player_->index(), player_->time(), player_->check());
  if (player_->play(seconds)) notice = "Stopped at the breakpoint";
  if (!player_->playing() || before != std::tuple(player_->index(), player_->time(), player_->check()))
    touch();
}

void Session::settle() {
  if (untilRerun_) attempt([this] { rerun(); });
  for (Task* task : {&making_, &reviewing_, &explaining_, &saving_}) {
    while (task->active()) attempt([task] { task->collect(); });
  }
}

bool Session::active() const {
  return busy() != nullptr || reviewing_.active() || untilRerun_ || !moves_.empty() ||
         (player_ && player_->playing());
}

Control* Session::busy() const {
  for (const Task* task : {&making_, &explaining_, &saving_}) {
    if (task->active()) return &task->control();
  }
  return nullptr;
}

const LatencyPlot& Session::plot() const {
  if (!plot_) plot_ = plotLatency(*player_->run().figures(), series_, previous());
  return *plot_;
}

}  // namespace gmpsim::ui
