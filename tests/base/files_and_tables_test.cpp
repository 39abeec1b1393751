// IdMap, text tables, and output files that replace another only when whole.
#include <doctest/doctest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>

#include "core/base/id_map.hpp"
#include "core/base/random.hpp"
#include "report/table.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim {

TEST_CASE("an IdMap behaves as a map") {
  Random random(1);
  IdMap<int> map;
  std::map<std::uint32_t, int> model;
  for (int round = 0; round < 50'000; ++round) {
    // One less, so that the largest id, which marks a free bucket, is among them.
    const auto id = static_cast<std::uint32_t>((random.below(600) << (round % 3 * 11)) - 1);
    if (random.below(2) == 0) {
      REQUIRE(map.erase(id) == (model.erase(id) == 1));
      REQUIRE(map.find(id) == nullptr);
    } else {
      REQUIRE((map[id] += round) == (model[id] += round));
    }
  }
  std::map<std::uint32_t, int> listed;
  map.forEach([&](std::uint32_t id, int value) { listed[id] = value; });
  CHECK(listed == model);
  CHECK(map.size() == model.size());
}

TEST_CASE("a table lines up wide characters, and escapes control characters") {
  TextTable table("lr");
  table.add({"用户", "1"});
  table.add({"e\u0301", "200"});
  table.add({"\x1b", "30"});
  CHECK(table.text() == "用户    1\ne\u0301     200\n\\x1b   30\n");
}

TEST_CASE("an output replaces the old file only when it is committed") {
  test::Scratch scratch;
  const std::string path = scratch.write("file", "old");
  OutputFile(path).write("abandoned");
  CHECK(scratch.read("file") == "old");
  CHECK(scratch.names() == std::vector<std::string>{"file"});
  CHECK_THROWS_AS(writeWholeFile(scratch.path("no/such"), ""), Error);
  CHECK_THROWS_AS(writeWholeFile(scratch.folder(), ""), Error);
}

TEST_CASE("an output keeps the old file's mode, and goes through a symbolic link") {
  test::Scratch scratch;
  const std::string path = scratch.write(std::string(250, 'f'), "old");
  REQUIRE(chmod(path.c_str(), 0600) == 0);
  REQUIRE(symlink(path.c_str(), scratch.path("link").c_str()) == 0);
  scratch.write("link", "new");
  CHECK(test::contentOf(path) == "new");
  CHECK(isSameFile(path, scratch.path("link")));
  struct stat status {};
  REQUIRE(stat(path.c_str(), &status) == 0);
  CHECK((status.st_mode & 0777) == 0600);
}

}  // namespace gmpsim
