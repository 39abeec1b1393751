#include "core/base/spelling.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/text.hpp"

namespace gmpsim {
namespace {

constexpr std::size_t kLongestQuoted = 80;

// Without what people vary freely: case, and the marks between words.
std::string bareLetters(std::string_view word) {
  std::string letters;
  for (const char c : word.substr(0, kLongestQuoted)) {
    if (c != '_' && c != '-' && c != ' ')
      letters += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return letters;
}

// Insertions, deletions, changes and swaps of neighbours; anything above `most` counts as most + 1.
std::size_t editDistance(std::string_view a, std::string_view b, std::size_t most) {
  if (a.size() > b.size() + most || b.size() > a.size() + most) return most + 1;
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(older);
  std::vector<std::size_t> row(older);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
    if (*std::min_element(row.begin(), row.end()) > most) return most + 1;
  }
  return std::min(row.back(), most + 1);
}

}  // namespace

std::string inQuotes(std::string_view text) {
  if (text.size() <= kLongestQuoted) return '"' + printable(text) + '"';
  std::size_t length = kLongestQuoted;
  while (length > 0 && (text[length] & 0xc0) == 0x80) --length;
  return '"' + printable(text.substr(0, length)) + "...\"";
}

std::string nearestSpelling(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string typed = bareLetters(word);
  const std::size_t most = std::clamp<std::size_t>((typed.size() + 1) / 3, 1, 3);
  std::string nearest;
  std::size_t least = 2 * (most + 2);
  for (const std::string& candidate : candidates) {
    const std::string letters = bareLetters(candidate);
    const std::size_t distance = editDistance(typed, letters, most);
    const bool abbreviates =
        std::min(typed.size(), letters.size()) >= 3 &&
        (letters.starts_with(typed) || typed.starts_with(letters) || letters.ends_with(typed));
    const std::size_t rank = 2 * distance + (abbreviates ? 0 : 1);
    if (rank < least && (distance <= most || abbreviates)) {
      least = rank;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string spellingHint(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kMostListed = 24;
  const std::string nearest = nearestSpelling(word, candidates);
  if (!nearest.empty()) return "; did you mean " + inQuotes(nearest) + "?";
  if (candidates.empty()) return "; there are none";
  std::string hint = "; choose from ";
  for (std::size_t i = 0; i < std::min(candidates.size(), kMostListed); ++i) {
    hint += (i == 0 ? "" : ", ") + printable(candidates[i]);
  }
  return candidates.size() > kMostListed ? hint + ", ..." : hint;
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace gmpsim
