#include "core/trace/event_codec.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/base/error.hpp"

namespace gmpsim {
namespace {

constexpr std::size_t kControlBytes = 3;
constexpr std::size_t kMostValueBytes = 2 * sizeof(std::uint32_t) + sizeof(CodecHistory::Lanes);
constexpr unsigned kStepLengthBits = 0xf, kNewGShift = 4, kNewPlaceShift = 5;

// Writes the value in any case, and keeps it only if it differs from `last`.
template <class T>
[[gnu::always_inline]] inline unsigned putIfNew(char*& to, T value, T& last) {
  const unsigned differs = value != last ? 1 : 0;
  std::memcpy(to, &value, sizeof value);
  to += differs * sizeof value;
  last = value;
  return differs;
}

template <class T>
[[gnu::always_inline]] inline void takeIfNew(const char*& from, unsigned differs, T& last) {
  last ^= static_cast<T>((loadBytes<T>(from) ^ last) & (0U - differs));
  from += differs * sizeof last;
}

// The four lanes of a word are handled at once. A `set` has bit 0 of each lane that is stored; multiplying it
// by kRunningSum gives, in each lane, the bytes stored up to and including that lane.
constexpr std::uint64_t kLaneOnes = 0x0001'0001'0001'0001, kRunningSum = 2 * kLaneOnes;
constexpr std::uint64_t kGatherBits = 0x0001'0002'0004'0008, kScatterBits = 0x0000'2000'4000'8001;

// Gives a bit for each lane that differs from `last`.
[[gnu::always_inline]] inline unsigned putNewLanes(char*& to, std::uint64_t word, std::uint64_t& last) {
  constexpr std::uint64_t kBelowTop = 0x7fff * kLaneOnes;
  const std::uint64_t difference = word ^ std::exchange(last, word);
  const std::uint64_t set = (((difference & kBelowTop) + kBelowTop) | difference) >> 15 & kLaneOnes;
  const std::uint64_t ends = set * kRunningSum;
#pragma GCC unroll 4
  for (int shift = 0; shift < 64; shift += 16) {
    const auto lane = static_cast<std::uint16_t>(word >> shift);
    std::memcpy(to + static_cast<std::uint16_t>(ends << 16 >> shift), &lane, sizeof lane);
  }
  to += ends >> 48;
  return static_cast<unsigned>(set * kGatherBits >> 48);
}

[[gnu::always_inline]] inline std::uint64_t takeNewLanes(const char*& from, unsigned changed,
                                                         std::uint64_t& last) {
  const std::uint64_t set = changed * kScatterBits & kLaneOnes;
  const std::uint64_t ends = set * kRunningSum;
  std::uint64_t word = 0;
#pragma GCC unroll 4
  for (int shift = 0; shift < 64; shift += 16) {
    word |= std::uint64_t{loadBytes<std::uint16_t>(from + static_cast<std::uint16_t>(ends << 16 >> shift))}
            << shift;
  }
  from += ends >> 48;
  last ^= (word ^ last) & set * 0xffff;
  return last;
}

[[noreturn]] void failBlock() { throw Error("the events of this chunk do not fit their lengths"); }

}  // namespace

void BlockEncoder::add(std::span<const Event> events) {
  const auto roomAt = [&](std::vector<char>& stream, std::size_t used, std::size_t mostEach) {
    stream.resize(std::max(stream.size(), used + events.size() * mostEach));
    return stream.data() + used;
  };
  char* control = roomAt(control_, count_ * kControlBytes, kControlBytes);
  char* times = roomAt(times_, timeBytes_, sizeof(Time));
  char* values = roomAt(values_, valueBytes_, kMostValueBytes);
  auto lastTime = static_cast<std::uint64_t>(history_.t);
  GId lastG = history_.g;
  std::uint32_t lastPlace = history_.place;
  for (const Event event : events) {
    const std::uint64_t step = static_cast<std::uint64_t>(event.t) - lastTime;
    lastTime += step;
    const unsigned stepLength = step == 0 ? 0 : static_cast<unsigned>(71 - std::countl_zero(step | 1)) / 8;
    std::memcpy(times, &step, sizeof step);
    times += stepLength;

    unsigned flags = stepLength | putIfNew(values, event.g, lastG) << kNewGShift;
    flags |= putIfNew(values, std::uint32_t{event.m} << 16 | event.p, lastPlace) << kNewPlaceShift;
    const field::Bits fields = event.bits() >> field::kFirstBit;
    CodecHistory::Lanes& last = history_.lanes[event.low & 0xff];
    unsigned changed = putNewLanes(values, static_cast<std::uint64_t>(fields), last[0]);
    changed |= putNewLanes(values, static_cast<std::uint64_t>(fields >> 64), last[1]) << 4;
    *control++ = static_cast<char>(event.low);
    *control++ = static_cast<char>(changed);
    *control++ = static_cast<char>(flags);
  }
  history_.t = static_cast<Time>(lastTime);
  history_.g = lastG;
  history_.place = lastPlace;
  count_ += events.size();
  timeBytes_ = static_cast<std::size_t>(times - times_.data());
  valueBytes_ = static_cast<std::size_t>(values - values_.data());
}

void BlockEncoder::finish(std::string& out) {
  appendBytes(out, static_cast<std::uint32_t>(count_));
  appendBytes(out, static_cast<std::uint32_t>(timeBytes_));
  out.append(control_.data(), count_ * kControlBytes);
  out.append(times_.data(), timeBytes_);
  out.append(values_.data(), valueBytes_);
  history_ = {};
  count_ = 0;
  timeBytes_ = 0;
  valueBytes_ = 0;
}

BlockDecoder::BlockDecoder(std::string_view block) {
  constexpr std::size_t kLengths = 2 * sizeof(std::uint32_t);
  if (block.size() < kLengths) failBlock();
  const std::size_t count = loadBytes<std::uint32_t>(block.data());
  const std::size_t timeBytes = loadBytes<std::uint32_t>(block.data() + sizeof(std::uint32_t));
  // In 64 bits, since a damaged length could make the sum wrap round where a size has 32.
  const std::uint64_t needed = std::uint64_t{kLengths + count * kControlBytes} + timeBytes;
  if (count > kMostBlockEvents || needed > block.size()) failBlock();
  control_ = block.substr(kLengths, count * kControlBytes);
  times_ = control_.data() + control_.size();
  timesEnd_ = times_ + timeBytes;
  values_ = timesEnd_;
  valuesEnd_ = block.data() + block.size();
}

std::span<const Event> BlockDecoder::next(std::span<Event> room) {
  room = room.first(std::min(room.size(), control_.size() / kControlBytes));
  if (room.empty() && (times_ != timesEnd_ || values_ != valuesEnd_)) failBlock();
  const char* control = control_.data();
  const char* times = times_;
  const char* values = values_;
  auto time = static_cast<std::uint64_t>(history_.t);
  GId g = history_.g;
  std::uint32_t place = history_.place;
  for (Event& event : room) {
    const unsigned kind = loadBytes<std::uint8_t>(control++);
    const unsigned changed = loadBytes<std::uint8_t>(control++);
    const unsigned flags = loadBytes<std::uint8_t>(control++);
    const unsigned stepLength = flags & kStepLengthBits;
    if (stepLength > sizeof time || times > timesEnd_ || values > valuesEnd_) failBlock();
    time += loadBytes<std::uint64_t>(times) & ~(~std::uint64_t{0} << (4 * stepLength) << (4 * stepLength));
    times += stepLength;

    takeIfNew(values, flags >> kNewGShift & 1, g);
    takeIfNew(values, flags >> kNewPlaceShift & 1, place);
    CodecHistory::Lanes& last = history_.lanes[kind];
    const CodecHistory::Lanes fields{takeNewLanes(values, changed & 0xf, last[0]),
                                     takeNewLanes(values, changed >> 4, last[1])};
    event = {static_cast<Time>(time),
             g,
             static_cast<MId>(place >> 16),
             static_cast<PId>(place),
             fields[0] << field::kFirstBit | kind,
             fields[1] << field::kFirstBit | fields[0] >> (64 - field::kFirstBit)};
  }
  control_.remove_prefix(room.size() * kControlBytes);
  times_ = times;
  values_ = values;
  history_.t = static_cast<Time>(time);
  history_.g = g;
  history_.place = place;
  return room;
}

}  // namespace gmpsim
