// Columns of text that line up on a terminal, whatever script the cells are in.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gmpsim {

// The terminal columns that printable text takes: two for a Chinese character, none for a combining mark.
std::size_t displayWidth(std::string_view text);

class TextTable {
 public:
  // A letter a column: 'l' aligns it left, 'r' right. Further columns are aligned as the last.
  explicit TextTable(std::string alignment) : alignment_(std::move(alignment)) {}

  // The cells are made printable.
  void add(std::vector<std::string> cells);
  // Lines that begin with `indent`, with two spaces between columns.
  [[nodiscard]] std::string text(std::string_view indent = "") const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace gmpsim
