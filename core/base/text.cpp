#include "core/base/text.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <initializer_list>

namespace gmpsim {
namespace {

// For three significant digits, once the value has been rounded.
int decimalsFor(double magnitude) {
  if (magnitude >= 99.95) return 0;
  return magnitude >= 9.995 ? 1 : 2;
}

std::string scaled(std::int64_t amount, double step, std::initializer_list<const char*> units) {
  auto value = static_cast<double>(amount);
  const auto* unit = units.begin();
  while (std::abs(value) >= 999.5 && unit + 1 != units.end()) {
    value /= step;
    ++unit;
  }
  const int decimals = unit == units.begin() ? 0 : decimalsFor(std::abs(value));
  return fmt::format("{:.{}f} {}", value, decimals, *unit);
}

// The length of the UTF-8 character that starts the text, or 0.
std::size_t characterLength(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(lead)));
  unsigned code = lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte(i) & 0x3f);
  }
  // By length, from 2: a smaller code has a shorter form, and must use that.
  constexpr std::array<unsigned, 3> kLeastCode{0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= kLeastCode[length - 2] && code <= 0x10ffff && !surrogate ? length : 0;
}

// The same, but 0 for a control character too.
std::size_t printableLength(std::string_view text) {
  const std::size_t length = characterLength(text);
  const std::string_view character = text.substr(0, length);
  const bool control = character < " " || (character >= "\x7f" && character < "\u00a0");
  return control ? 0 : length;
}

// Writes each byte at which `keptLength` gives 0 as \xNN.
std::string escaped(std::string_view text, std::size_t (*keptLength)(std::string_view)) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = keptLength(text);
    out += text.substr(0, length);
    if (length == 0) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(length != 0 ? length : 1);
  }
  return out;
}

}  // namespace

std::string formatDuration(Duration duration) { return scaled(duration, 1000, {"ns", "us", "ms", "s"}); }

std::string formatBytes(std::int64_t bytes) { return scaled(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"}); }

std::string formatInstant(Time time) {
  return fmt::format("{}{}.{:06} ms", time < 0 ? "-" : "", std::abs(time / kMillisecond),
                     std::abs(time % kMillisecond));
}

std::string formatCount(std::int64_t count) {
  std::string text = std::to_string(count);
  const std::size_t first = count < 0 ? 1 : 0;
  for (std::size_t end = text.size(); end > first + 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string printable(std::string_view text) { return escaped(text, printableLength); }

std::string asUtf8(std::string_view text) { return escaped(text, characterLength); }

}  // namespace gmpsim
