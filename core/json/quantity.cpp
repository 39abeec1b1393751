#include "core/json/quantity.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/spelling.hpp"

namespace gmpsim {
namespace {

struct QuantityUnit {
  std::string_view name;
  std::int64_t scale;
};

// Largest first; of equal ones, the first is the one that is written.
constexpr std::array<QuantityUnit, 8> kTimeUnits{{{"h", 3600 * kSecond},
                                                  {"m", 60 * kSecond},
                                                  {"s", kSecond},
                                                  {"ms", kMillisecond},
                                                  {"us", kMicrosecond},
                                                  {"\u00b5s", kMicrosecond},
                                                  {"\u03bcs", kMicrosecond},
                                                  {"ns", 1}}};
constexpr std::array<QuantityUnit, 10> kSizeUnits{{{"TiB", 1LL << 40},
                                                   {"TB", 1'000'000'000'000},
                                                   {"GiB", 1 << 30},
                                                   {"GB", 1'000'000'000},
                                                   {"MiB", 1 << 20},
                                                   {"MB", 1'000'000},
                                                   {"KiB", 1 << 10},
                                                   {"kB", 1000},
                                                   {"KB", 1000},
                                                   {"B", 1}}};

// digits * 10^exponent: exact, so that "0.3s" is not a nanosecond short.
struct DecimalNumber {
  std::uint64_t digits = 0;
  std::int64_t exponent = 0;

  // Rounded down, and no more than kForever.
  [[nodiscard]] std::int64_t times(std::int64_t scale) const {
    __int128_t value = static_cast<__int128_t>(digits) * scale;
    for (std::int64_t i = exponent; i < 0 && value != 0; ++i) value /= 10;
    for (std::int64_t i = exponent; i > 0 && value != 0 && value < kForever; --i) value *= 10;
    return static_cast<std::int64_t>(std::min<__int128_t>(value, kForever));
  }
};

// Takes numbers and units off the front of a text.
class QuantityReader {
 public:
  explicit QuantityReader(std::string_view text) : rest_(text) {
    skipSpaces();
    take('+');
  }

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] bool negative() const { return rest_.starts_with('-'); }

  std::optional<DecimalNumber> number() {
    DecimalNumber value;
    bool any = takeDigits(value, false);
    if (take('.')) any = takeDigits(value, true) || any;
    if (!any) return std::nullopt;
    if (take('e') || take('E')) {
      const bool below = take('-');
      if (!below) take('+');
      DecimalNumber power;
      if (!takeDigits(power, false)) return std::nullopt;
      value.exponent += below ? -power.times(1) : power.times(1);
    }
    skipSpaces();
    return value;
  }

  std::string_view unit() {
    const std::string_view name = rest_.substr(0, rest_.find_first_of("0123456789. "));
    rest_.remove_prefix(name.size());
    skipSpaces();
    return name;
  }

 private:
  bool take(char c) {
    const bool found = rest_.starts_with(c);
    if (found) rest_.remove_prefix(1);
    return found;
  }
  void skipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }
  bool takeDigits(DecimalNumber& value, bool fraction) {
    constexpr std::uint64_t kFull = 1'000'000'000'000'000'000;
    const std::size_t before = rest_.size();
    for (; !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; rest_.remove_prefix(1)) {
      const bool fits = value.digits < kFull;
      if (fits) value.digits = value.digits * 10 + static_cast<std::uint64_t>(rest_[0] - '0');
      value.exponent += (fits ? 0 : 1) - (fraction ? 1 : 0);
    }
    return rest_.size() != before;
  }

  std::string_view rest_;
};

std::optional<std::int64_t> scaleOfUnit(std::string_view name, std::span<const QuantityUnit> units) {
  const auto found =
      std::find_if(units.begin(), units.end(), [&](const auto& unit) { return unit.name == name; });
  return found == units.end() ? std::nullopt : std::optional(found->scale);
}

std::string spellQuantity(std::int64_t amount, std::span<const QuantityUnit> units) {
  if (amount == 0) return "0";
  const auto unit =
      std::find_if(units.begin(), units.end(), [&](const auto& u) { return amount % u.scale == 0; });
  return std::to_string(amount / unit->scale).append(unit->name);
}

}  // namespace

Duration parseTime(std::string_view text) {
  const auto mistake = [&](const std::string& cause) { return Error(inQuotes(text) + " " + cause); };
  const std::string units = " (ns, us, ms, s, m, h)";
  QuantityReader reader(text);
  if (reader.negative()) throw mistake("is negative; a time is 0 or more");
  Duration total = 0;
  bool first = true;
  do {
    const auto number = reader.number();
    if (!number) throw mistake("is not a time; write e.g. \"15ms\"" + units);
    const std::string_view unit = reader.unit();
    if (unit.empty() && reader.done()) {
      if (first && number->digits == 0) return 0;
      throw mistake("has no unit; write e.g. " + inQuotes(std::string(text) + (first ? "ms" : "s")) + units);
    }
    if (unit.empty() || unit == ",") throw mistake("is not a time; write e.g. \"1.5ms\" or \"1500us\"");
    const auto scale = scaleOfUnit(unit, kTimeUnits);
    if (!scale) throw mistake("has the unknown unit " + inQuotes(unit) + "; write e.g. \"15ms\"" + units);
    total = after(total, number->times(*scale));
    first = false;
  } while (!reader.done());
  if (total > limits::kDuration) throw mistake("is longer than the limit of " + spellTime(limits::kDuration));
  return total;
}

std::int64_t parseSize(std::string_view text) {
  const auto mistake = [&](const std::string& cause) { return Error(inQuotes(text) + " " + cause); };
  const std::string example = "; write e.g. 512 or \"4KiB\" (B, kB, MB, GB, KiB, MiB, GiB)";
  QuantityReader reader(text);
  if (reader.negative()) throw mistake("is negative; a size is 0 or more");
  const auto number = reader.number();
  const std::string_view unit = reader.unit();
  if (!number || !reader.done()) throw mistake("is not a size" + example);
  const auto scale = scaleOfUnit(unit.empty() ? "B" : unit, kSizeUnits);
  if (!scale) throw mistake("has the unknown unit " + inQuotes(unit) + example);
  const std::int64_t bytes = number->times(*scale);
  if (bytes > limits::kHeapBytes)
    throw mistake("is larger than the limit of " + spellSize(limits::kHeapBytes));
  if (*scale == 1 && number->times(1000) != bytes * 1000) throw mistake("is not a whole number of bytes");
  return bytes;
}

std::string spellTime(Duration duration) { return spellQuantity(duration, kTimeUnits); }

std::string spellSize(std::int64_t bytes) { return spellQuantity(bytes, kSizeUnits); }

}  // namespace gmpsim
