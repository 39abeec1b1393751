// Which lines of a listing are shown, when there is room for only so many rows.
//
// The function that is being followed comes first. Others are folded to one row each, and opened as far as
// the room allows. Lines that still do not fit are folded into a row above and a row below. So no goroutine
// is lost from sight: it is shown on the row that holds its line.
#pragma once

#include <functional>
#include <vector>

#include "report/code/listing.hpp"

namespace gmpsim::ui {

struct CodeRow {
  enum class Type : std::uint8_t { Line, Function, Lines };

  Type type = Type::Line;
  LineIndex first = 0, last = 0;
};

// `heightOfLine` gives the rows that a line takes, since a long one is wrapped. `focus` is kept in view.
std::vector<CodeRow> chooseRows(const Listing& listing, LineIndex focus, std::size_t room,
                                const std::function<std::size_t(LineIndex)>& heightOfLine);

}  // namespace gmpsim::ui
