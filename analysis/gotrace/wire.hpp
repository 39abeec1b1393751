// The bytes of a Go execution trace: its record types, their arguments, and checked reading of numbers.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/error.hpp"
#include "core/base/size.hpp"

namespace gmpsim::gotrace {

// clang-format off
enum class Type : std::uint8_t {
  EventBatch = 1, Stacks, Stack, Strings, String, CpuSamples, CpuSample, Frequency,
  ProcsChange = 9, ProcStart, ProcStop, ProcSteal, ProcStatus,
  GoCreate = 14, GoCreateSyscall, GoStart, GoDestroy, GoDestroySyscall, GoStop, GoBlock, GoUnblock,
  GoSyscallBegin = 22, GoSyscallEnd, GoSyscallEndBlocked, GoStatus,
  StwBegin = 26, StwEnd, GcActive, GcBegin, GcEnd, SweepActive, SweepBegin, SweepEnd,
  AssistActive = 34, AssistBegin, AssistEnd, HeapAlloc, HeapGoal,
  GoLabel = 39, TaskBegin, TaskEnd, RegionBegin, RegionEnd, Log,
  GoSwitch = 45, GoSwitchDestroy, GoCreateBlocked, GoStatusStack,
  ExperimentalBatch = 49, Sync, ClockSnapshot, EndOfGeneration,
  FirstAllocation = 128,
};
// clang-format on

// Abandoned is a P in a system call on a thread that is not known.
enum class ProcStatus : std::uint8_t { Unknown, Running, Idle, Syscall, Abandoned };
enum class GoStatus : std::uint8_t { Unknown, Runnable, Running, Syscall, Waiting };

inline constexpr std::uint64_t kNoThread = ~std::uint64_t{0};
inline constexpr std::uint64_t kMaxBatchBytes = 65'536;
inline constexpr std::uint64_t kMaxStringBytes = 1024;
inline constexpr std::uint64_t kMaxFrames = 128;

// What a thread must hold to write an event.
enum class Needs : std::uint8_t { Nothing, Thread, P, G, PAndG };

struct Layout {
  std::string_view name;       // empty if the type cannot occur among a thread's events
  std::string_view arguments;  // a letter each: n for a number, s for a string id, k for a stack id
  Needs needs = Needs::Nothing;
};

inline constexpr std::array<Layout, 256> kLayouts = [] {
  using enum Needs;
  // clang-format off
  constexpr std::array<Layout, 40> kRegular{{
      {"ProcsChange", "nk", PAndG}, {"ProcStart", "nn", Thread}, {"ProcStop", "", P},
      {"ProcSteal", "nnn", Thread}, {"ProcStatus", "nn", Nothing},
      {"GoCreate", "nkk", P}, {"GoCreateSyscall", "n", Thread}, {"GoStart", "nn", Nothing},
      {"GoDestroy", "", PAndG}, {"GoDestroySyscall", "", G}, {"GoStop", "sk", PAndG}, {"GoBlock", "sk", PAndG},
      {"GoUnblock", "nnk", Nothing}, {"GoSyscallBegin", "nk", PAndG}, {"GoSyscallEnd", "", PAndG},
      {"GoSyscallEndBlocked", "", G}, {"GoStatus", "nnn", Nothing},
      {"STWBegin", "sk", PAndG}, {"STWEnd", "", PAndG},
      {"GCActive", "n", Nothing}, {"GCBegin", "nk", Nothing}, {"GCEnd", "n", PAndG},
      {"GCSweepActive", "n", Nothing}, {"GCSweepBegin", "k", P}, {"GCSweepEnd", "nn", P},
      {"GCMarkAssistActive", "n", Nothing}, {"GCMarkAssistBegin", "k", PAndG}, {"GCMarkAssistEnd", "", PAndG},
      {"HeapAlloc", "n", P}, {"HeapGoal", "n", P},
      {"GoLabel", "s", PAndG}, {"UserTaskBegin", "nnsk", PAndG}, {"UserTaskEnd", "nk", PAndG},
      {"UserRegionBegin", "nsk", PAndG}, {"UserRegionEnd", "nsk", PAndG}, {"UserLog", "nssk", PAndG},
      {"GoSwitch", "nn", PAndG}, {"GoSwitchDestroy", "nn", PAndG}, {"GoCreateBlocked", "nkk", P},
      {"GoStatusStack", "nnnk", Nothing}}};
  // clang-format on
  std::array<Layout, 256> all{};
  auto type = static_cast<std::size_t>(Type::ProcsChange);
  for (const Layout& layout : kRegular) all[type++] = layout;
  type = static_cast<std::size_t>(Type::FirstAllocation);
  for (const char* arguments : {"nnn", "nnn", "n", "nn", "nn", "n", "nn", "nn", "n"})
    all[type++] = {"an allocation event", arguments, Thread};
  return all;
}();

constexpr const Layout& layoutOf(Type type) { return kLayouts[static_cast<std::size_t>(type)]; }

// A fault of the file. importGoTrace puts the file's name before the text.
class BrokenTrace : public Error {
 public:
  BrokenTrace(std::uint64_t position, const std::string& cause)
      : Error("byte " + std::to_string(position) + ": " + cause) {}
};

// A generation lacks a table entry or its clock, as one does that was cut short.
class MissingPart : public BrokenTrace {
 public:
  using BrokenTrace::BrokenTrace;
};

// Adds the `index`-th byte of a varint to `value`, and says whether it was the last.
inline bool takeVarintByte(std::uint64_t& value, int index, std::uint8_t byte, std::uint64_t position) {
  if (index == 9 && byte > 1) throw BrokenTrace(position, "a number does not fit in 64 bits");
  value |= std::uint64_t{byte & 0x7fU} << (7 * index);
  return byte < 0x80;
}

// The unread part of one batch's payload.
class Payload {
 public:
  Payload() = default;
  Payload(std::string_view bytes, std::uint64_t position)
      : at_(bytes.data()), end_(bytes.data() + bytes.size()), endPosition_(position + bytes.size()) {}

  [[nodiscard]] bool empty() const { return at_ == end_; }
  [[nodiscard]] std::uint64_t position() const { return endPosition_ - left(); }

  std::uint8_t byte() {
    if (empty()) overrun();
    return static_cast<std::uint8_t>(*at_++);
  }
  Type type() { return static_cast<Type>(byte()); }

  [[gnu::always_inline]] std::uint64_t number() {
    const std::uint8_t first = byte();
    if (first < 0x80) return first;
    std::uint64_t value = first & 0x7fU;
    for (int index = 1;; ++index) {
      const std::uint8_t next = byte();
      if (takeVarintByte(value, index, next, position())) return value;
    }
  }

  std::string_view text(std::uint64_t length) {
    if (length > left()) overrun();
    at_ += length;
    return {at_ - length, toSize(length)};
  }

 private:
  [[nodiscard]] std::uint64_t left() const { return static_cast<std::uint64_t>(end_ - at_); }
  [[noreturn, gnu::noinline]] void overrun() const {
    throw BrokenTrace(endPosition_, "a record runs past the end of its batch");
  }

  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::uint64_t endPosition_ = 0;
};

}  // namespace gmpsim::gotrace
