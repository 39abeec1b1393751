// Many measured times, boiled down to a distribution that fits on a line of a scenario and keeps their mean.
#pragma once

#include <string>
#include <vector>

namespace gmpsim::derive {

class Spread {
 public:
  Spread() = default;
  explicit Spread(std::vector<float> values);

  [[nodiscard]] double mean() const { return mean_; }
  // A TIME of a scenario, every value multiplied by `scale`.
  [[nodiscard]] std::string text(double scale = 1) const;

 private:
  double mean_ = 0;
  bool exponential_ = false;
  std::vector<double> classes_;  // the means of equally likely classes, rising
};

// Three significant digits, in quotes: "12.5us"; "200MiB".
std::string timeText(double nanoseconds);
std::string sizeText(double bytes);
// Three significant digits, as a JSON number.
std::string numberText(double value);

}  // namespace gmpsim::derive
