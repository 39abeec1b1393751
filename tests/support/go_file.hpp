// Writes Go execution traces for tests, and imports them.
#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "analysis/gotrace/import.hpp"
#include "analysis/gotrace/wire.hpp"
#include "analysis/state/state.hpp"
#include "tests/support/events.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::test {

inline Trace importBytes(const std::string& bytes) {
  Scratch scratch;
  Trace trace;
  importGoTrace(scratch.write("go.trace", bytes), trace);
  return trace;
}

inline std::vector<Kind> kindsOf(const Trace& trace, GId g) {
  std::vector<Kind> kinds;
  for (const Event& event : trace.events) {
    if (event.g == g) kinds.push_back(event.kind());
  }
  return kinds;
}

inline State stateAt(const Trace& trace, Time time) {
  State state;
  for (const Event& event : trace.events) {
    if (event.t <= time) state.apply(event);
  }
  return state;
}

// A tick is a nanosecond, and the trace begins at tick kOrigin.
class GoFile {
 public:
  using Type = gotrace::Type;
  static constexpr std::uint64_t kOrigin = 1'000'000;
  static constexpr std::uint64_t kFirstSecond = 1'700'000'000;  // since 1970; the trace begins 5 ns into it
  static constexpr std::uint64_t kPRunning = 1, kPIdle = 2, kPSyscall = 3, kPAbandoned = 4;
  static constexpr std::uint64_t kRunning = 2, kSyscall = 3, kWaiting = 4;

  explicit GoFile(int version = 26, std::uint64_t firstGeneration = 1)
      : version_(version),
        generation_(firstGeneration),
        bytes_("go 1." + std::to_string(version) + " trace") {
    bytes_.resize(16);
  }

  // Thread 100 holds P0 and runs G1; the other Ps are idle.
  GoFile& boot(std::uint64_t procs = 2, Time at = 1) {
    add(100, at, Type::ProcStatus, {0, kPRunning}).add(100, at, Type::GoStatus, {1, 100, kRunning});
    add(100, at, Type::ProcsChange, {procs, 0});
    for (std::uint64_t p = 1; p < procs; ++p) add(100, at, Type::ProcStatus, {p, kPIdle});
    return *this;
  }

  GoFile& add(std::uint64_t thread, Time at, Type type, std::initializer_list<std::uint64_t> args = {}) {
    std::vector<Batch>& batches = threads_[thread];
    if (batches.empty() || batches.back().payload.size() > 60'000 || at < batches.back().last)
      batches.push_back({at, at, ""});
    Batch& batch = batches.back();
    batch.payload += record(type, {static_cast<std::uint64_t>(at - batch.last)}) + numbers(args);
    batch.last = at;
    return *this;
  }

  GoFile& sample(std::uint64_t thread, Time at, std::uint64_t p, std::uint64_t g, std::uint64_t stack) {
    samples_ += record(Type::CpuSample, {kOrigin + static_cast<std::uint64_t>(at), thread, p, g, stack});
    return *this;
  }

  std::uint64_t string(const std::string& text) {
    const auto [place, added] = stringIds_.try_emplace(text, stringIds_.size() + 1);
    if (added) strings_ += record(Type::String, {place->second, text.size()}) + text;
    return place->second;
  }

  // Innermost first.
  std::uint64_t stack(const std::vector<std::string>& functions) {
    stacks_ += record(Type::Stack, {++stackCount_, functions.size()});
    for (const std::string& function : functions)
      stacks_ += numbers({string(function), string(function), string("x.go"), 7});
    return stackCount_;
  }

  // In the runtime's order: the tables come last.
  GoFile& endGeneration() {
    const std::string frequency = record(Type::Frequency, {1'000'000'000});
    addBatch(gotrace::kNoThread, 0,
             version_ < 25
                 ? frequency
                 : record(Type::Sync) + frequency + record(Type::ClockSnapshot, {0, 0, kFirstSecond, 5}));
    for (const auto& [thread, batches] : threads_) {
      for (const Batch& batch : batches) addBatch(thread, batch.base, batch.payload);
    }
    if (!samples_.empty()) addBatch(gotrace::kNoThread, 0, record(Type::CpuSamples) + samples_);
    if (!stacks_.empty()) addBatch(gotrace::kNoThread, 0, record(Type::Stacks) + stacks_);
    if (!strings_.empty()) addBatch(gotrace::kNoThread, 0, record(Type::Strings) + strings_);
    if (version_ >= 26) bytes_ += record(Type::EndOfGeneration);
    threads_.clear();
    stringIds_.clear();
    strings_ = stacks_ = samples_ = "";
    stackCount_ = 0;
    ++generation_;
    return *this;
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  Trace import() { return importBytes(endGeneration().bytes()); }

 private:
  struct Batch {
    Time base = 0;
    Time last = 0;
    std::string payload;
  };

  static std::string numbers(std::initializer_list<std::uint64_t> values) {
    std::string bytes;
    for (std::uint64_t value : values) {
      for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
      bytes += static_cast<char>(value);
    }
    return bytes;
  }
  static std::string record(Type type, std::initializer_list<std::uint64_t> values = {}) {
    return static_cast<char>(type) + numbers(values);
  }
  void addBatch(std::uint64_t thread, Time base, const std::string& payload) {
    bytes_ += record(Type::EventBatch,
                     {generation_, thread, kOrigin + static_cast<std::uint64_t>(base), payload.size()}) +
              payload;
  }

  int version_;
  std::uint64_t generation_;
  std::string bytes_;
  std::map<std::uint64_t, std::vector<Batch>> threads_;
  std::map<std::string, std::uint64_t> stringIds_;
  std::string strings_, stacks_, samples_;
  std::uint64_t stackCount_ = 0;
};

}  // namespace gmpsim::test
