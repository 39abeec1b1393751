// Text that the model keeps. A string would stay in the language that it was made in, so the model keeps the
// way to word it, with the values that this needs.
#pragma once

#include <functional>
#include <string>
#include <utility>

namespace gmpsim::ui {

class Wording {
 public:
  Wording() = default;
  template <class Word>
  Wording(Word word) : word_(std::move(word)) {}

  // In the language of the moment. It is empty if nothing was given.
  std::string operator()() const { return word_ ? word_() : std::string(); }

 private:
  std::function<std::string()> word_;
};

}  // namespace gmpsim::ui
