// A temporary folder for a test's files.
#pragma once

#include <dirent.h>
#include <ftw.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"

namespace gmpsim::test {

inline std::string contentOf(const std::string& path) { return std::string(InputFile(path).peek(SIZE_MAX)); }

class Scratch {
 public:
  Scratch() { GMPSIM_CHECK(mkdtemp(folder_.data()) != nullptr, "a temporary folder can be made"); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    const auto remove = [](const char* path, const struct stat*, int, FTW*) { return std::remove(path); };
    nftw(folder_.c_str(), remove, 8, FTW_DEPTH | FTW_PHYS);
  }

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + '/' + name; }
  [[nodiscard]] std::string read(const std::string& name) const { return contentOf(path(name)); }
  // Gives the file's path.
  std::string write(const std::string& name, std::string_view content) {
    writeWholeFile(path(name), content);
    return path(name);
  }
  // Sorted.
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> found;
    DIR* listing = opendir(folder_.c_str());
    GMPSIM_CHECK(listing != nullptr, "the temporary folder can be read");
    for (const dirent* entry = readdir(listing); entry != nullptr; entry = readdir(listing)) {
      if (entry->d_name[0] != '.') found.emplace_back(entry->d_name);
    }
    closedir(listing);
    std::sort(found.begin(), found.end());
    return found;
  }

 private:
  std::string folder_ = "/tmp/gmpsim-test-XXXXXX";
};

}  // namespace gmpsim::test
