#include "study/derive/spread.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/limits.hpp"

namespace gmpsim::derive {

Spread::Spread(std::vector<float> values) {
  constexpr std::size_t kClasses = 6;
  if (values.empty()) return;
  std::sort(values.begin(), values.end());
  // Each value counts `classes` times, so that the classes are of one size.
  const std::size_t classes = std::min(kClasses, values.size());
  classes_.resize(classes);
  for (std::size_t i = 0; i < values.size() * classes; ++i)
    classes_[i / values.size()] += values[i / classes] / static_cast<double>(values.size());
  mean_ = std::accumulate(classes_.begin(), classes_.end(), 0.0) / static_cast<double>(classes);

  // An exponential distribution has its median at 0.69 means, and its top sixth has a mean of 2.79.
  const auto near = [this](double value, double means) { return std::abs(value / mean_ / means - 1) < 0.12; };
  exponential_ = values.size() >= 50 && near(values[values.size() / 2], 0.69) && near(classes_.back(), 2.79);
}

std::string Spread::text(double scale) const {
  if (classes_.empty() || classes_.back() <= classes_.front() * 1.25) return timeText(mean_ * scale);
  if (exponential_) return fmt::format(R"({{"exp": {}}})", timeText(mean_ * scale));
  std::string samples;
  for (const double value : classes_) samples += (samples.empty() ? "" : ", ") + timeText(value * scale);
  return fmt::format(R"({{"samples": [{}]}})", samples);
}

std::string numberText(double value) {
  if (value <= 0) return "0";
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(value)));
  const double unit = std::pow(10.0, -decimals);
  std::string text = fmt::format("{:.{}f}", std::round(value / unit) * unit, std::max(decimals, 0));
  if (decimals <= 0) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string timeText(double nanoseconds) {
  nanoseconds = std::clamp(std::round(nanoseconds), 1.0, static_cast<double>(limits::kDuration) / 2);
  for (const auto& [size, unit] : {std::pair{1e9, "s"}, {1e6, "ms"}, {1e3, "us"}}) {
    if (nanoseconds >= size) return fmt::format("\"{}{}\"", numberText(nanoseconds / size), unit);
  }
  return fmt::format("\"{}ns\"", numberText(nanoseconds));
}

std::string sizeText(double bytes) {
  bytes = std::clamp(std::round(bytes), 1.0, static_cast<double>(limits::kHeapBytes) / 2);
  for (const auto& [size, unit] : {std::pair{0x1p30, "GiB"}, {0x1p20, "MiB"}, {0x1p10, "KiB"}}) {
    if (bytes >= 10 * size) return fmt::format("\"{}{}\"", numberText(std::round(bytes / size)), unit);
  }
  return numberText(bytes);
}

}  // namespace gmpsim::derive
