// The part of the session that serves a lecture: a new scenario, pictures, and the command for this moment.
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/moment.hpp"
#include "ui/model/session.hpp"
#include "ui/model/step_reference.hpp"

namespace gmpsim::ui {

void Session::newScenario() {
  // The Save dialog replaces a scenario's own file without asking, so the name must be nobody else's.
  std::string path = resolvePath(".", "untitled.json");
  for (int number = 2; pathExists(path); ++number)
    path = resolvePath(".", "untitled-" + std::to_string(number) + ".json");
  view_.problem.clear();
  openScenario(path, starterScenario(), false);
  view_.tab = Tab::WhatIf;
}

void Session::copyCommand() {
  view_.copied = commandLineOf(momentOptions(*this));
  const std::string gap = momentGap(*this);
  view_.notice = say("moment.copied", "A command that reopens this moment is on the clipboard.");
  if (!gap.empty()) view_.notice += "\n" + gap;
}

void Session::askForPicture(PictureFormat format, const std::string& panel) {
  ViewState& view = changeView();
  view.picture = {format, panel};
  view.dialog = Dialog::SavePicture;
}

void Session::orderPicture(const std::string& path) {
  const std::optional<PictureFormat> format = pictureFormatOf(path);
  if (!format)
    throw Error(say("picture.ending", "{}: the name must end in .png, .svg or .gif", printable(path)));
  view_.picture.format = *format;
  view_.picture.path = path;
}

}  // namespace gmpsim::ui
