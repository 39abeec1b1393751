// For command lines that a person is to paste into a shell.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace gmpsim {

// bash, zsh and fish all read this form.
inline std::string singleQuoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
  return quoted + '\'';
}

// Quoted, unless a shell takes it as it is.
inline std::string shellWord(const std::string& word) {
  const bool plain = std::all_of(word.begin(), word.end(), [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("-_./=").find(c) != std::string_view::npos;
  });
  return plain && !word.empty() ? word : singleQuoted(word);
}

}  // namespace gmpsim
