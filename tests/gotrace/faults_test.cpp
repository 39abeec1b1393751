// Files that are of another version, cut short, broken or mangled.
#include <doctest/doctest.h>

#include "core/base/random.hpp"
#include "core/trace/fields.hpp"
#include "tests/support/go_file.hpp"

namespace gmpsim::test {
namespace {

using enum gotrace::Type;

// Empty if the import succeeds.
std::string complaintAbout(const std::string& bytes) {
  try {
    importBytes(bytes);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

void checkRefused(GoFile& file, const char* cause) {
  const std::string complaint = complaintAbout(file.endGeneration().bytes());
  CHECK_MESSAGE(complaint.find(cause) != std::string::npos, complaint);
  CHECK_MESSAGE(complaint.find("go.trace: byte ") != std::string::npos, complaint);
}

TEST_CASE("another version is named") {
  for (const int version : {5, 11, 19, 21, 24, 27}) {
    GoFile file(version);
    checkRefused(file.boot(), ("Go 1." + std::to_string(version) + " is").c_str());
  }
  CHECK(complaintAbout("go 1.").find("not a Go execution trace") != std::string::npos);
}

TEST_CASE("a broken trace is refused with the place and the cause") {
  GoFile file;
  file.boot();
  SUBCASE("no P") { checkRefused(file.add(200, 9, GoCreate, {2, 0, 0}), "GoCreate needs a P"); }
  SUBCASE("a lost event") { checkRefused(file.add(200, 9, ProcStart, {1, 2}), "cannot be put in order"); }
  SUBCASE("an unknown type") { checkRefused(file.add(100, 9, gotrace::Type{99}), "unknown event type 99"); }
  SUBCASE("a missing argument") { checkRefused(file.add(100, 9, GoStart, {2}), "past the end of its batch"); }
  SUBCASE("a missing stack") { checkRefused(file.add(100, 9, GoStop, {0, 5}), "undefined stack 5"); }
  SUBCASE("an end alone") { checkRefused(file.add(100, 9, StwEnd), "has no beginning"); }
  SUBCASE("too many Ps") { checkRefused(file.add(100, 9, ProcsChange, {1U << 20, 0}), "more than 1024 Ps"); }
  SUBCASE("a distant time") { checkRefused(file.add(100, kForever, GoDestroy), "more than a year"); }
  SUBCASE("a changed status") {
    checkRefused(file.endGeneration().add(100, 9, GoStatus, {1, 100, GoFile::kWaiting}), "disagrees");
  }
  SUBCASE("a wrong victim") {
    checkRefused(file.add(100, 9, GoSyscallBegin, {1, 0}).add(200, 20, ProcSteal, {0, 2, 7}),
                 "does not hold the P");
  }
}

TEST_CASE("a file cut at any byte opens up to its last whole generation, and says so") {
  for (const int version : {22, 23, 25, 26}) {
    GoFile file(version);
    const std::size_t first = file.boot().add(100, 50, GoCreate, {2, 0, 0}).endGeneration().bytes().size();
    file.boot(2, 100).add(100, 150, GoCreate, {3, file.stack({"main.second"}), 0}).endGeneration();
    for (std::size_t size = first + 1; size < file.bytes().size(); ++size) {
      CAPTURE(version);
      CAPTURE(size);
      const Trace trace = importBytes(file.bytes().substr(0, size));
      CHECK(trace.events.back().g == 2);
      CHECK(trace.header.notes.back().find("truncated") != std::string::npos);
    }
    CHECK(complaintAbout(file.bytes().substr(0, first - 3)).find("first generation") != std::string::npos);
  }
}

TEST_CASE("a cancelled import ends without a RunEnd") {
  Scratch scratch;
  GoFile file;
  Progress progress;
  progress.cancel = true;
  Trace trace;
  importGoTrace(scratch.write("go.trace", file.boot().endGeneration().bytes()), trace, &progress);
  CHECK(!trace.events.back().is<ev::RunEnd>());
  CHECK(trace.header.notes.back().find("cancelled") != std::string::npos);
}

TEST_CASE("a mangled recording is refused, or gives well-formed events") {
  const std::string whole = contentOf(GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace");
  Random random(8);
  int refused = 0;
  constexpr int kRounds = 600;
  for (int round = 0; round < kRounds; ++round) {
    std::string bytes = whole;
    for (std::uint64_t n = random.below(3) + 1; n > 0; --n)
      bytes[random.below(bytes.size())] = static_cast<char>(random.below(round % 2 == 0 ? 256 : 52));
    try {
      const Trace trace = importBytes(bytes);
      CHECK(!findMalformed(trace.events, trace.header));
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 0);
  CHECK(refused < kRounds);
}

}  // namespace
}  // namespace gmpsim::test
