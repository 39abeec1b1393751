// Finding the source of a frame, and refusing what is not that.
#include "ui/model/sources.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "tests/ui_model/fixtures.hpp"

namespace gmpsim::ui {
namespace {

struct SourceTree {
  SourceTree() { sources.useTrace(scratch.path("top/a.trace")); }

  // Line 4 is in `function`.
  std::string add(const std::string& name, const std::string& function, const std::string& line) {
    std::filesystem::create_directories(std::filesystem::path(scratch.path(name)).parent_path());
    return scratch.write(name, "package main\n\nfunc (c *cache) " + function + "() {\n\t" + line + "\n}\n");
  }
  [[nodiscard]] std::string lineOf(const std::string& file, std::uint32_t line = 4) const {
    const Excerpt* excerpt = sources.around({"main.(*cache).get.func1", file, line});
    return excerpt == nullptr ? "none" : excerpt->lines.at(line - excerpt->firstLine);
  }

  test::Scratch scratch;
  Sources sources;
};

TEST_CASE("a source file is found as it is recorded, or else by the longest ending of its path") {
  SourceTree tree;
  tree.add("top/main.go", "get", "short");
  tree.add("top/src/api/main.go", "get", "longer");
  CHECK(tree.lineOf(tree.add("elsewhere/main.go", "get", "recorded")) == "  recorded");
  CHECK(tree.lineOf("/build/shop/api/main.go") == "  longer");
  CHECK(tree.lineOf("example.com/other/main.go") == "  short");
  tree.add("given/shop/api/main.go", "get", "longest");
  tree.sources.addFolder(tree.scratch.path("given"));
  CHECK(tree.lineOf("/build/shop/api/main.go") == "  longest");
}

TEST_CASE("a file of the same name is not taken if that line is in another function, or past its end") {
  SourceTree tree;
  tree.add("top/server.go", "put", "another's");
  CHECK(tree.lineOf("net/http/server.go") == "none");
  tree.add("top/short.go", "get", "there");
  CHECK(tree.lineOf("short.go", 99) == "none");
}

TEST_CASE("only regular Go files of a bounded size are read, and their text stays text") {
  SourceTree tree;
  CHECK(tree.lineOf(tree.add("top/notes.txt", "get", "private")) == "none");
  CHECK(tree.lineOf(tree.add("top/huge.go", "get", std::string(5 << 20, 'x'))) == "none");
  REQUIRE(mkfifo(tree.scratch.path("top/pipe.go").c_str(), 0600) == 0);
  CHECK(tree.lineOf("pipe.go") == "none");
  tree.add("outside.go", "get", "outside");
  CHECK(tree.lineOf("absent/../outside.go") == "none");
  const std::string shown =
      tree.lineOf(tree.add("top/odd.go", "get", "\x1b[2J\xff" + std::string(9'000, 'x')));
  CHECK(shown.find_first_of("\x1b\xff") == std::string::npos);
  CHECK(shown.size() < 500);
}

}  // namespace
}  // namespace gmpsim::ui
