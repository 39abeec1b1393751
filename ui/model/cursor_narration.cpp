#include "ui/model/cursor_narration.hpp"

#include "report/narration/sentence.hpp"
#include "ui/model/find_pass.hpp"

namespace gmpsim::ui {

CursorNarration narrateCursor(const Player& player) {
  const Run& run = player.run();
  if (const std::optional<std::size_t> row = player.check()) {
    const std::size_t pass = player.shownPass().value_or(0);
    const std::uint32_t procs = player.state().procs();
    return {narrateCheck(run, pass, procs, *row), describePass(run, pass, procs).at(*row).detail,
            checkInfo(*row).function};
  }
  const Event event = player.event();
  return {sentence(event, run.header()), sentenceDetail(event, run.header()), goFunction(event)};
}

double readingSeconds(std::string_view text) {
  constexpr double kGlance = 0.7;  // to see what has moved
  // About 220 words, or 360 Chinese characters, a minute.
  constexpr double kLettersPerSecond = 20, kIdeographsPerSecond = 6;
  // In UTF-8, Chinese characters begin with such a byte or a higher one, and letters with a lower one.
  constexpr unsigned char kFirstIdeographByte = 0xe3;
  constexpr unsigned char kContinuationMask = 0xc0, kContinuation = 0x80;
  double seconds = kGlance;
  for (const char each : text) {
    const auto byte = static_cast<unsigned char>(each);
    if ((byte & kContinuationMask) == kContinuation) continue;
    seconds += 1 / (byte >= kFirstIdeographByte ? kIdeographsPerSecond : kLettersPerSecond);
  }
  return seconds;
}

}  // namespace gmpsim::ui
