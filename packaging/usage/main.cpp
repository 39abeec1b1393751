// Writes the man pages and completions, where man and the shells look for them under a folder `share`.
//   usage: write_usage FOLDER VERSION DATE
#include <cstdio>
#include <filesystem>

#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "packaging/usage/usage.hpp"

namespace gmpsim::usage {
namespace {

void writeUnder(const std::filesystem::path& folder, const std::string& name, const std::string& content) {
  std::filesystem::create_directories(folder);
  writeWholeFile(folder / name, content);
}

void writeAll(const std::filesystem::path& share, const Release& release) {
  std::vector<Usage> programs{commandLineUsage()};
#ifdef GMPSIM_WITH_UI
  programs.push_back(windowUsage());
#endif
  for (const Usage& program : programs) {
    const std::string& name = program.name;
    std::vector<std::string> related;
    for (const Usage& command : program.commands) {
      const std::string title = name + '-' + command.name;
      writeUnder(share / "man/man1", title + ".1",
                 manPage(command, title, name + ' ' + command.name, {name}, release));
      related.push_back(title);
    }
    for (const Usage& other : programs) {
      if (other.name != name) related.push_back(other.name);
    }
    writeUnder(share / "man/man1", name + ".1", manPage(program, name, name, related, release));
    writeUnder(share / "bash-completion/completions", name, bashCompletion(program));
    writeUnder(share / "zsh/site-functions", '_' + name, zshCompletion(program));
    writeUnder(share / "fish/vendor_completions.d", name + ".fish", fishCompletion(program));
  }
}

}  // namespace
}  // namespace gmpsim::usage

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw gmpsim::Error("usage: write_usage FOLDER VERSION DATE");
    gmpsim::usage::writeAll(argv[1], {argv[2], argv[3]});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "write_usage: %s\n", error.what());
    return 2;
  }
}
