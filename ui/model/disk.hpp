// What the window needs of the file system: the bundled files, folders for the file dialog, and scratch
// space.
#pragma once

#include <string>
#include <vector>

namespace gmpsim::ui {

// The folder of the running program.
std::string programFolder();
// ../share/gmpsim/scenarios from there, or else those of the source tree that it was built from.
std::string bundledScenarios();
// The translations, which lie beside them.
std::string bundledLocales();

struct FolderEntry {
  std::string name;
  bool isFolder = false;
};
// Folders first, without hidden names. Throws Error if it cannot be read.
std::vector<FolderEntry> listFolder(const std::string& folder);

bool isFolder(const std::string& path);
bool pathExists(const std::string& path);
// `name` as seen from `folder`, absolute and with no "..".
std::string resolvePath(const std::string& folder, const std::string& name);
std::string fileNameOf(const std::string& path);
std::string stemOf(const std::string& path);
// What the window calls an open file: a scenario by its stem, and a trace with its ending.
std::string shownNameOf(const std::string& path);
// The name that a race goes by without its guard, until it is saved.
inline std::string unguardedPath(const std::string& guard) { return resolvePath(".", guard + "-off.json"); }

// The text of a scenario file. Throws Error if it cannot be read or is past the limit.
std::string readScenarioText(const std::string& path);

// Nothing if it cannot be read, is larger than that, or is no regular file: to open a pipe would block.
std::string readRegularFile(const std::string& path, std::size_t mostBytes);
// The paths of the first few, by name; none if the folder cannot be read.
std::vector<std::string> subfoldersOf(const std::string& folder, std::size_t most);

// A private folder that is removed with what it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::string file(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace gmpsim::ui
