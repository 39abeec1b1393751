// A kernel that refuses io_uring, as a container's does. One thread of the test is put in such a position.
#include <doctest/doctest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <future>

#include "real/run.hpp"
#include "tests/support/real_pollers.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim {
namespace {

// For this thread, and those that it starts.
bool forbidUring() {
  std::array<sock_filter, 4> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, __NR_io_uring_setup, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{rules.size(), rules.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

TEST_CASE("where the kernel refuses io_uring, a real run fails at once and says why") {
  const Scenario scenario = parseScenario(
      R"({"runtime": {"policy": {"poller": "io_uring"}}, "programs": {"main": [{"sleep": "1ms"}]}})", "test");
  const bool refusedAnyway = !test::hasUring();
  std::async(std::launch::async, [&] {
    if (!refusedAnyway && !forbidUring()) {
      MESSAGE("not tested: this kernel has no seccomp filters");
      return;
    }
    Trace trace;
    CHECK_THROWS_WITH_AS(real::run(scenario, trace), doctest::Contains("cannot use io_uring: "), Error);
  }).get();
}

}  // namespace
}  // namespace gmpsim
