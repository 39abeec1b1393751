// A column packs well if its values are close together. So times are kept as distances from the record's own,
// and "none", which would be far from all others, as 0 or -1.
#include "analysis/explain/history_records.hpp"

#include <bit>

namespace gmpsim {
namespace {

// For an id or an index whose largest value stands for none.
template <class Id>
std::int64_t packId(Id id) {
  return static_cast<std::int64_t>(static_cast<Id>(id + 1));
}
template <class Id>
Id unpackId(std::int64_t packed) {
  return static_cast<Id>(packed - 1);
}

std::int64_t packLink(GSpanId link, std::size_t index) {
  return link == kNoGSpan ? 0 : static_cast<std::int64_t>(index) - link;
}
GSpanId unpackLink(std::int64_t packed, std::size_t index) {
  return packed == 0 ? kNoGSpan : static_cast<GSpanId>(static_cast<std::int64_t>(index) - packed);
}

std::int64_t packLater(Time time, Time from) { return time == kForever ? -1 : std::max(time, from) - from; }
Time unpackLater(std::int64_t packed, Time from) { return packed == -1 ? kForever : from + packed; }

}  // namespace

std::size_t SpanCodec::ShapeHash::operator()(const SpanShape& shape) const {
  std::uint64_t hash = 0;
  for (const std::uint32_t word : std::bit_cast<std::array<std::uint32_t, sizeof(SpanShape) / 4>>(shape))
    hash = (hash + word) * 0x9e3779b97f4a7c15;
  return hash >> 32;
}

std::uint32_t SpanCodec::numberOf(const SpanShape& shape) {
  std::uint32_t& likely = lately_[ShapeHash()(shape) % lately_.size()];
  if (likely < shapes_.size() && shapes_[likely] == shape) return likely;
  const auto [entry, added] = numbers_.try_emplace(shape, shapes_.size());
  if (added) shapes_.push_back(shape);
  likely = entry->second;
  return likely;
}

SpanCodec::Row SpanCodec::pack(const LinkedSpan& span, std::size_t index) {
  return {numberOf(span),
          span.g,
          span.from,
          packLater(span.split, span.from),
          packId(span.event),
          packLink(span.previous, index),
          packLink(span.other, index),
          packId(span.m),
          packId(span.p)};
}

LinkedSpan SpanCodec::unpack(const Row& row, std::size_t index) const {
  const auto [shape, g, from, split, event, previous, other, m, p] = row;
  return {shapes_[static_cast<std::size_t>(shape)],
          static_cast<GId>(g),
          from,
          unpackLater(split, from),
          unpackId<EventIndex>(event),
          unpackLink(previous, index),
          unpackLink(other, index),
          unpackId<MId>(m),
          unpackId<PId>(p)};
}

OccupancyCodec::Row OccupancyCodec::pack(const Occupancy& occupancy, std::size_t /*index*/) {
  return {occupancy.from, packLater(occupancy.to, occupancy.from), packId(occupancy.last),
          static_cast<int>(occupancy.found) * 2 + int{occupancy.blocked}};
}

Occupancy OccupancyCodec::unpack(const Row& row, std::size_t /*index*/) {
  const auto [from, to, last, how] = row;
  return {from, unpackLater(to, from), unpackId<GSpanId>(last), static_cast<FindOutcome>(how / 2),
          how % 2 == 1};
}

SubjectCodec::Row SubjectCodec::pack(const Subject& subject, std::size_t /*index*/) {
  const Time start = subject.start;
  const int how = static_cast<int>(subject.error) << 4 | static_cast<int>(subject.ending) << 2 |
                  static_cast<int>(subject.kind);
  return {subject.end(),
          subject.latency,
          how,
          subject.group,
          packId(subject.connection),
          subject.g,
          subject.unpolled,
          subject.mostUnpolled,
          subject.handlerG,
          subject.handedOver,
          subject.parent,
          packId(subject.startEvent),
          packId(subject.endEvent),
          packId(subject.anchor),
          packId(subject.handlerAnchor),
          subject.sent - start,
          subject.reached - start,
          subject.end() - subject.left,
          std::max(subject.earlierLeft, start) - start};
}

Subject SubjectCodec::unpack(const Row& row, std::size_t /*index*/) {
  const auto [end, latency, how, group, connection, g, unpolled, mostUnpolled, handlerG, handedOver, parent,
              startEvent, endEvent, anchor, handlerAnchor, sent, reached, left, earlierLeft] = row;
  const Time start = end - latency;
  const Work work{start,
                  latency,
                  static_cast<WorkKind>(how & 3),
                  static_cast<Ending>(how >> 2 & 3),
                  static_cast<IoError>(how >> 4),
                  static_cast<std::uint32_t>(group),
                  unpackId<ConnectionId>(connection),
                  static_cast<GId>(g),
                  unpolled,
                  mostUnpolled,
                  static_cast<GId>(handlerG),
                  handedOver,
                  static_cast<NameId>(parent)};
  return {work,
          unpackId<EventIndex>(startEvent),
          unpackId<EventIndex>(endEvent),
          unpackId<GSpanId>(anchor),
          unpackId<GSpanId>(handlerAnchor),
          start + sent,
          start + reached,
          end - left,
          start + earlierLeft};
}

}  // namespace gmpsim
