// For tests that must leave no file descriptor open.
#pragma once

#include <dirent.h>

namespace gmpsim::test {

// It counts a few more than are open, so only differences mean anything.
inline int openDescriptors() {
  DIR* listing = opendir("/proc/self/fd");
  int count = 0;
  while (readdir(listing) != nullptr) ++count;
  closedir(listing);
  return count;
}

}  // namespace gmpsim::test
