// The man pages and completions that the build writes.
#include <doctest/doctest.h>

#include "cli/command_list.hpp"
#include "tests/manual/page.hpp"
#include "tests/support/program.hpp"

namespace gmpsim::test {
namespace {

constexpr const char* kShare = GMPSIM_BIN_DIR "/../share/";

struct CompletingShell : Shell {
  CompletingShell() { run("mkdir sources; touch server.trace 'slow run.gmpt'"); }

  // What bash offers for the last of the words, sorted.
  Lines offers(const std::string& words) {
    const Printed printed = run(std::string("share='") + kShare + "'; COMP_WORDS=(" + words + R"()
      source "$share/bash-completion/completions/${COMP_WORDS[0]}"
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      read -r _ _ completer _ < <(complete -p "${COMP_WORDS[0]}")
      $completer
      for word in "${COMPREPLY[@]}"; do echo "$word"; done | grep -v '^\.' | LC_ALL=C sort)");
    CHECK(printed.err == "");
    return linesOf(printed.out);
  }

  // Whatever --help lists must be in the man page and in each shell's script.
  void checkOptionsOf(const std::string& called, const std::string& program, const std::string& title) {
    const Lines options =
        linesOf(run(called + " --help | grep -oE '^  (-.,)?--[a-z-]+' | grep -oE -e '--.*'").out);
    REQUIRE(options.size() >= 2);
    const Lines offered = offers(called + " --");
    const std::string page = run(std::string("tr -d '\\\\' <'") + kShare + "man/man1/" + title + ".1'").out;
    const std::string zsh = contentOf(kShare + ("zsh/site-functions/_" + program));
    const std::string fish = contentOf(kShare + ("fish/vendor_completions.d/" + program + ".fish"));
    for (const std::string& option : options) {
      INFO(called, " ", option);
      CHECK(std::count(offered.begin(), offered.end(), option) == 1);
      CHECK(contains(page, "fB" + option + "fR"));
      CHECK(contains(zsh, "'*" + option));
      CHECK(contains(fish, " -l " + option.substr(2) + ' '));
    }
  }
};

}  // namespace

TEST_CASE_FIXTURE(CompletingShell, "the man pages and completions have every command and option") {
  checkOptionsOf("gmpsim", "gmpsim", "gmpsim");
  if (GMPSIM_WITH_UI == 1) checkOptionsOf("gmpsim-ui", "gmpsim-ui", "gmpsim-ui");
  const Lines commands = offers("gmpsim ''");
  CHECK(commands.size() == cli::makeCommands().size());
  for (const std::string& command : commands)
    checkOptionsOf("gmpsim " + command, "gmpsim", "gmpsim-" + command);
}

TEST_CASE_FIXTURE(CompletingShell, "bash completes commands, options, values and files") {
  CHECK(offers("gmpsim exp") == Lines{"explain", "explore"});
  CHECK(offers("gmpsim --json adv") == Lines{"advise"});
  CHECK(offers("gmpsim predict server.trace --s") == Lines{"--seed", "--set", "--speedup"});
  CHECK(offers("gmpsim profile server.trace --kind s") == Lines{"sched", "sync", "syscall"});
  CHECK(offers("gmpsim profile --kind = sy") == Lines{"sync", "syscall"});
  CHECK(offers("gmpsim run --to =") == Lines{"gmpt", "jsonl"});
  CHECK(offers("gmpsim convert --to ''") == Lines{"chrome", "gmpt", "jsonl"});
  CHECK(offers("gmpsim dump -k steal,pd_wo") == Lines{"steal,pd_word"});
  CHECK(offers("gmpsim explain s") == Lines{"server.trace", "slow run.gmpt", "sources"});
  CHECK(offers("gmpsim run --real -o sl") == Lines{"slow run.gmpt"});
  CHECK(offers("gmpsim explain --slowest ''").empty());
  if (GMPSIM_WITH_UI == 0) return;
  CHECK(offers("gmpsim-ui se") == Lines{"server.trace"});
  CHECK(offers("gmpsim-ui server.trace --theme ''") == Lines{"dark", "light"});
  CHECK(offers("gmpsim-ui --pick p9") == Lines{"p90", "p99"});
  CHECK(offers("gmpsim-ui --source s") == Lines{"sources"});
  CHECK(offers("gmpsim-ui --present se") == Lines{"server.trace"});
}

}  // namespace gmpsim::test
