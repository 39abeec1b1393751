// The dialogs. One is open at a time, and ViewState::dialog says which.
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "ui/model/platform.hpp"
#include "ui/panels/panels.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kDownloadHeight = 90;

struct DialogLook {
  std::string title;
  float width, height;
};

DialogLook lookOf(Dialog dialog) {
  switch (dialog) {
    case Dialog::None:
      return {"", 0, 0};
    case Dialog::Open:
      return {say("dialog.open_title", "Open a scenario or a trace"), 640, 500};
    case Dialog::SaveScenario:
      return {say("dialog.save_scenario_title", "Save the scenario"), 640, 500};
    case Dialog::SaveTrace:
      return {say("dialog.save_trace_title", "Save the trace, as .gmpt or .jsonl"), 640, 500};
    case Dialog::SavePicture:
      return {say("picture.dialog", "Save a picture as .png or .svg, or an animation as .gif"), 640, 500};
    case Dialog::Unsaved:
      return {say("dialog.unsaved_title", "Save your edits?"), 460, 150};
    case Dialog::Help:
      return {say("dialog.help_title", "Keys and words"), 1200, 620};
    case Dialog::FindTrack:
      return {say("dialog.find_title", "Find a track"), 460, 420};
    case Dialog::Breakpoint:
      return {say("dialog.breakpoint_title", "Breakpoint"), 640, 400};
  }
  return {};
}

bool asksForFile(Dialog dialog) {
  return dialog == Dialog::Open || dialog == Dialog::SaveScenario || dialog == Dialog::SaveTrace ||
         dialog == Dialog::SavePicture;
}

std::string confirmLabel(bool opening, bool replaces) {
  if (opening) return say("dialog.open", "Open");
  return replaces ? say("dialog.replace", "Replace") : say("dialog.save", "Save");
}

void closeLater(FrameContext& frame) {
  frame.deferred.emplace_back([&session = frame.session] { session.closeDialog(); });
}

void showUnsaved(FrameContext& frame, Rect area) {
  Session& session = frame.session;
  Rect buttons = area.takeBottom(kControlHeight);
  frame.paint([&](Canvas& canvas) {
    canvas.paragraph(area, say("dialog.unsaved_text", "{} has changes that are not saved.",
                               printable(fileNameOf(session.document().path()))));
  });
  if (frame.button("save", buttons.takeRight(100, 6), say("dialog.save_as", "Save…"), "", true))
    frame.run(UiCommand::SaveScenario);
  if (frame.button("cancel", buttons.takeRight(100, 6), say("dialog.cancel", "Cancel"))) closeLater(frame);
  if (frame.button("discard", buttons.takeLeft(130), say("dialog.discard", "Discard them")))
    frame.deferred.emplace_back([&session] { session.discardEdits(); });
}

}  // namespace

void Dialogs::show(FrameContext& frame, Rect window) {
  const Dialog wanted = frame.session.view().dialog;
  if (wanted == Dialog::Open && !platform::hasFolders()) return;  // the system has its own
  const bool opening = wanted != shown_ && wanted != Dialog::None;
  shown_ = wanted;
  if (opening) begin(frame);
  DialogLook look = lookOf(wanted);
  const bool downloads = asksForFile(wanted) && !platform::hasFolders();
  if (downloads) look.height = kDownloadHeight;
  const Rect rect = window.inset((window.w - look.width) / 2, (window.h - look.height) / 2);
  ImGui::SetNextWindowPos(frame.corner(rect));
  ImGui::SetNextWindowSize(frame.extent(rect));
  if (!ImGui::BeginPopupModal(
          "dialog", nullptr,
          ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse))
    return;
  if (wanted == Dialog::None) {
    ImGui::CloseCurrentPopup();
    return ImGui::EndPopup();
  }
  Rect area = rect.inset(18, 14);
  Rect heading = area.takeTop(kControlHeight, 8);
  if (frame.button("close", heading.takeRight(kControlHeight), "×", say("dialog.close", "Close (Esc)")))
    closeLater(frame);
  frame.paint([&](Canvas& canvas) { canvas.text(heading, look.title, {Font::Large}); });
  if (wanted == Dialog::Help) help_.show(frame, area, viewHelp);
  if (wanted == Dialog::Unsaved) showUnsaved(frame, area);
  if (wanted == Dialog::FindTrack) showFindTrack(frame, area);
  if (wanted == Dialog::Breakpoint) showBreakpoint(frame, area);
  if (downloads) showDownload(frame, area);
  if (asksForFile(wanted) && !downloads) showFiles(frame, area);
  ImGui::EndPopup();
}

