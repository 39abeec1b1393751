// The panels that have widgets or gestures, and so a little state of their own.
#pragma once

#include "ui/panels/scene_panel.hpp"
#include "ui/view/event_list.hpp"

namespace gmpsim::ui {

class Timeline;

void showToolbar(Frame& frame, Rect bar);
// The job in progress, the problem and the notice, floating over `area`.
void showMessages(Frame& frame, Rect area);

class TimelinePanel {
 public:
  void show(Frame& frame, Rect rect);

 private:
  enum class Drag : std::uint8_t { None, Pending, Range, Pan, Scrub, Scroll };

  void wheel(Frame& frame, const Timeline& timeline, Spot at);
  void press(const Timeline& timeline, const Player& player, Spot at);
  void drag(Frame& frame, const Timeline& timeline, Spot at);
  void scrollTo(float row, const Timeline& timeline);

  ScenePanel panel_{"timeline"};
  float scroll_ = 0;  // in rows
  double lastWheel_ = 0;
  Drag drag_ = Drag::None;
  Spot pressedAt_;
  TimeRange pressedView_;
  float pressedScroll_ = 0;
};

// The text of the scenario.
class EditorPanel {
 public:
  void show(Frame& frame, Rect rect, Draft& draft);

 private:
  // These three work in pixels, inside the window that scrolls.
  void measure(const Frame& frame, const Draft& draft);
  void showField(Frame& frame, Draft& draft);
  void revealCaret(const Frame& frame, std::string_view text) const;
  void paintLineNumbers(const Frame& frame, Rect rect, float scroll, int wrongLine) const;

  std::uint64_t measured_ = 0;  // the session's revision that the next two are for
  int lines_ = 1;
  float widestLine_ = 0;
  int caret_ = 0;  // in bytes
  int framesToReveal_ = 0;
  int shownProblemLine_ = 0;
};

class WhatIfPanel {
 public:
  // The editor goes in `elsewhere`, if that has a height.
  void show(Frame& frame, Rect area, Rect elsewhere);

 private:
  void showKnobs(Frame& frame, Rect& area, const Scenario& scenario);
  void showPolicy(Frame& frame, const Scenario& scenario);
  // A field that sets `path` when it is left.
  void valueField(Frame& frame, Rect rect, const JsonPath& path, std::string shown);

  ScenePanel comparison_{"comparison"}, summary_{"figures", true};
  std::shared_ptr<const Scenario> lastValid_;
  std::string typed_;
  EditorPanel editor_;
};

// The column of tabs.
class SidePanel {
 public:
  void show(Frame& frame, Rect area, Rect wideEditor);

 private:
  void showScheduler(Frame& frame, Rect area);
  void showEvents(Frame& frame, Rect area);

  ScenePanel find_{"find"}, pollDesc_{"polldesc"}, events_{"events"}, inspector_{"inspector", true};
  ScenePanel latency_{"latency", true}, summary_{"summary", true}, checks_{"checks", true};
  EventListView eventList_;
  float wheel_ = 0;  // rows that the wheel has yet to turn
  WhatIfPanel whatIf_;
};

class Dialogs {
 public:
  void show(Frame& frame, Rect window);

 private:
  void begin(Frame& frame);
  void enterFolder(const std::string& folder);
  void showFiles(Frame& frame, Rect area);
  void showFindTrack(Frame& frame, Rect area);
  void showBreakpoint(Frame& frame, Rect area);
  // The dialog's one text field, which has the keyboard when it opens.
  bool textField(Frame& frame, Rect rect, const char* hint);
  // Returns the row that was clicked.
  std::optional<std::size_t> showRows(Frame& frame, Rect area, const std::vector<std::string>& rows);

  Dialog shown_ = Dialog::None;
  bool focus_ = false;
  std::string text_;
  std::string folder_, folderProblem_;
  std::vector<FolderEntry> entries_;
  std::vector<Ref> found_;
  ScenePanel help_{"help", true};
};

}  // namespace gmpsim::ui
