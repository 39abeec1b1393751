// The project's scripts, run against stand-ins for the programs that they call.
#include <doctest/doctest.h>

#include <ostream>

#include "tests/support/program.hpp"

namespace gmpsim::test {
namespace {

// A checkout that holds only `dev` and what it reads, and a PATH on which apt, CMake and gmpsim only note how
// they are called.
const char* const kDevSetup = R"sh(
mkdir -p checkout/build/bin checkout/web bin elsewhere
cp "$ROOT/dev" checkout/
cp "$ROOT/web/toolchain.sh" checkout/web/
for tool in bash cat dirname env grep nproc readlink rm; do ln -s "$(command -v $tool)" bin/; done
stub() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }
stub bin/dpkg-query 'shift 3; for p; do if [ "$p" = libfmt-dev ]; then echo "not-installed $p"; else echo "installed $p"; fi; done'
stub bin/apt-get 'echo "apt-get $*"'
stub bin/sudo '"$@"'
stub bin/cmake 'echo "cmake $*"'
stub checkout/build/bin/gmpsim 'echo "${PWD##*/}: gmpsim $*"; exit 1'
dev() { (cd elsewhere && PATH=$PWD/../bin ../checkout/dev "$@"); }
)sh";

Printed runDev(const std::string& script) { return Shell().run(kDevSetup + script); }

int awaitCheckOf(const std::string& statement) {
  Shell shell;
  shell.write("a.cpp", "Task f() {\n  " + statement + "\n}\n");
  const Printed printed = shell.run("\"$ROOT/tools/check-co-await\" a.cpp");
  CHECK(printed.out.starts_with("a.cpp:2: ") == (printed.status != 0));
  return printed.status;
}

}  // namespace

TEST_CASE("./dev run installs only what is missing, and leaves the directory, output and status to gmpsim") {
  const Printed printed = runDev("dev run my.json --json");
  CHECK(printed.out == "elsewhere: gmpsim run my.json --json\n");
  CHECK(printed.status == 1);
  CHECK(contains(printed.err, "installing Debian packages: libfmt-dev\n"));
  CHECK(contains(printed.err, "--no-install-recommends libfmt-dev\n"));
  CHECK(contains(printed.err, "--target gmpsim\n"));
  CHECK(contains(printed.err, "-DGMPSIM_UI=OFF"));
}

TEST_CASE("./dev run with no argument runs an example") {
  CHECK(runDev("dev run").out.ends_with("/checkout/scenarios/echo.json\n"));
}

TEST_CASE("where there is no apt, ./dev lists what is needed and carries on") {
  const Printed printed = runDev("rm bin/apt-get; dev run my.json");
  CHECK(contains(printed.err, "no apt"));
  CHECK(contains(printed.err, "libzstd-dev"));
  CHECK(contains(printed.out, "gmpsim run"));
}

TEST_CASE("./dev stops with status 2 when it cannot go on") {
  for (const std::string script : {"stub bin/apt-get false; dev run", "stub bin/cmake false; dev run",
                                   "dev rnu", "dev", "dev fuzz gmtp"}) {
    CAPTURE(script);
    const Printed printed = runDev(script);
    CHECK(printed.status == 2);
    CHECK(printed.out.empty());
  }
}

TEST_CASE("co_await passes the lint only as a whole statement") {
  for (const std::string good :
       {"co_await f(a, g(b));", "const auto x =\n co_await a[0].b()->c<int>(')');", "if (a) co_await f();",
        "case Op::A: co_await f();", "x(); // a ? co_await f() : 0"}) {
    CAPTURE(good);
    CHECK(awaitCheckOf(good) == 0);
  }
  for (const std::string bad : {"if (co_await f()) g();", "a && co_await f();", "x = co_await f();",
                                "co_return co_await f();", "auto x = co_await f() + g();",
                                "a ? b : co_await f();", "co_await f(co_await g());", "co_await task;"}) {
    CAPTURE(bad);
    CHECK(awaitCheckOf(bad) == 1);
  }
}

TEST_CASE("the comparison of digests fails on a difference, and on a build that gives none") {
  const auto compare = [](const std::string& second) {
    return Shell()
        .run(R"sh(
      mkdir tools scenarios; cp "$ROOT/tools/same-digests" tools/; touch scenarios/s.json
      stub() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }
      stub a 'echo "{\"digest\": 1}"'; stub b ')sh" +
             second + "'; tools/same-digests ./a ./b")
        .status;
  };
  CHECK(compare(R"(echo "{\"digest\": 1}"; exit 1)") == 0);
  CHECK(compare(R"(echo "{\"digest\": 2}")") != 0);
  CHECK(compare(R"(echo "{\"digest\": 1}"; exit 2)") != 0);
  CHECK(compare("true") != 0);
}

TEST_CASE("the comparison of builds fails when only a search differs, or gives no result") {
  // The second build answers with `otherwise` when its arguments match the pattern.
  const auto compare = [](const std::string& pattern, const std::string& otherwise) {
    Shell shell;
    const std::string usual = R"(echo '{"digest": 1, "choice_points": 5}')";
    shell.write("a", "#!/bin/sh\n" + usual + '\n');
    shell.write("b", "#!/bin/sh\ncase $* in " + pattern + ") " + otherwise + ";; *) " + usual + ";; esac\n");
    return shell
        .run(R"sh(
      mkdir -p tools scenarios/races; cp "$ROOT/tools/same-digests" tools/; touch scenarios/races/guard.json
      chmod +x a b; tools/same-digests ./a ./b)sh")
        .status;
  };
  const std::string other = R"(echo '{"digest": 1, "choice_points": 6}')";
  CHECK(compare("run*", other) == 0);
  CHECK(compare("explore*200?--json", other) != 0);
  CHECK(compare("explore*--preemptions*", other) != 0);
  CHECK(compare("explore*policy.guard=false*", other) != 0);
  CHECK(compare("explore*", "true") != 0);
}

TEST_CASE("a Go toolchain is the one that the user names, or else is asked for clearly") {
  Shell shell;
  CHECK(shell.run("GMPSIM_GO117=/bin/sh \"$ROOT/tools/go-toolchain\" 1.17").out == "/bin/sh\n");
  const Printed none =
      shell.run("GMPSIM_GO126= XDG_CACHE_HOME=$PWD PATH= \"$BASH\" \"$ROOT/tools/go-toolchain\" 1.26");
  CHECK(none.status == 2);
  CHECK(contains(none.err, "GMPSIM_GO126"));
}

}  // namespace gmpsim::test