void Dialogs::begin(FrameContext& frame) {
  const Session& session = frame.session;
  if (!ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
  focus_ = true;
  found_.clear();
  text_ = shown_ == Dialog::Breakpoint ? session.view().playback.breakpoint : "";
  if (!asksForFile(shown_)) return;
  // An edited example is saved where the user works, not among the bundled ones.
  const bool bundled = resolvePath(".", session.document().path()).starts_with(bundledScenarios() + "/");
  enterFolder(session.document().path().empty() || (bundled && shown_ != Dialog::Open)
                  ? resolvePath(".", ".")
                  : resolvePath(session.document().path(), ".."));
  if (shown_ != Dialog::Open)
    text_ = stemOf(session.document().path()) + (shown_ == Dialog::SaveTrace ? ".gmpt" : ".json");
  if (shown_ == Dialog::SavePicture) text_ = suggestedName(session.view().picture, session.document().path());
}

void Dialogs::enterFolder(const std::string& folder) {
  folder_ = folder;
  folderProblem_.clear();
  entries_.clear();
  try {
    entries_ = listFolder(folder);
  } catch (const Error& error) {
    folderProblem_ = error.what();
  }
  entries_.insert(entries_.begin(), {"..", true});
}

bool Dialogs::textField(FrameContext& frame, Rect rect, const std::string& hint) {
  if (focus_) ImGui::SetKeyboardFocusHere();
  focus_ = false;
  return frame.field("dialog text", rect, text_, hint);
}

std::optional<std::size_t> Dialogs::showRows(FrameContext& frame, Rect area,
                                             const std::vector<std::string>& rows) {
  constexpr float kPitch = 22;
  frame.paint([&](Canvas& canvas) { canvas.box(area, color::kPanel, 5); });
  ImGui::SetCursorScreenPos(frame.corner(area));
  ImGui::BeginChild("rows", frame.extent(area));
  const float top = ImGui::GetCursorScreenPos().y / frame.scale;
  const bool clicked = ImGui::InvisibleButton(
      "list", {frame.px(area.w - 12), frame.px(kPitch * static_cast<float>(rows.size())) + 1});
  const auto pointed = ImGui::IsItemHovered()
                           ? static_cast<std::size_t>(std::max(frame.pointer().y - top, 0.F) / kPitch)
                           : rows.size();
  frame.paint([&](Canvas& canvas) {
    for (auto i = static_cast<std::size_t>(std::max(area.y - top, 0.F) / kPitch); i < rows.size(); ++i) {
      const Rect row{area.x, top + kPitch * static_cast<float>(i), area.w - 12, kPitch};
      if (row.y > area.bottom()) break;
      if (i == pointed) canvas.box(row, color::kHover, 4);
      canvas.text(row.inset(8, 0), rows[i],
                  {Font::Body, rows[i].ends_with('/') ? color::kAccent : color::kText});
    }
  });
  ImGui::EndChild();
  return clicked && pointed < rows.size() ? std::optional(pointed) : std::nullopt;
}

void Dialogs::showFiles(FrameContext& frame, Rect area) {
  const Rect place = area.takeTop(18, 6);
  frame.paint([&](Canvas& canvas) {
    canvas.text(place, folderProblem_.empty() ? printable(folder_) : withQuotes(folderProblem_),
                {Font::Body, folderProblem_.empty() ? color::kMuted : color::kBad});
  });
  Rect foot = area.takeBottom(kControlHeight, 8);
  const Rect confirm = foot.takeRight(100, 6);
  textField(frame, foot, say("dialog.path_hint", "A name or a path"));
  std::vector<std::string> rows;
  rows.reserve(entries_.size());
  for (const FolderEntry& entry : entries_)
    rows.push_back(printable(entry.name) + (entry.isFolder ? "/" : ""));
  const std::optional<std::size_t> row = showRows(frame, area, rows);
  if (row && entries_[*row].isFolder) return enterFolder(resolvePath(folder_, entries_[*row].name));
  if (row) text_ = entries_[*row].name;

  const bool opening = shown_ == Dialog::Open;
  const std::string path = resolvePath(folder_, text_);
  const bool replaces = !opening && pathExists(path) && !isFolder(path);
  // Only the button replaces a file, unless it is the scenario's own.
  const bool own = shown_ == Dialog::SaveScenario && path.ends_with(".json") &&
                   path == resolvePath(".", frame.session.document().path());
  const bool pressed = frame.button("confirm", confirm, confirmLabel(opening, replaces), "", true);
  focus_ |= frame.entered;
  const bool confirmed = pressed || (frame.entered && (!replaces || own)) || (row && opening);
  if (text_.empty() || !confirmed) return;
  if (!isFolder(path))
    return frame.deferred.push_back([&session = frame.session, path] { session.choosePath(path); });
  enterFolder(path);
  text_.clear();
}

// With no folders, there is only the name to choose, and its ending.
void Dialogs::showDownload(FrameContext& frame, Rect area) {
  Rect row = area.takeTop(kControlHeight);
  const Rect confirm = row.takeRight(100, 6);
  textField(frame, row, "");
  const bool pressed = frame.button("confirm", confirm, say("dialog.download", "Download"), "", true);
  focus_ |= frame.entered;
  const std::string name = fileNameOf(text_);
  if ((pressed || frame.entered) && !name.empty())
    frame.deferred.emplace_back([&session = frame.session, name] { session.choosePath(name); });
}

void Dialogs::showFindTrack(FrameContext& frame, Rect area) {
  const Run& run = frame.session.player()->run();
  constexpr std::size_t kMostFound = 200;
  const bool opened = focus_;
  if (textField(frame, area.takeTop(kControlHeight, 8),
                say("dialog.find_hint", "G7, M2, P0, fd5, or part of a goroutine's name")) ||
      opened)
    found_ = run.findTracks(text_, kMostFound);
  std::vector<std::string> rows;
  rows.reserve(found_.size());
  for (const Ref ref : found_) rows.push_back(run.title(ref));
  const std::optional<std::size_t> row = showRows(frame, area, rows);
  focus_ |= frame.entered;
  if (!row && !(frame.entered && !found_.empty())) return;
  closeLater(frame);
  frame.act(Action::select(found_[row.value_or(0)]));
}

void Dialogs::showBreakpoint(FrameContext& frame, Rect area) {
  Session& session = frame.session;
  const Rect about = area.takeTop(36, 4);
  textField(frame, area.takeTop(kControlHeight, 4),
            say("dialog.breakpoint_hint", "steal retake, or g_park G5, or reason=sleep"));
  const std::string problem = EventFilter(text_).problem();
  const Rect problemLine = area.takeTop(16, 4);
  frame.paint([&](Canvas& canvas) {
    canvas.paragraph(about,
                     say("dialog.breakpoint_about",
                         "Playing stops at the next event that is of any of these kinds and speaks of all of "
                         "these objects. N runs there at once, and Shift+N backwards."),
                     {Font::Body, color::kMuted});
    canvas.text(problemLine, withQuotes(problem), {Font::Small, color::kBad});
  });
  Rect buttons = area.takeBottom(kControlHeight, 8);
  const Run& shown = session.player()->run();
  Rect line = area.takeTop(kControlHeight, 4);
  const auto offer = [&](const std::string& word, const std::string& help) {
    const float width = frame.fonts.width(word, Font::Body) + 14;
    if (width > line.w) line = area.takeTop(kControlHeight, 4);
    if (line.h > 0 && frame.button(word.c_str(), line.takeLeft(width, 4), word, help))
      text_ += (text_.empty() ? "" : " ") + word;
  };
  if (const Ref selected = session.player()->selection())
    offer(refText(selected), say("dialog.selected_object", "The selected object"));
  for (const KindInfo& info : allKinds()) {
    const std::optional<std::uint32_t> first = shown.lanes().firstOfKind[static_cast<std::size_t>(info.kind)];
    if (first && !isBookkeeping(info.kind))
      offer(info.name, say("dialog.such_as", "Such as: {}",
                           withQuotes(sentence(shown.events()[*first], shown.header()))));
  }
  const bool run =
      frame.button("run", buttons.takeRight(110, 6), say("dialog.run_to_it", "Run to it"), "", true) ||
      frame.entered;
  const bool set = frame.button("set", buttons.takeRight(90), say("dialog.set", "Set"));
  const bool clear = frame.button("clear", buttons.takeLeft(90), say("dialog.clear", "Clear"));
  focus_ |= frame.entered;
  if (!clear && (!(run || set) || !problem.empty())) return;
  session.changeView().playback.breakpoint = clear ? "" : text_;
  closeLater(frame);
  if (run && !session.view().playback.breakpoint.empty()) frame.run(UiCommand::RunForward);
}

}  // namespace gmpsim::ui
