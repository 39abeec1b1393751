// A set of small numbers, such as those of CPUs or Ps, that is quick to search when there are hundreds.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace gmpsim {

class IndexSet {
 public:
  // Members must be below `limit`.
  explicit IndexSet(std::uint32_t limit = 0) { raiseLimit(limit); }
  void raiseLimit(std::uint32_t limit) {
    const std::size_t words = (limit + kWordBits - 1) / kWordBits;
    if (words > words_.size()) words_.resize(words);
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool has(std::uint32_t index) const {
    return (words_[index / kWordBits] >> index % kWordBits & 1) != 0;
  }
  // With no branch, since whether it changes anything is hard to predict.
  void set(std::uint32_t index, bool member) {
    const bool was = has(index);
    words_[index / kWordBits] ^= static_cast<std::uint64_t>(was != member) << index % kWordBits;
    size_ += static_cast<std::uint32_t>(member) - static_cast<std::uint32_t>(was);
  }
  // The lowest member that is not below `from`.
  [[nodiscard]] std::optional<std::uint32_t> lowestFrom(std::uint32_t from) const {
    for (std::uint32_t word = from / kWordBits; word < words_.size(); ++word) {
      const std::uint32_t skipped = word == from / kWordBits ? from % kWordBits : 0;
      const std::uint64_t bits = words_[word] >> skipped << skipped;
      if (bits != 0) return lowestOf(word, bits);
    }
    return std::nullopt;
  }
  // The next member after `index`, going round.
  [[nodiscard]] std::optional<std::uint32_t> nextAfter(std::uint32_t index) const {
    const std::optional<std::uint32_t> higher = lowestFrom(index + 1);
    return higher ? higher : lowestFrom(0);
  }
  // From the lowest up. `visit` may take out the member that it is given.
  template <class Visit>
  void forEach(const Visit& visit) const {
    for (std::uint32_t word = 0, left = size_; left > 0; ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1, --left)
        visit(lowestOf(word, bits));
    }
  }

 private:
  static constexpr std::uint32_t kWordBits = 64;

  static std::uint32_t lowestOf(std::uint32_t word, std::uint64_t bits) {
    return word * kWordBits + static_cast<std::uint32_t>(std::countr_zero(bits));
  }

  std::vector<std::uint64_t> words_;
  std::uint32_t size_ = 0;
};

}  // namespace gmpsim
