// A growing table of numbers in a third of the memory. Neighbouring rows are alike, so each
// full block of them keeps only the bits by which a column differs from its least value there.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/base/first_where.hpp"

namespace gmpsim {

template <std::size_t Columns>
class PackedRows {
 public:
  using Row = std::array<std::int64_t, Columns>;

  [[nodiscard]] std::size_t size() const { return blocks_.size() * kRows + open_.size(); }

  void append(const Row& row) {
    if (open_.size() == kRows) pack();
    open_.push_back(row);
  }
  // The table is not empty.
  [[nodiscard]] const Row& last() const { return open_.back(); }

  [[nodiscard]] std::int64_t at(std::size_t row, std::size_t column) const {
    if (row / kRows == blocks_.size()) return open_[row % kRows][column];
    const Block& block = blocks_[row / kRows];
    const std::size_t width = block.ends[column + 1] - block.ends[column];
    if (width == 0) return block.least[column];
    const std::size_t bit = row % kRows * width;
    const std::uint64_t* word = &words_[block.firstWord + block.ends[column] + bit / 64];
    std::uint64_t bits = word[0] >> (bit % 64);
    if (bit % 64 + width > 64) bits |= word[1] << (64 - bit % 64);
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(block.least[column]) +
                                     (bits & (~std::uint64_t{0} >> (64 - width))));
  }

  [[nodiscard]] Row row(std::size_t index) const {
    Row values;
    for (std::size_t column = 0; column < Columns; ++column) values[column] = at(index, column);
    return values;
  }
  // Gives back the room that was kept for more rows.
  void shrink() {
    blocks_.shrink_to_fit();
    words_.shrink_to_fit();
  }

  // For a column that never falls: the first row from `low` to `high` whose value is above `value`, or
  // `high`.
  [[nodiscard]] std::size_t firstAbove(std::size_t column, std::int64_t value, std::size_t low,
                                       std::size_t high) const {
    if (low >= high) return low;
    return low + firstWhere(high - low, [&](std::size_t i) { return at(low + i, column) > value; });
  }

 private:
  static constexpr std::size_t kRows = 64;  // so a column that is N bits wide takes N words

  using Words = std::conditional_t<(Columns * 64 < 256), std::uint8_t, std::uint16_t>;

  struct Block {
    Row least;
    std::uint32_t firstWord;
    std::array<Words, Columns + 1> ends;  // in words: 0, then where each column ends
  };

  void pack() {
    Block block{open_[0], static_cast<std::uint32_t>(words_.size()), {}};
    for (std::size_t column = 0; column < Columns; ++column) {
      std::int64_t most = block.least[column];
      for (const Row& row : open_) {
        block.least[column] = std::min(block.least[column], row[column]);
        most = std::max(most, row[column]);
      }
      const auto above = [least = static_cast<std::uint64_t>(block.least[column])](std::int64_t value) {
        return static_cast<std::uint64_t>(value) - least;
      };
      const auto width = static_cast<std::size_t>(std::bit_width(above(most)));
      block.ends[column + 1] = static_cast<Words>(block.ends[column] + width);
      __uint128_t pending = 0;
      std::size_t filled = 0;
      for (std::size_t row = 0; row < kRows && width > 0; ++row) {
        pending |= static_cast<__uint128_t>(above(open_[row][column])) << filled;
        filled += width;
        if (filled < 64) continue;
        words_.push_back(static_cast<std::uint64_t>(pending));
        pending >>= 64;
        filled -= 64;
      }
    }
    blocks_.push_back(block);
    open_.clear();
  }

  std::vector<Block> blocks_;
  std::vector<std::uint64_t> words_;
  std::vector<Row> open_;
};

}  // namespace gmpsim
