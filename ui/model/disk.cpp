#include "ui/model/disk.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/base/error.hpp"
#include "core/base/input_file.hpp"
#include "core/base/limits.hpp"
#include "core/base/size.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {
namespace {

namespace fs = std::filesystem;

}  // namespace

std::string programFolder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

std::string bundledScenarios() {
  const std::string installed = resolvePath(programFolder(), "../share/gmpsim/scenarios");
  return isFolder(installed) ? installed : GMPSIM_SCENARIO_SOURCE;
}

std::string bundledLocales() { return resolvePath(bundledScenarios(), "../locales"); }

std::vector<FolderEntry> listFolder(const std::string& folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    const std::string name = at->path().filename();
    if (!name.starts_with('.')) entries.push_back({name, isFolder(at->path())});
  }
  if (error) throw Error(printable(folder) + ": " + error.message());
  std::sort(entries.begin(), entries.end(), [](const FolderEntry& a, const FolderEntry& b) {
    return a.isFolder != b.isFolder ? a.isFolder : a.name < b.name;
  });
  return entries;
}

bool isFolder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool pathExists(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string resolvePath(const std::string& folder, const std::string& name) {
  std::error_code ignored;
  std::string path = fs::absolute(fs::path(folder) / name, ignored).lexically_normal();
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

std::string fileNameOf(const std::string& path) { return fs::path(path).filename(); }

std::string stemOf(const std::string& path) { return fs::path(path).stem(); }

std::string shownNameOf(const std::string& path) {
  return path.ends_with(".json") ? stemOf(path) : fileNameOf(path);
}

std::string readScenarioText(const std::string& path) {
  constexpr auto kLimit = static_cast<std::size_t>(limits::kJsonBytes);
  InputFile file(path);
  const std::string_view text = file.peek(kLimit + 1);
  if (text.size() > kLimit) {
    throw Error(say("problem.too_large", "{}: this is no trace, and a scenario is at most {}",
                    printable(path), formatBytes(limits::kJsonBytes)));
  }
  return std::string(text);
}

std::string readRegularFile(const std::string& path, std::size_t mostBytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);  // which is an error for any other kind of file
  if (error || size > mostBytes) return "";
  std::string text(toSize(size), '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), static_cast<std::streamsize>(size));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

std::vector<std::string> subfoldersOf(const std::string& folder, std::size_t most) {
  std::vector<std::string> paths;
  try {
    for (const FolderEntry& entry : listFolder(folder)) {
      if (entry.isFolder && paths.size() < most) paths.push_back(resolvePath(folder, entry.name));
    }
  } catch (const Error&) {
    return {};
  }
  return paths;
}

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / "gmpsim-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw Error(path_ + ": " + std::generic_category().message(errno));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace gmpsim::ui
