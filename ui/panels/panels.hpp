// The panels that have widgets or gestures, and so a little state of their own.
#pragma once

#include "ui/panels/canvas_panel.hpp"
#include "ui/panels/editor_panel.hpp"
#include "ui/view/event_list.hpp"

namespace gmpsim::ui {

class Timeline;

void showToolbar(FrameContext& frame, Rect bar);
// The job in progress, the problem and the notice, floating over `area`.
void showMessages(FrameContext& frame, Rect area);

class TimelinePanel {
 public:
  void show(FrameContext& frame, Rect rect);

 private:
  enum class Drag : std::uint8_t { None, Pending, Range, Pan, Scrub, Scroll };

  void wheel(FrameContext& frame, const Timeline& timeline, Position at);
  void press(const Timeline& timeline, const Player& player, Position at);
  void drag(FrameContext& frame, const Timeline& timeline, Position at);
  void scrollTo(float row, const Timeline& timeline);

  CanvasPanel panel_{"timeline"};
  float scroll_ = 0;  // in rows
  Ref focused_;       // the first of the tracks in focus; with another, they are shown from the top
  double lastWheel_ = 0;
  Drag drag_ = Drag::None;
  Position pressedAt_;
  Period pressedView_;
  float pressedScroll_ = 0;
};

class WhatIfPanel {
 public:
  // The editor goes in `elsewhere`, if that has a height.
  void show(FrameContext& frame, Rect area, Rect elsewhere);

 private:
  void showKnobs(FrameContext& frame, Rect& area, const Scenario& scenario);
  void showPolicy(FrameContext& frame, const Scenario& scenario);
  // A field that sets `path` when it is left.
  void valueField(FrameContext& frame, Rect rect, const JsonPath& path, std::string shown);

  CanvasPanel comparison_{"comparison"}, summary_{"figures", true};
  std::shared_ptr<const Scenario> lastValid_;
  std::string typed_;
  EditorPanel editor_;
};

// The What if tab of a Go trace.
class PredictionPanel {
 public:
  void show(FrameContext& frame, Rect area);

 private:
  // Each takes its rows off the top of `area`.
  void showSettings(FrameContext& frame, Rect& area, const Outlook& outlook);
  void showFunction(FrameContext& frame, Rect& area);
  void showOtherSetting(FrameContext& frame, Rect& area, const Outlook& outlook);
  // Gives its text once it has been edited and left.
  std::optional<std::string> knobField(FrameContext& frame, const char* name, Rect rect, std::string shown,
                                       const std::string& recorded);

  CanvasPanel figures_{"prediction", true};
  std::string typed_;
  std::string function_, factor_ = "2", setting_;
};

// The column of tabs.
class SidePanel {
 public:
  void show(FrameContext& frame, Rect area, Rect wideEditor);

 private:
  void showCode(FrameContext& frame, Rect area);
  void showScheduler(FrameContext& frame, Rect area);
  void showEvents(FrameContext& frame, Rect area);

  CanvasPanel find_{"find"}, pollDesc_{"polldesc"}, events_{"events"}, inspector_{"inspector", true};
  CanvasPanel latency_{"latency", true}, summary_{"summary", true}, checks_{"checks", true};
  CanvasPanel path_{"path", true}, flameDetails_{"box", true}, groupDetails_{"group", true};
  CanvasPanel code_{"code"};
  EventListView eventList_;
  float wheel_ = 0;  // rows that the wheel has yet to turn
  WhatIfPanel whatIf_;
  PredictionPanel prediction_;
};

class Dialogs {
 public:
  void show(FrameContext& frame, Rect window);

 private:
  void begin(FrameContext& frame);
  void enterFolder(const std::string& folder);
  void showFiles(FrameContext& frame, Rect area);
  void showDownload(FrameContext& frame, Rect area);
  void showFindTrack(FrameContext& frame, Rect area);
  void showBreakpoint(FrameContext& frame, Rect area);
  // The dialog's one text field, which has the keyboard when it opens.
  bool textField(FrameContext& frame, Rect rect, const std::string& hint);
  // Returns the row that was clicked.
  std::optional<std::size_t> showRows(FrameContext& frame, Rect area, const std::vector<std::string>& rows);

  Dialog shown_ = Dialog::None;
  bool focus_ = false;
  std::string text_;
  std::string folder_, folderProblem_;
  std::vector<FolderEntry> entries_;
  std::vector<Ref> found_;
  CanvasPanel help_{"help", true};
};

}  // namespace gmpsim::ui
