// The names of goroutines, and the groups of the names of regions, tasks and logs.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <set>

#include "analysis/gotrace/name_groups.hpp"
#include "analysis/summary/summary.hpp"
#include "core/base/random.hpp"
#include "tests/support/go_file.hpp"

namespace gmpsim::test {
namespace {

using enum gotrace::Type;
using Texts = std::set<std::string>;

// G2 is started by G1 in the first of `calls`, which are outermost first, and then waits in the last.
Trace startedIn(const std::vector<std::string>& calls) {
  GoFile file;
  const std::uint64_t creation = file.stack({"sync.(*WaitGroup).Go", "main.fanOut", "main.main"});
  file.boot().add(100, 10, GoCreate, {2, file.stack({calls.front()}), creation});
  file.add(200, 20, ProcStart, {1, 1}).add(200, 30, GoStart, {2, 1});
  return file.add(200, 40, GoBlock, {file.string("sync"), file.stack({calls.rbegin(), calls.rend()})})
      .import();
}

std::string nameOfG(const Trace& trace, GId g, Time at) {
  return trace.header.names[stateAt(trace, at).g(g)->name];
}

TEST_CASE("a goroutine that starts in a wrapper has the name of what that runs, from its creation on") {
  for (const std::string wrapper :
       {"sync.(*WaitGroup).Go.func1", "golang.org/x/sync/errgroup.(*Group).Go.func1",
        "runtime/trace.WithRegion", "main.run.gowrap1"}) {
    CAPTURE(wrapper);
    const Trace trace = startedIn({wrapper, "main.crunch", "sync.(*Mutex).Lock"});
    CHECK(nameOfG(trace, 2, 10) == "main.crunch");
    CHECK(summarize(trace).goroutines.created == 1);
  }
  CHECK(nameOfG(startedIn({"runtime/pprof.Do", "main.(*Server).loop-fm"}), 2, 10) == "main.(*Server).loop");
}

TEST_CASE("a goroutine that shows only its wrapper is named by where it was started") {
  const Trace trace = startedIn({"sync.(*WaitGroup).Go.func1", "sync.(*WaitGroup).Done"});
  CHECK(nameOfG(trace, 2, 10) == "started by main.fanOut at x.go:7");
  CHECK(summarize(trace).goroutines.created == 1);
}

TEST_CASE("a function that is preempted just above a wrapper may not be the one that was called") {
  const std::string wrapper = "sync.(*WaitGroup).Go.func1";
  CHECK(nameOfG(startedIn({wrapper, "main.leaf", "runtime.asyncPreempt"}), 2, 10).starts_with("started by"));
  CHECK(nameOfG(startedIn({wrapper, "main.crunch", "main.leaf", "runtime.asyncPreempt"}), 2, 10) ==
        "main.crunch");
}

TEST_CASE("a CPU sample names a goroutine only if it reaches the bottom of its stack") {
  GoFile file;
  file.boot().sample(100, 50, 0, 1, file.stack({"main.main", "runtime.main", "runtime.goexit"}));
  const Trace trace = file.sample(100, 60, 0, 1, file.stack({"runtime.schedule", "runtime.mcall"})).import();
  CHECK(nameOfG(trace, 1, 0) == "main.main");
}

TEST_CASE("under Go 1.22 a goroutine is named once a stack shows it, and until then is not the program's") {
  GoFile file(22);
  const auto stateAll = [&](std::initializer_list<std::uint64_t> goroutines, std::uint64_t thread, Time at) {
    for (const std::uint64_t g : goroutines)
      file.add(thread, at, GoStatus, {g, gotrace::kNoThread, GoFile::kWaiting});
  };
  file.boot();
  stateAll({5, 6, 7}, gotrace::kNoThread, 90);
  file.endGeneration().boot(2, 100).add(200, 110, ProcStart, {1, 1});
  stateAll({5, 6}, 200, 120);
  file.add(200, 130, GoUnblock, {5, 1, 0}).add(200, 140, GoStart, {5, 2});
  file.add(200, 150, GoBlock, {file.string("system goroutine wait"), file.stack({"runtime.gcBgMarkWorker"})});
  file.add(200, 160, GoUnblock, {6, 1, 0}).add(200, 170, GoStart, {6, 2});
  file.add(200, 180, GoBlock, {file.string("sleep"), file.stack({"time.Sleep", "main.tick"})});
  stateAll({7}, gotrace::kNoThread, 190);
  const Trace trace = file.import();

  for (const GId g : {5, 6, 7}) CHECK(stateAt(trace, 0).g(g)->role != GRole::User);
  CHECK(stateAt(trace, 140).g(5)->role == GRole::GcWorker);
  CHECK(stateAt(trace, 170).g(6)->role == GRole::User);
  CHECK(nameOfG(trace, 6, 170) == "main.tick");
  CHECK(nameOfG(trace, 7, kForever) == "(unknown)");
  CHECK(summarize(trace).goroutines.alive == 2);
  CHECK(trace.header.notes.back().find("no stack: 1.") != std::string::npos);
}

Texts groupsOf(const std::vector<std::string>& names) {
  gotrace::NameGroups groups;
  groups.learn([&](const gotrace::NameGroups::Take& take) {
    for (const std::string& name : names) take(name);
  });
  Texts found;
  for (const std::string& name : names) found.emplace(groups.groupOf(name));
  return found;
}

std::string randomWord(Random& random, std::size_t length, std::string_view letters) {
  std::string word;
  while (word.size() < length) word += letters[random.below(letters.size())];
  return word;
}

TEST_CASE("names that hold an id are grouped, in whatever order they come, and the others stay") {
  Random random(3);
  const auto hex = [&](std::size_t length) { return randomWord(random, length, "0123456789abcdef"); };
  std::vector<std::string> names{"parse", "sha256"};
  for (int i = 0; i < 2000; ++i) {
    names.push_back(fmt::format("GET /v{}/user/{}", 1 + i % 2, i));
    names.push_back(fmt::format("shard-{}", 1 + i % 3));
    names.push_back(fmt::format("status={} took={}", i % 10 == 0 ? 500 : 200, i));
    names.push_back(fmt::format("worker{}", i));
    names.push_back(fmt::format("order {}-{}-{}", hex(8), hex(4), hex(12)));
    names.push_back("login:" + randomWord(random, 7, "ghijklmnopqrstuvwxyz"));
  }
  const Texts expected{"parse",       "sha256",  "GET /v1/user/*",    "GET /v2/user/*",    "shard-1",
                       "shard-2",     "shard-3", "status=200 took=*", "status=500 took=*", "worker*",
                       "order *-*-*", "login:*"};
  CHECK(groupsOf(names) == expected);
  CHECK(groupsOf({names.rbegin(), names.rend()}) == expected);
}

TEST_CASE("names with nothing in common come to a bounded number of groups") {
  Random random(4);
  std::vector<std::string> names;
  names.reserve(5000);
  for (int i = 0; i < 5000; ++i) names.push_back(randomWord(random, 12, "!#$%&()+,-./:;"));
  const Texts groups = groupsOf(names);
  CHECK(groups.size() == gotrace::NameGroups::kMostGroups + 1);
  CHECK(groups.contains("(other names)"));
}

TEST_CASE("a generation's regions and logs are grouped from the first, and a region may outlast its name") {
  GoFile file;
  file.boot().add(100, 10, RegionBegin, {0, file.string("GET /user/0"), 0}).endGeneration().boot(2, 100);
  Time now = 200;
  for (int i = 1; i <= 300; ++i) {
    const std::uint64_t name = file.string(fmt::format("GET /user/{}", i));
    file.add(100, now, RegionBegin, {0, name, 0}).add(100, now + 5, RegionEnd, {0, name, 0});
    file.add(100, now + 7, Log, {0, file.string("req"), file.string(fmt::format("id={}", i)), 0});
    now += 10;
  }
  const Trace trace = file.add(100, now, RegionEnd, {0, file.string("GET /user/0"), 0}).import();
  const Summary summary = summarize(trace);
  CHECK(summary.spans.size() == 2);
  CHECK(summary.spans.at("GET /user/*").completed().count() == 300);
  CHECK(summary.spans.at("GET /user/0").completed().count() == 1);
  CHECK(summary.markCounts == std::map<std::string, std::int64_t>{{"req: id=*", 300}});
  CHECK(trace.header.names.size() < 10);
}

}  // namespace
}  // namespace gmpsim::test
