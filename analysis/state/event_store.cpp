#include "analysis/state/event_store.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/packed_log.hpp"

namespace gmpsim {

EventStore::EventStore() : goroutineFields_(Event::kInferredBit) {
  for (const KindInfo& info : allKinds()) {
    for (const FieldInfo& field : info.fields) {
      if (field.type != FieldType::G) continue;
      const FieldInfo*& known = goroutineFields_[static_cast<std::size_t>(info.kind)];
      GMPSIM_CHECK(known == nullptr, "an outline has room for one goroutine among the fields of an event");
      known = &field;
    }
  }
}

void EventStore::write(std::span<const Event> events) {
  while (!events.empty()) {
    const std::span<const Event> part =
        events.first(std::min(events.size(), kBlockEvents - encoder_.count()));
    if (encoder_.count() == 0) open_ = {part.front().t};
    if (size_ % kStretchEvents == 0) summaries_.emplace_back();
    addToOutline(part);
    summaries_.back().add(part);
    encoder_.add(part);
    size_ += part.size();
    lastTime_ = part.back().t;
    if (encoder_.count() == kBlockEvents) closeBlock();
    events = events.subspan(part.size());
  }
}

void EventStore::end() {
  if (encoder_.count() > 0) closeBlock();
}

void EventStore::addToOutline(std::span<const Event> events) {
  for (const Event& event : events) {
    const auto kind = static_cast<std::size_t>(event.kind());
    open_.kinds[kind] = true;
    open_.goroutines[event.g % Outline::kGoroutineBits] = true;
    if (const FieldInfo* field = goroutineFields_[kind])
      open_.goroutines[static_cast<GId>(field->get(event)) % Outline::kGoroutineBits] = true;
  }
}

void EventStore::closeBlock() {
  constexpr std::size_t kPageBytes = std::size_t{1} << 20;
  packed_.clear();
  encoder_.finish(packed_);
  if (pages_.empty() || pages_.back().size() + packed_.size() + kDecoderSlack > kPageBytes)
    pages_.emplace_back().reserve(kPageBytes);
  std::string& page = pages_.back();
  page += packed_;
  blocks_.push_back({open_, std::string_view(page).substr(page.size() - packed_.size())});
}

std::span<const Event> EventStore::unpack(std::size_t block, std::span<Event> room) const {
  return BlockDecoder(blocks_[block].bytes).next(room);
}

std::span<const Event> EventReader::block(std::size_t number) const {
  Unpacked& cached = cache_[number % cache_.size()];
  if (cached.number != number) {
    cached.events.resize(EventStore::kBlockEvents);
    cached.events.resize(store_->unpack(number, cached.events).size());
    cached.number = number;
  }
  return cached.events;
}

std::size_t EventReader::countAt(Time time) const {
  const std::size_t begun =
      firstWhere(store_->blocks(), [&](std::size_t i) { return store_->outline(i).firstTime > time; });
  if (begun == 0) return 0;
  const std::span<const Event> events = block(begun - 1);
  return (begun - 1) * EventStore::kBlockEvents +
         firstWhere(events.size(), [&](std::size_t i) { return events[i].t > time; });
}

}  // namespace gmpsim
