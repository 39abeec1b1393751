#include "tests/manual/excerpt.hpp"

#include <algorithm>
#include <regex>

namespace gmpsim::test {
namespace {

constexpr const char* kGap = "...";

// Where the piece fits best, from `earliest` on. A line whose figures have changed counts for half.
std::size_t bestPlace(const Lines& piece, const Lines& printed, std::size_t earliest) {
  const Lines pieceWords = wordsOf(piece), printedWords = wordsOf(printed);
  std::size_t best = earliest;
  int bestScore = 0;
  for (std::size_t start = earliest; start + piece.size() <= printed.size(); ++start) {
    int score = 0;
    for (std::size_t i = 0; i < piece.size(); ++i)
      score += (piece[i] == printed[start + i] ? 1 : 0) + (pieceWords[i] == printedWords[start + i] ? 1 : 0);
    if (score <= bestScore) continue;
    best = start;
    bestScore = score;
  }
  return best;
}

}  // namespace

Lines wordsOf(const Lines& lines) {
  static const std::regex kFigure(R"(\b[0-9a-f]{16}\b|[0-9][0-9.,]*( (ns|us|ms|s|B|[KMG]iB)\b)?|[# ])");
  Lines words;
  for (const std::string& line : lines) words.push_back(std::regex_replace(line, kFigure, ""));
  return words;
}

Lines refreshed(const Lines& excerpt, const Lines& printed) {
  std::vector<Lines> pieces(1);
  for (const std::string& line : excerpt) {
    if (line == kGap) {
      pieces.emplace_back();
    } else {
      pieces.back().push_back(line);
    }
  }
  if (pieces.size() == 1) return printed;

  Lines result;
  std::size_t next = 0;
  for (const Lines& piece : pieces) {
    // The first piece is the beginning of the output, and the last is its end. Either may be empty.
    if (&piece != &pieces.front()) {
      result.emplace_back(kGap);
      const std::size_t atEnd = printed.size() - std::min(piece.size(), printed.size() - next);
      next = &piece == &pieces.back() ? atEnd : bestPlace(piece, printed, next);
    }
    for (std::size_t i = 0; i < piece.size() && next < printed.size(); ++i) result.push_back(printed[next++]);
  }
  return result;
}

}  // namespace gmpsim::test
