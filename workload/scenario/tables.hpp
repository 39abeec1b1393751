// Tables of recorded amounts. A row holds all that one request did, so that a `draw` step keeps its amounts
// together, where separate distributions would mix a slow request's with a quick one's.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/json/field.hpp"
#include "workload/scenario/distribution.hpp"

namespace gmpsim {

struct AmountTable {
  struct Column {
    std::string name;
    std::vector<std::int64_t> values;
    std::vector<std::uint32_t> starts{0};  // of each row's values, and then the end of the last
  };

  std::string name;
  std::uint32_t rows = 0;
  std::vector<Column> columns;

  // It lies as far into every table, so that tables which were recorded together stay in step.
  [[nodiscard]] std::uint32_t firstRow(std::uint64_t seed) const;
};

using AmountTables = std::vector<AmountTable>;

AmountTables readTables(const Field& section);
// Each amount gets a copy of its column, so this refuses too many before any is made.
void checkColumnUses(const Field& root, const AmountTables& tables);
// The amount {"from": "TABLE.COLUMN"}, given the text. No value of the column may pass `most`.
Distribution readColumn(const Field& name, const AmountTables& tables, std::int64_t most);

}  // namespace gmpsim
