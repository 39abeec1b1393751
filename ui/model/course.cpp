#include "ui/model/course.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/course_table.hpp"
#include "ui/model/disk.hpp"
#include "ui/model/knobs.hpp"
#include "workload/scenario/guide.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::ui {
namespace {

// The size of the table, for a file that is not in it.
std::size_t placeInCourse(std::string_view name) {
  const auto isIt = [name](const CourseRow& row) { return row.name == name; };
  return static_cast<std::size_t>(std::find_if(kCourse.begin(), kCourse.end(), isIt) - kCourse.begin());
}

GalleryEntry galleryEntry(const std::string& folder, const std::string& path) {
  const std::string stem = stemOf(path);
  GalleryEntry entry{.name = folder.empty() ? stem : folder + "/" + stem, .path = path, .title = stem};
  if (const std::size_t place = placeInCourse(entry.name); place < kCourse.size()) {
    entry.chapter = kCourse[place].chapter;
    entry.picture = kCourse[place].picture;
  }
  try {
    const Scenario scenario = loadScenario(path);
    if (!scenario.title.empty()) entry.title = scenario.title;
    entry.description = scenario.description;
    if (scenario.guide) entry.stops = scenario.guide->length();
    for (const Knob& knob : knobsOf(scenario)) {
      if (folder == "races" && knob.key == stem) entry.guard = knob.key;
    }
  } catch (const Error& error) {
    entry.description = error.what();
  }
  return entry;
}

template <class Test>
const GalleryEntry* firstEntry(const std::vector<GalleryEntry>& gallery, const Test& test) {
  const auto found = std::find_if(gallery.begin(), gallery.end(), test);
  return found == gallery.end() ? nullptr : &*found;
}

}  // namespace

std::string chapterTitle(Chapter chapter) {
  // clang-format off
  switch (chapter) {
    case Chapter::Scheduler: return say("chapter.scheduler", "G, M and P");
    case Chapter::WhyNetpoll: return say("chapter.why_netpoll", "Why netpoll");
    case Chapter::Connection: return say("chapter.connection", "The life of a connection");
    case Chapter::Triggers: return say("chapter.triggers", "Edge and level");
    case Chapter::Sync: return say("chapter.sync", "Channels and locks");
    case Chapter::Limits: return say("chapter.limits", "The collector and CPU limits");
    case Chapter::WhoPolls: return say("chapter.who_polls", "Who polls, and when");
    case Chapter::Pollers: return say("chapter.pollers", "Other pollers");
    case Chapter::Cases: return say("chapter.cases", "Cases from production");
    case Chapter::Races: return say("chapter.races", "Races");
    case Chapter::Examples: return say("chapter.examples", "Examples to change");
    case Chapter::Other: return say("chapter.other", "Other scenarios");
  }
  // clang-format on
  unknownEnumerator();
}

std::string chapterSummary(Chapter chapter) {
  switch (chapter) {
    case Chapter::Scheduler:
      return say("chapter.scheduler.about", "How a few threads run many goroutines.");
    case Chapter::WhyNetpoll:
      return say("chapter.why_netpoll.about", "Three ways to wait for a socket, and what each costs.");
    case Chapter::Connection:
      return say("chapter.connection.about", "One socket and its pollDesc, from Listen to Close.");
    case Chapter::Triggers:
      return say("chapter.triggers.about", "Whether epoll reports a socket once, or again and again.");
    case Chapter::Sync:
      return say("chapter.sync.about", "How goroutines wait for each other.");
    case Chapter::Limits:
      return say("chapter.limits.about", "What else takes the CPU from your goroutines.");
    case Chapter::WhoPolls:
      return say("chapter.who_polls.about", "Go has no poller thread. These are the places that ask epoll.");
    case Chapter::Pollers:
      return say("chapter.pollers.about", "The same netpoll over select, kqueue, IOCP and io_uring.");
    case Chapter::Cases:
      return say("chapter.cases.about", "Latency problems that Go's users have met, and their cures.");
    case Chapter::Races:
      return say("chapter.races.about", "Each guard of the runtime, and what goes wrong without it.");
    case Chapter::Examples:
      return say("chapter.examples.about", "Servers with no guide, to step through and to edit.");
    case Chapter::Other:
      return "";
  }
  unknownEnumerator();
}

std::string articlesNote() {
  return say(
      "course.articles",
      "The course grew from two Chinese articles on netpoll, and corrects them where Go differs. You need "
      "not have read them. The first is “{}”, and the second is “{}”.",
      "Golang Netpoll 底层原理深度解析", "Go语言netpoll机制与高性能网络编程实践");
}

std::vector<GalleryEntry> listGallery(const std::string& folder) {
  std::vector<GalleryEntry> entries;
  if (!isFolder(folder)) return entries;
  std::vector<std::string> subfolders{""};
  for (std::size_t i = 0; i < subfolders.size(); ++i) {
    const std::string subfolder = resolvePath(folder, subfolders[i]);
    for (const FolderEntry& item : listFolder(subfolder)) {
      if (item.isFolder && i == 0) subfolders.push_back(item.name);
      if (!item.name.ends_with(".json") || item.name.ends_with("schema.json")) continue;
      entries.push_back(galleryEntry(subfolders[i], resolvePath(subfolder, item.name)));
    }
  }
  std::stable_sort(entries.begin(), entries.end(), [](const GalleryEntry& a, const GalleryEntry& b) {
    return placeInCourse(a.name) < placeInCourse(b.name);
  });
  return entries;
}

const GalleryEntry* entryNamed(const std::vector<GalleryEntry>& gallery, std::string_view name) {
  return firstEntry(gallery, [name](const GalleryEntry& entry) { return entry.name == name; });
}

const GalleryEntry* entryAt(const std::vector<GalleryEntry>& gallery, const std::string& path) {
  const std::string whole = resolvePath(".", path);
  return firstEntry(gallery, [&whole](const GalleryEntry& entry) { return entry.path == whole; });
}

const GalleryEntry* lessonAfter(const std::vector<GalleryEntry>& gallery, const GalleryEntry& entry) {
  return firstEntry(gallery,
                    [&entry](const GalleryEntry& later) { return &later > &entry && later.stops > 0; });
}

}  // namespace gmpsim::ui
