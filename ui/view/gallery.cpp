// The first screen: a card for each bundled scenario.
#include <cmath>

#include "core/base/text.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

std::pair<std::string, std::string_view> folderText(const std::string& folder) {
  if (folder.empty()) return {"Start here", "Small servers that show a little of everything."};
  if (folder == "lessons")
    return {"Lessons", "A course of tiny runs, one mechanism each. Step through them with the arrow keys."};
  if (folder == "cases")
    return {"Cases",
            "Latency problems that Go's users have reported. Open the Latency tab, and click the tail."};
  if (folder == "races")
    return {"Races",
            "Each guard of the runtime, and the interleaving that goes wrong when it is taken away."};
  return {printable(folder), ""};
}

constexpr float kCardPadX = 14, kCardPadY = 10, kCardTitle = 24, kCardButtons = 26, kCardButtonsGap = 6;

float entryHeight(const Canvas& canvas, const GalleryEntry& entry, float width) {
  return 2 * kCardPadY + kCardTitle +
         canvas.paragraphHeight(entry.description, Font::Body, width - 2 * kCardPadX) +
         (entry.guard.empty() ? 0 : kCardButtons + kCardButtonsGap);
}

void drawEntry(Canvas& canvas, Rect card, const GalleryEntry& entry, std::size_t index) {
  const Action open = Action::with(Action::Type::OpenEntry, index);
  canvas.box(card, color::kCard, 8);
  Rect room = card.inset(kCardPadX, kCardPadY);
  canvas.text(room.takeTop(kCardTitle - 4, 4), entry.title, {Font::Bold, color::kAccent});
  const std::size_t links = canvas.hits.size();
  canvas.paragraph(room, entry.description, {Font::Body, color::kMuted});
  canvas.hits.resize(links);  // a description speaks of a run that is not open yet
  if (entry.guard.empty()) return canvas.hit(card, open);
  Rect pair = room.takeBottom(kCardButtons);
  canvas.button(pair.takeLeft(pair.w / 2 - 4, 8), "With the guard", open);
  canvas.button(pair, "Without it", Action::with(Action::Type::OpenUnguarded, index), true);
}

// The entries from `first` up to `last`, which are those of one folder.
void drawFolder(Canvas& canvas, Column& column, const std::vector<GalleryEntry>& entries, std::size_t first,
                std::size_t last) {
  constexpr float kGutter = 12, kNarrowestCard = 290;
  const auto [name, about] = folderText(entries[first].folder);
  column.take(10);
  Rect heading = column.take(24, 6);
  const float columns = std::max(std::floor((heading.w + kGutter) / (kNarrowestCard + kGutter)), 1.F);
  const float width = std::floor((heading.w + kGutter) / columns - kGutter);
  canvas.put(heading, name, {Font::Large}, 14);
  canvas.text(heading, about, {Font::Body, color::kFaint});
  while (first < last) {
    const std::size_t end = std::min(first + static_cast<std::size_t>(columns), last);
    float height = 0;
    for (std::size_t index = first; index < end; ++index)
      height = std::max(height, entryHeight(canvas, entries[index], width));
    Rect row = column.take(height, kGutter);
    for (; first < end; ++first) drawEntry(canvas, row.takeLeft(width, kGutter), entries[first], first);
  }
}

void drawFolderChoice(Canvas& canvas, Rect row, const Session& session) {
  const auto choice = [&](const std::string& label, std::int64_t entry, bool chosen) {
    canvas.button(row.takeLeft(canvas.width(label, Font::SmallBold) + 28, 6), label,
                  Action::with(Action::Type::ShowFolder, entry), chosen);
  };
  choice("All", -1, !session.view().galleryFolder);
  for (std::size_t index = 0; index < session.gallery().size(); ++index) {
    const std::string& folder = session.gallery()[index].folder;
    if (index > 0 && session.gallery()[index - 1].folder == folder) continue;
    choice(folderText(folder).first, static_cast<std::int64_t>(index),
           session.view().galleryFolder == folder);
  }
}

}  // namespace

void viewGallery(Canvas& canvas, Rect area, const Session& session) {
  constexpr float kWidest = 1500, kLeastMargin = 28;
  area = area.inset(std::max((area.w - kWidest) / 2, kLeastMargin), 0);
  Column column(canvas, area);
  column.take(22);
  Rect title = column.take(40, 6);
  canvas.button(title.takeRight(210, 8).middle(30), "Open a scenario or a trace…",
                Action::run(UiCommand::Open), true);
  if (session.player() != nullptr || session.document().draft() != nullptr)
    canvas.button(title.takeRight(130).middle(30), "Back to the run", Action::run(UiCommand::Gallery));
  canvas.text(title, "Why did this goroutine run when it did?", {Font::Title});
  column.paragraph(
      "Watch Go's scheduler and network poller work, one event at a time, forwards and backwards. Pick a "
      "scenario, or drop one of your own here; a trace from Go's runtime/trace opens too.",
      {Font::Large, color::kMuted}, 14);
  drawFolderChoice(canvas, column.take(28, 2), session);
  if (session.gallery().empty())
    column.paragraph("The bundled scenarios were not found.", {Font::Body, color::kWarning});

  const std::vector<GalleryEntry>& entries = session.gallery();
  for (std::size_t first = 0, last = 0; first < entries.size(); first = last) {
    while (last < entries.size() && entries[last].folder == entries[first].folder) ++last;
    if (!session.view().galleryFolder || session.view().galleryFolder == entries[first].folder)
      drawFolder(canvas, column, entries, first, last);
  }
  column.take(16);
}

}  // namespace gmpsim::ui
