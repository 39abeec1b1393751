// The first screen: a card for each bundled scenario.
#include <cmath>

#include "core/base/text.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

std::pair<std::string, std::string_view> shelfText(const std::string& folder) {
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

void drawEntry(Scene& scene, Rect card, const GalleryEntry& entry, std::size_t index) {
  const Action open = Action::with(Action::Type::OpenEntry, index);
  scene.box(card, color::kCard, 8);
  Rect room = card.inset(14, 10);
  scene.text(room.takeTop(20, 4), entry.title, {Font::Bold, color::kAccent});
  Rect pair = room.takeBottom(entry.guard.empty() ? 0 : 26, entry.guard.empty() ? 0 : 6);
  const std::size_t links = scene.hits.size();
  scene.paragraph(room, entry.description, {Font::Body, color::kMuted});
  scene.hits.resize(links);  // a description speaks of a run that is not open yet
  if (entry.guard.empty()) return scene.hit(card, open);
  scene.button(pair.takeLeft(pair.w / 2 - 4, 8), "With the guard", open);
  scene.button(pair, "Without it", Action::with(Action::Type::OpenUnguarded, index), true);
}

void drawShelfChoice(Scene& scene, Rect row, const Session& session) {
  const auto choice = [&](const std::string& label, std::int64_t entry, bool chosen) {
    scene.button(row.takeLeft(scene.width(label, Font::SmallBold) + 28, 6), label,
                 Action::with(Action::Type::ShowShelf, entry), chosen);
  };
  choice("All", -1, !session.shelf);
  for (std::size_t index = 0; index < session.gallery.size(); ++index) {
    const std::string& folder = session.gallery[index].folder;
    if (index > 0 && session.gallery[index - 1].folder == folder) continue;
    choice(shelfText(folder).first, static_cast<std::int64_t>(index), session.shelf == folder);
  }
}

}  // namespace

void viewGallery(Scene& scene, Rect area, const Session& session) {
  constexpr float kGutter = 12, kNarrowestCard = 290;
  area = area.inset(std::max((area.w - 1500) / 2, 28.F), 0);
  Column column(scene, area);
  column.take(22);
  Rect title = column.take(40, 6);
  scene.button(title.takeRight(210, 8).middle(30), "Open a scenario or a trace…", Action::run(Command::Open),
               true);
  if (session.player() != nullptr || session.draft() != nullptr)
    scene.button(title.takeRight(130).middle(30), "Back to the run", Action::run(Command::Gallery));
  scene.text(title, "Why did this goroutine run when it did?", {Font::Title});
  column.paragraph(
      "Watch Go's scheduler and network poller work, one event at a time, forwards and backwards. Pick a "
      "scenario, or drop one of your own here; a trace from Go's runtime/trace opens too.",
      {Font::Large, color::kMuted}, 14);
  drawShelfChoice(scene, column.take(28, 2), session);
  if (session.gallery.empty())
    column.paragraph("The bundled scenarios were not found.", {Font::Body, color::kWarning});

  const auto columns =
      std::max<std::size_t>(static_cast<std::size_t>((area.w + kGutter) / (kNarrowestCard + kGutter)), 1);
  const float width = std::floor((area.w + kGutter) / static_cast<float>(columns) - kGutter);
  const std::vector<GalleryEntry>& entries = session.gallery;
  for (std::size_t first = 0, last = 0; first < entries.size(); first = last) {
    if (session.shelf && session.shelf != entries[first].folder) {
      ++last;
      continue;
    }
    if (first == 0 || entries[first - 1].folder != entries[first].folder) {
      const auto [name, about] = shelfText(entries[first].folder);
      column.take(10);
      Rect row = column.take(24, 6);
      scene.put(row, name, {Font::Large}, 14);
      scene.text(row, about, {Font::Body, color::kFaint});
    }
    float height = 0;
    for (; last < std::min(entries.size(), first + columns) && entries[last].folder == entries[first].folder;
         ++last) {
      const auto lines =
          static_cast<float>(scene.wrap(entries[last].description, Font::Body, width - 28).size());
      height = std::max(height, 44 + 18 * lines + (entries[last].guard.empty() ? 0.F : 34.F));
    }
    Rect row = column.take(height, kGutter);
    for (std::size_t index = first; index < last; ++index)
      drawEntry(scene, row.takeLeft(width, kGutter), entries[index], index);
  }
  column.take(16);
}

}  // namespace gmpsim::ui
