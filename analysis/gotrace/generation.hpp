// One generation of a Go trace, the self-contained slice that is loaded and decoded at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/gotrace/wire.hpp"
#include "core/base/size.hpp"

namespace gmpsim::gotrace {

struct Frame {
  std::uint64_t function = 0;  // string ids
  std::uint64_t file = 0;
  std::uint64_t line = 0;
};

// The strings or the stacks of a generation. Id 0 is the empty value.
template <class Value>
class IdTable {
 public:
  struct Entry {
    std::uint64_t id = 0;
    std::uint64_t position = 0;
    Value value{};
  };

  void add(Entry entry) { entries_.push_back(std::move(entry)); }
  // After the last add.
  void seal(const std::string& what) {
    std::stable_sort(entries_.begin(), entries_.end(),
                     [](const Entry& a, const Entry& b) { return a.id < b.id; });
    for (std::size_t i = 1; i < entries_.size(); ++i) {
      const Entry& entry = entries_[i];
      if (entry.id == entries_[i - 1].id)
        throw BrokenTrace(entry.position, what + " " + std::to_string(entry.id) + " is defined twice");
    }
  }

  // The index of `id`, or size() if it is not defined. The runtime numbers from 1 with few gaps.
  [[nodiscard]] std::size_t find(std::uint64_t id) const {
    if (id < entries_.size() && entries_[toSize(id)].id == id) return toSize(id);
    const auto found = std::partition_point(entries_.begin(), entries_.end(),
                                            [id](const Entry& entry) { return entry.id < id; });
    return found != entries_.end() && found->id == id ? static_cast<std::size_t>(found - entries_.begin())
                                                      : size();
  }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const Value& operator[](std::size_t index) const { return entries_[index].value; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_{Entry{}};
};

struct EventBatch {
  std::uint64_t baseTicks = 0;
  Payload payload;
};

struct CpuSample {
  std::uint64_t position = 0;
  std::uint64_t ticks = 0;
  std::uint64_t thread = 0;
  std::uint64_t proc = 0;  // all ones for none
  std::uint64_t goid = 0;
  std::uint64_t stack = 0;  // an id, until the generation is sealed; then an index
};

// The time of day at one reading of the trace's clock.
struct ClockSnapshot {
  std::uint64_t ticks = 0;
  std::uint64_t unixNanos = 0;
};

struct Generation {
  Generation() = default;
  Generation(const Generation&) = delete;  // the views below point into `storage`
  Generation& operator=(const Generation&) = delete;

  std::uint64_t number = 0;
  std::uint64_t begin = 0;  // its extent in the file
  std::uint64_t end = 0;
  std::uint64_t firstTicks = ~std::uint64_t{0};
  double tickNanoseconds = 0;
  std::optional<ClockSnapshot> snapshot;  // from Go 1.25 on

  std::map<std::uint64_t, std::vector<EventBatch>> threads;  // by the kernel's thread id
  IdTable<std::string_view> strings;
  IdTable<std::vector<Frame>> stacks;  // innermost frame first
  std::vector<CpuSample> samples;      // earliest first
  std::deque<std::string> storage;

  // The id must be defined, as those of frames are.
  [[nodiscard]] std::string_view string(std::uint64_t id) const { return strings[strings.find(id)]; }
};

}  // namespace gmpsim::gotrace
