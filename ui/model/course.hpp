// The course: the bundled scenarios in chapters, in the order in which they are best read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/enum.hpp"

namespace gmpsim::ui {

// In their order. Other is for a file that the course does not list.
GMPSIM_ENUM(Chapter, Scheduler, WhyNetpoll, Connection, Triggers, Sync, Limits, WhoPolls, Pollers, Cases,
            Races, Examples, Other)

std::string chapterTitle(Chapter chapter);
std::string chapterSummary(Chapter chapter);
// Names the articles that the lessons correct.
std::string articlesNote();

struct GalleryEntry {
  std::string name;  // under scenarios/, with no ending: "lessons/02-wait"
  std::string path;
  Chapter chapter = Chapter::Other;
  // A few tokens that stand for its idea; ui/view/gallery_picture.hpp has the notation.
  std::string_view picture;
  std::string title;        // as the file has them, in English
  std::string description;  // or what is wrong with the file
  std::size_t stops = 0;    // of its guide
  std::string guard;        // of a race: the switch of the policy that it is about
};

// The scenarios in that folder and in those directly under it, in the order of the course.
std::vector<GalleryEntry> listGallery(const std::string& folder);

// Each is null if there is none.
const GalleryEntry* entryNamed(const std::vector<GalleryEntry>& gallery, std::string_view name);
const GalleryEntry* entryAt(const std::vector<GalleryEntry>& gallery, const std::string& path);
// The next that has a guide.
const GalleryEntry* lessonAfter(const std::vector<GalleryEntry>& gallery, const GalleryEntry& entry);

}  // namespace gmpsim::ui
