// A packed log against a plain vector.
#include "core/base/packed_log.hpp"

#include <doctest/doctest.h>

#include "core/base/random.hpp"

namespace gmpsim {
namespace {

struct PairCodec {
  using Value = std::pair<std::int64_t, std::int64_t>;
  using Row = std::array<std::int64_t, 2>;

  static Row pack(const Value& value, std::size_t index) {
    return {value.first - static_cast<std::int64_t>(index), value.second};
  }
  static Value unpack(const Row& row, std::size_t index) {
    return {row[0] + static_cast<std::int64_t>(index), row[1]};
  }
};

TEST_CASE("a packed log holds what a vector does, through changes to records of any age") {
  PackedLog<PairCodec, 16> log;
  std::vector<PairCodec::Value> plain;
  Random random(7);
  for (std::int64_t i = 0; i < 300'000; ++i) {  // past its first page
    const auto wide = static_cast<std::int64_t>(random.next()) >> random.below(64);
    plain.push_back(log.append({i + static_cast<std::int64_t>(random.below(9)), wide}));
    if (i % 50 != 0) continue;
    const std::size_t changed = plain.size() - 1 - random.below(std::min<std::size_t>(plain.size(), 40));
    ++log.edit(changed).first;
    ++plain[changed].first;
  }
  std::vector<PairCodec::Value> read;
  for (const PairCodec::Value& value : log) read.push_back(value);
  CHECK((read == plain));
}

}  // namespace
}  // namespace gmpsim
