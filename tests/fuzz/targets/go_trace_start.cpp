// Makes a recorded Go trace small enough to be a seed.
#include <algorithm>
#include <set>

#include "analysis/gotrace/wire.hpp"
#include "tests/fuzz/support.hpp"

namespace gmpsim::fuzz {
namespace {

using gotrace::Payload;
using gotrace::Type;

constexpr std::size_t kGoHeaderBytes = 16;

// An event, a stack or a string.
struct GoRecord {
  std::string_view bytes;
  std::uint64_t key = 0;  // the time of an event, or the id of an entry
  std::vector<std::uint64_t> stacks, strings;
};

struct GoBatch {
  std::string_view head;  // without the length
  std::string_view payload;
  Type type = Type::EventBatch;  // or that of its table
  std::vector<GoRecord> records;
};

GoRecord readGoRecord(Payload& in, std::string_view payload, std::uint64_t& ticks) {
  const std::uint64_t begin = in.position();
  const Type type = in.type();
  GoRecord record{.key = in.number()};
  if (type == Type::String) {
    in.text(in.number());
  } else if (type == Type::Stack) {
    for (std::uint64_t frames = in.number(); frames > 0; --frames) {
      in.number();
      record.strings.push_back(in.number());
      record.strings.push_back(in.number());
      in.number();
    }
  } else {
    ticks += record.key;  // an event's time counts from the one before
    record.key = ticks;
    for (const char argument : layoutOf(type).arguments) {
      const std::uint64_t value = in.number();
      if (argument != 'n') (argument == 'k' ? record.stacks : record.strings).push_back(value);
    }
  }
  record.bytes = payload.substr(begin, in.position() - begin);
  return record;
}

std::vector<GoBatch> firstGenerationOf(std::string_view whole) {
  std::vector<GoBatch> batches;
  Payload file(whole.substr(kGoHeaderBytes), kGoHeaderBytes);
  for (std::uint64_t first = 0; !file.empty();) {
    const std::uint64_t begin = file.position();
    if (file.type() != Type::EventBatch) break;
    const std::uint64_t generation = file.number();
    if (batches.empty()) first = generation;
    if (generation != first) break;
    file.number();
    std::uint64_t ticks = file.number();
    GoBatch& batch = batches.emplace_back(GoBatch{whole.substr(begin, file.position() - begin)});
    batch.payload = file.text(file.number());
    if (batch.payload.empty()) continue;
    const auto opening = static_cast<Type>(batch.payload[0]);
    if (layoutOf(opening).name.empty()) batch.type = opening;
    Payload in(batch.payload, 0);
    if (batch.type == Type::Stacks || batch.type == Type::Strings) in.type();
    if (batch.type != Type::EventBatch && in.position() == 0) continue;
    while (!in.empty()) batch.records.push_back(readGoRecord(in, batch.payload, ticks));
  }
  return batches;
}

std::uint64_t timeOfEvent(const std::vector<GoBatch>& batches, std::size_t index) {
  std::vector<std::uint64_t> times;
  for (const GoBatch& batch : batches) {
    if (batch.type != Type::EventBatch) continue;
    for (const GoRecord& event : batch.records) times.push_back(event.key);
  }
  std::sort(times.begin(), times.end());
  return times.at(index);
}

std::string batchBytes(const GoBatch& batch, std::string_view payload) {
  std::string bytes(batch.head);
  std::size_t length = payload.size();
  for (; length >= 0x80; length >>= 7) bytes += static_cast<char>(length | 0x80);
  return bytes.append(1, static_cast<char>(length)).append(payload);
}

}  // namespace

std::string startOfGoTrace(std::string_view whole, std::size_t events) {
  const std::vector<GoBatch> batches = firstGenerationOf(whole);
  const std::uint64_t end = timeOfEvent(batches, events);
  std::string start(whole.substr(0, kGoHeaderBytes));
  for (const GoBatch& batch : batches) {
    if (batch.type == Type::Frequency || batch.type == Type::Sync) start += batchBytes(batch, batch.payload);
  }
  std::set<std::uint64_t> stacks, strings;
  // In this order, since each names entries of the later ones.
  for (const Type type : {Type::EventBatch, Type::Stacks, Type::Strings}) {
    for (const GoBatch& batch : batches) {
      if (batch.type != type) continue;
      std::string kept;
      for (const GoRecord& record : batch.records) {
        const std::set<std::uint64_t>& named = type == Type::Stacks ? stacks : strings;
        if (type == Type::EventBatch ? record.key >= end : !named.contains(record.key)) continue;
        kept += record.bytes;
        stacks.insert(record.stacks.begin(), record.stacks.end());
        strings.insert(record.strings.begin(), record.strings.end());
      }
      if (kept.empty()) continue;
      start += batchBytes(batch, type == Type::EventBatch ? kept : static_cast<char>(type) + kept);
    }
  }
  return start.starts_with("go 1.26") ? start + static_cast<char>(Type::EndOfGeneration) : start;
}

}  // namespace gmpsim::fuzz
