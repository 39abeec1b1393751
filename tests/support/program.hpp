// Runs the real gmpsim through a shell, as users do.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "tests/support/scratch.hpp"

namespace gmpsim::test {

struct Printed {
  int status = 0;
  std::string out;
  std::string err;
};

inline bool contains(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

// A folder in which bash runs scripts, with the programs on its PATH and the checkout in $ROOT. They speak
// English whatever the locale is.
class Shell : public Scratch {
 public:
  Printed run(const std::string& script) {
    write(".script", "export LANGUAGE=en; PATH='" GMPSIM_BIN_DIR "':$PATH ROOT='" GMPSIM_SOURCE_DIR "'\n" +
                         script + '\n');
    const int status =
        std::system(("cd " + folder() + " && timeout 120 bash .script >.out 2>.err </dev/null").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
  }
};

}  // namespace gmpsim::test
