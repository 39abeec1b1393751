// The project's own files, as tests find them.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace gmpsim::test {

// The paths under `folder`, at any depth, whose names end so; sorted.
inline std::vector<std::string> checkoutFiles(const std::string& folder, const std::string& ending) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(GMPSIM_SOURCE_DIR "/" + folder)) {
    if (entry.path().string().ends_with(ending)) paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace gmpsim::test
