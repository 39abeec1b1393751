// The first screen: the course, with a card for each bundled scenario.
#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/view/gallery_picture.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kCardPadX = 14, kCardPadY = 10, kCardPicture = 60, kCardButton = 24, kEntryGap = 6;

std::string cardTitle(const GalleryEntry& entry) { return printable(translated(entry.title)); }
std::string cardText(const GalleryEntry& entry) { return printable(translated(entry.description)); }

float entryHeight(const Canvas& canvas, const GalleryEntry& entry, float width) {
  const float room = width - 2 * kCardPadX;
  return 2 * kCardPadY + (entry.picture.empty() ? 0 : kCardPicture + kEntryGap) +
         canvas.paragraphHeight(cardTitle(entry), Font::Bold, room) + kEntryGap +
         canvas.paragraphHeight(cardText(entry), Font::Small, room) +
         (entry.guard.empty() ? 0 : kCardButton + kEntryGap);
}

void drawEntry(Canvas& canvas, Rect card, const GalleryEntry& entry, std::size_t index) {
  canvas.box(card, color::kCard, 8);
  Rect room = card.inset(kCardPadX, kCardPadY);
  if (!entry.picture.empty()) {
    const Rect picture = room.takeTop(kCardPicture, kEntryGap).inset(-kEntryGap, 0);
    canvas.box(picture, color::kPanel, 6);
    drawGalleryPicture(canvas, picture.inset(2, 3), entry.picture);
  }
  const std::size_t links = canvas.hits.size();
  room.takeTop(canvas.paragraph(room, cardTitle(entry), {Font::Bold, color::kAccent}), kEntryGap);
  canvas.paragraph(room, cardText(entry), kNotePen);
  canvas.hits.resize(links);  // a description speaks of a run that is not open yet
  canvas.hit(card, Action::with(Action::Type::OpenEntry, index), printable(entry.name));
  if (entry.guard.empty()) return;
  canvas.button(room.takeBottom(kCardButton), say("gallery.search", "Search for it without the guard"),
                Action::with(Action::Type::OpenUnguarded, index));
}

// The chapters that can be read in order have numbers.
std::string chapterHeading(Chapter chapter) {
  if (chapter >= Chapter::Examples) return chapterTitle(chapter);
  return say("gallery.chapter", "{}. {}", static_cast<int>(chapter) + 1, chapterTitle(chapter));
}

// The entries from `first` up to `last`, which are those of one chapter.
void drawChapter(Canvas& canvas, Column& column, const std::vector<GalleryEntry>& entries, std::size_t first,
                 std::size_t last) {
  constexpr float kGutter = 12, kNarrowestCard = 290;
  column.take(10);
  Rect heading = column.take(24, 6);
  const float columns = std::max(std::floor((heading.w + kGutter) / (kNarrowestCard + kGutter)), 1.F);
  const float width = std::floor((heading.w + kGutter) / columns - kGutter);
  canvas.put(heading, chapterHeading(entries[first].chapter), {Font::Large}, 14);
  canvas.text(heading, chapterSummary(entries[first].chapter), {Font::Body, color::kFaint});
  while (first < last) {
    const std::size_t end = std::min(first + static_cast<std::size_t>(columns), last);
    float height = 0;
    for (std::size_t index = first; index < end; ++index)
      height = std::max(height, entryHeight(canvas, entries[index], width));
    Rect row = column.take(height, kGutter);
    for (; first < end; ++first) drawEntry(canvas, row.takeLeft(width, kGutter), entries[first], first);
  }
}

// Buttons that go on in a further row when one is full.
class ButtonRows {
 public:
  ButtonRows(Canvas& canvas, Column& column, Font font, float height)
      : canvas_(canvas), column_(column), font_(font), height_(height) {}

  void add(const std::string& label, Action action, bool primary = false) {
    const float width = std::ceil(canvas_.width(label, font_)) + height_ * 0.8F;
    if (width > row_.w) row_ = column_.take(height_, kEntryGap);
    const Rect rect = row_.takeLeft(width, kEntryGap);
    canvas_.box(rect, primary ? color::kAccentFill : color::kControl, 6);
    canvas_.text(rect, label, {font_, color::kText, Align::Center});
    canvas_.hit(rect, action);
  }

 private:
  Canvas& canvas_;
  Column& column_;
  Font font_;
  float height_;
  Rect row_;
};

void drawFirstSteps(Canvas& canvas, Column& column, const Session& session) {
  ButtonRows buttons(canvas, column, Font::Bold, 38);
  const std::vector<GalleryEntry>& entries = session.gallery();
  const bool open = session.player() != nullptr || session.document().draft() != nullptr;
  if (open) buttons.add(say("gallery.back", "Back to where you were"), Action::run(UiCommand::Gallery), true);
  if (!entries.empty() && entries.front().stops > 0) {
    buttons.add(say("gallery.start", "Start the course: {} →", cardTitle(entries.front())),
                Action::with(Action::Type::OpenEntry, 0), !open);
  }
  buttons.add(say("gallery.open", "Open a Go trace or a scenario…"), Action::run(UiCommand::Open));
  buttons.add(std::string(ownNameOf(languageAfter(session.view().language()))),
              Action::run(UiCommand::SwitchLanguage));
  column.take(8);
}

void drawChapterChoice(Canvas& canvas, Column& column, const Session& session) {
  ButtonRows buttons(canvas, column, Font::SmallBold, 26);
  const std::optional<Chapter> chosen = session.view().galleryChapter;
  buttons.add(say("gallery.all", "All"), Action::with(Action::Type::ShowChapter, -1), !chosen);
  std::optional<Chapter> previous;
  for (const GalleryEntry& entry : session.gallery()) {
    if (entry.chapter == previous) continue;
    previous = entry.chapter;
    buttons.add(chapterHeading(entry.chapter), Action::with(Action::Type::ShowChapter, entry.chapter),
                chosen == entry.chapter);
  }
}

}  // namespace

void viewGallery(Canvas& canvas, Rect area, const Session& session) {
  constexpr float kWidest = 1500, kLeastMargin = 28;
  area = area.inset(std::max((area.w - kWidest) / 2, kLeastMargin), 0);
  Column column(canvas, area);
  column.take(22);
  canvas.text(column.take(40, 6), say("gallery.title", "Why did this goroutine run when it did?"),
              {Font::Title});
  column.paragraph(
      say("gallery.about",
          "A course on Go's scheduler and network poller. Each lesson takes a few minutes: it shows "
          "a small Go program beside the runtime that runs it, one idea at each press of Space."),
      {Font::Large, color::kMuted}, 14);
  drawFirstSteps(canvas, column, session);
  if (const std::string note = translationNote(); !note.empty()) column.paragraph(note, kNotePen, 10);
  drawChapterChoice(canvas, column, session);
  if (session.gallery().empty())
    column.paragraph(say("gallery.missing", "The bundled scenarios were not found."),
                     {Font::Body, color::kWarning});

  const std::vector<GalleryEntry>& entries = session.gallery();
  const std::optional<Chapter> chosen = session.view().galleryChapter;
  for (std::size_t first = 0, last = 0; first < entries.size(); first = last) {
    while (last < entries.size() && entries[last].chapter == entries[first].chapter) ++last;
    if (!chosen || chosen == entries[first].chapter) drawChapter(canvas, column, entries, first, last);
  }
  column.take(16);
  column.paragraph(articlesNote(), kNotePen, 16);
}

}  // namespace gmpsim::ui
