#include "analysis/gotrace/reader.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

#include "analysis/gotrace/cursor.hpp"
#include "analysis/gotrace/import.hpp"
#include "core/base/size.hpp"
#include "core/base/text.hpp"

namespace gmpsim::gotrace {
namespace {

void expectRecord(Payload& payload, Type type, std::string_view what) {
  if (payload.type() != type)
    throw BrokenTrace(payload.position() - 1, fmt::format("a batch of {} holds something else", what));
}

std::uint64_t boundedNumber(Payload& payload, std::uint64_t most, std::string_view what) {
  const std::uint64_t position = payload.position();
  const std::uint64_t number = payload.number();
  if (number > most) throw BrokenTrace(position, fmt::format("{} {}; the most is {}", number, what, most));
  return number;
}

void readStrings(Generation& generation, Payload payload) {
  while (!payload.empty()) {
    const std::uint64_t position = payload.position();
    expectRecord(payload, Type::String, "strings");
    const std::uint64_t id = payload.number();
    generation.strings.add(
        {id, position, payload.text(boundedNumber(payload, kMaxStringBytes, "bytes in a string"))});
  }
}

void readStacks(Generation& generation, Payload payload) {
  while (!payload.empty()) {
    const std::uint64_t position = payload.position();
    expectRecord(payload, Type::Stack, "stacks");
    const std::uint64_t id = payload.number();
    std::vector<Frame> frames(toSize(boundedNumber(payload, kMaxFrames, "frames in a stack")));
    for (Frame& frame : frames) {
      payload.number();  // the program counter
      frame = {payload.number(), payload.number(), payload.number()};
    }
    generation.stacks.add({id, position, std::move(frames)});
  }
}

void readSamples(Generation& generation, Payload payload) {
  while (!payload.empty()) {
    const std::uint64_t position = payload.position();
    expectRecord(payload, Type::CpuSample, "CPU samples");
    generation.samples.push_back(
        {position, payload.number(), payload.number(), payload.number(), payload.number(), payload.number()});
  }
}

void sealSamples(Generation& generation) {
  for (CpuSample& sample : generation.samples) {
    const std::size_t index = generation.stacks.find(sample.stack);
    if (index == generation.stacks.size())
      throw MissingPart(sample.position,
                        fmt::format("a CPU sample uses the undefined stack {}", sample.stack));
    sample.stack = index;
  }
  std::stable_sort(generation.samples.begin(), generation.samples.end(),
                   [](const CpuSample& a, const CpuSample& b) { return a.ticks < b.ticks; });
}

ClockSnapshot readSnapshot(Payload& payload, std::uint64_t baseTicks) {
  const std::uint64_t ticks = baseTicks + payload.number();
  payload.number();  // the monotonic clock
  const std::uint64_t seconds = payload.number();
  return {ticks, seconds * kSecond + payload.number()};
}

void readClock(Generation& generation, Payload payload, std::uint64_t baseTicks) {
  while (!payload.empty()) {
    const std::uint64_t position = payload.position();
    const Type type = payload.type();
    if (type == Type::Frequency && generation.tickNanoseconds == 0) {
      const std::uint64_t frequency = payload.number();
      if (frequency == 0) throw BrokenTrace(position, "the clock's frequency is zero");
      generation.tickNanoseconds = 1e9 / static_cast<double>(frequency);
    } else if (type == Type::ClockSnapshot && !generation.snapshot) {
      generation.snapshot = readSnapshot(payload, baseTicks);
    } else {
      throw BrokenTrace(position,
                        "a generation has one frequency and one clock snapshot, and this is neither");
    }
  }
}

}  // namespace

GenerationReader::GenerationReader(InputFile& in) : in_(in) {
  constexpr std::size_t kHeaderBytes = 16;
  std::string header(in.peek(kHeaderBytes).substr(0, kHeaderBytes));
  in.skip(header.size());
  header.resize(kHeaderBytes);
  const char* rest =
      std::from_chars(header.data() + kGoTracePrefix.size(), header.data() + header.size(), version_).ptr;
  if (!looksLikeGoTrace(header) || !std::string_view(rest).starts_with(" trace"))
    throw BrokenTrace(0, "not a Go execution trace, which begins with \"go 1.NN trace\"");
  if (version_ < 22) {
    throw BrokenTrace(
        0, fmt::format("the trace format of Go 1.{} is too old: record the trace with Go 1.22 to 1.26",
                       version_));
  }
  // Go 1.24 writes the format of 1.23.
  if (version_ > 26 || version_ == 24) {
    throw BrokenTrace(
        0, fmt::format("the trace format of Go 1.{} is not known: gmpsim reads what Go 1.22 to 1.26 write",
                       version_));
  }
}

std::string GenerationReader::writtenBy() const {
  return version_ == 23 ? "Go 1.23 or 1.24" : fmt::format("Go 1.{}", version_);
}

std::uint8_t GenerationReader::readByte() {
  const std::string_view rest = in_.peek(1);
  if (rest.empty()) {
    cutShort_ = true;
    return 0;
  }
  in_.skip(1);
  return static_cast<std::uint8_t>(rest.front());
}

// 0 if the file ends first.
std::uint64_t GenerationReader::readNumber() {
  std::uint64_t value = 0;
  for (int index = 0;; ++index) {
    const std::uint8_t byte = readByte();
    if (takeVarintByte(value, index, byte, in_.position())) return cutShort_ ? 0 : value;
  }
}

std::optional<GenerationReader::Batch> GenerationReader::readBatch() {
  if (spilled_) return std::exchange(spilled_, std::nullopt);
  if (in_.peek(1).empty()) return std::nullopt;
  Batch batch{.begin = in_.position()};
  batch.type = static_cast<Type>(readByte());
  if (batch.type == Type::EndOfGeneration && marksEnds()) return batch;
  if (batch.type == Type::ExperimentalBatch) {
    readByte();
  } else if (batch.type != Type::EventBatch) {
    throw BrokenTrace(batch.begin, fmt::format("a batch should begin here, not a record of type {}",
                                               static_cast<int>(batch.type)));
  }
  batch.generation = readNumber();
  batch.thread = readNumber();
  batch.baseTicks = readNumber();
  const std::uint64_t length = readNumber();
  if (length > kMaxBatchBytes)
    throw BrokenTrace(batch.begin,
                      fmt::format("{} bytes in a batch; the most is {}", length, kMaxBatchBytes));
  batch.payloadPosition = in_.position();
  batch.payload = in_.peek(toSize(length)).substr(0, toSize(length));
  in_.skip(batch.payload.size());
  if (batch.payload.size() < length) cutShort_ = true;
  return batch;
}

std::unique_ptr<Generation> GenerationReader::next() {
  if (cutShort_) return nullptr;
  auto generation = std::make_unique<Generation>();
  while (std::optional<Batch> batch = readBatch()) {
    if (cutShort_) {
      const bool cutsThisOne =
          marksEnds() || generation->number == 0 || batch->generation == generation->number;
      return cutsThisOne ? nullptr : keepIfWhole(std::move(generation));
    }
    const bool beginsNext =
        !marksEnds() && generation->number != 0 && batch->generation == generation->number + 1;
    if (generation->number == 0) generation->begin = batch->begin;
    if (beginsNext || batch->type == Type::EndOfGeneration) {
      if (beginsNext) spilled_ = std::move(batch);
      seal(*generation);
      anyReturned_ = true;
      return generation;
    }
    add(*generation, std::move(*batch));
    generation->end = in_.position();
  }
  if (generation->number == 0) return nullptr;
  if (!marksEnds()) return keepIfWhole(std::move(generation));
  cutShort_ = true;
  return nullptr;
}

void GenerationReader::add(Generation& generation, Batch batch) const {
  if (batch.generation == 0) throw BrokenTrace(batch.begin, "a batch belongs to generation 0");
  if (generation.number == 0) generation.number = batch.generation;
  if (batch.generation != generation.number) {
    throw BrokenTrace(batch.begin, fmt::format("a batch of generation {} lies inside generation {}",
                                               batch.generation, generation.number));
  }
  if (batch.begin - generation.begin > limits::kGenerationBytes) {
    throw BrokenTrace(batch.begin, fmt::format("a generation is larger than {}, which is gmpsim's limit",
                                               formatBytes(limits::kGenerationBytes)));
  }
  if (batch.baseTicks != 0) generation.firstTicks = std::min(generation.firstTicks, batch.baseTicks);
  if (batch.type == Type::ExperimentalBatch || batch.payload.empty()) return;

  const Payload whole(generation.storage.emplace_back(std::move(batch.payload)), batch.payloadPosition);
  Payload rest = whole;
  const Type first = rest.type();
  if (first == Type::Strings) {
    readStrings(generation, rest);
  } else if (first == Type::Stacks) {
    readStacks(generation, rest);
  } else if (first == (hasSyncBatch() ? Type::Sync : Type::Frequency)) {
    readClock(generation, hasSyncBatch() ? rest : whole, batch.baseTicks);
  } else if (first == Type::CpuSamples) {
    readSamples(generation, rest);
  } else {
    generation.threads[batch.thread].push_back({batch.baseTicks, whole});
    generation.firstTicks = std::min(generation.firstTicks, batch.baseTicks);
  }
}

void GenerationReader::seal(Generation& generation) const {
  if (generation.tickNanoseconds == 0 || (hasSyncBatch() && !generation.snapshot))
    throw MissingPart(generation.begin, "the generation that begins here lacks its clock");
  generation.strings.seal("string");
  generation.stacks.seal("stack");
  sealSamples(generation);
  for (const auto& stack : generation.stacks.entries()) {
    for (const Frame& frame : stack.value) {
      for (const std::uint64_t id : {frame.function, frame.file}) {
        if (generation.strings.find(id) == generation.strings.size())
          throw MissingPart(stack.position, fmt::format("a stack uses the undefined string {}", id));
      }
    }
  }
}

// Before Go 1.26 nothing marks the end of the last generation. The runtime writes the tables last, so one
// that was cut between two batches refers to something that is not there.
std::unique_ptr<Generation> GenerationReader::keepIfWhole(std::unique_ptr<Generation> generation) {
  try {
    seal(*generation);
    if (anyReturned_ && generation->threads.empty()) throw MissingPart(generation->begin, "no events");
    for (const auto& [thread, batches] : generation->threads) {
      for (Cursor cursor(*generation, batches, originOf(*generation)); cursor.next();) {
      }
    }
  } catch (const MissingPart&) {
    if (!anyReturned_) throw;
    cutShort_ = true;
    return nullptr;
  }
  return generation;
}

}  // namespace gmpsim::gotrace
