#include "workload/scenario/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/spelling.hpp"
#include "core/base/text.hpp"

namespace gmpsim {
namespace {

AmountTable::Column readCells(const std::string& name, const Field& list) {
  AmountTable::Column column{name};
  for (const Field& cell : list.items("a list with a cell for each row, [...]")) {
    if (cell.isNumber()) {
      column.values.push_back(cell.integer(0, limits::kDuration));
    } else {
      for (const Field& value :
           cell.items("a whole number of nanoseconds, bytes or turns, or a list of them"))
        column.values.push_back(value.integer(0, limits::kDuration));
    }
    column.starts.push_back(static_cast<std::uint32_t>(column.values.size()));
  }
  return column;
}

// The column is null if there is none.
std::pair<const AmountTable*, const AmountTable::Column*> columnNamed(const std::string& text,
                                                                      const AmountTables& tables) {
  const std::size_t dot = text.find('.');
  const auto find = [](const auto& sorted, std::string_view wanted) {
    const auto found = std::partition_point(sorted.begin(), sorted.end(),
                                            [&](const auto& each) { return each.name < wanted; });
    return found != sorted.end() && found->name == wanted ? &*found : nullptr;
  };
  const AmountTable* table =
      dot == std::string::npos ? nullptr : find(tables, std::string_view(text).substr(0, dot));
  const AmountTable::Column* column =
      table == nullptr ? nullptr : find(table->columns, std::string_view(text).substr(dot + 1));
  return {table, column};
}

void countColumnValues(const Field& field, const AmountTables& tables, std::int64_t& values) {
  if (field.isList()) {
    for (const Field& item : field.items("")) countColumnValues(item, tables, values);
  }
  if (!field.isObject()) return;
  for (const auto& [key, value] : field.members()) {
    countColumnValues(value, tables, values);
    if (key != "from" || !value.isText()) continue;
    if (const auto* column = columnNamed(value.text(), tables).second) values += std::ssize(column->values);
    if (values > limits::kColumnValues) {
      value.fail("with this the columns that are named hold more than the limit of " +
                 formatCount(limits::kColumnValues) + " values; a column counts each time");
    }
  }
}

}  // namespace

std::uint32_t AmountTable::firstRow(std::uint64_t seed) const {
  return static_cast<std::uint32_t>(Random(Random::derive(seed, "tables")).unit() * rows);
}

AmountTables readTables(const Field& section) {
  AmountTables tables;
  for (const auto& [name, columns] : section.namedMembers()) {
    AmountTable& table = tables.emplace_back();
    table.name = name;
    for (const auto& [heading, cells] : columns.namedMembers()) {
      table.columns.push_back(readCells(heading, cells));
      const auto rows = static_cast<std::uint32_t>(table.columns.back().starts.size() - 1);
      if (table.columns.size() > 1 && rows != table.rows) {
        cells.fail(fmt::format("has {} rows, but {} has {}; write [] for a row with no value", rows,
                               inQuotes(table.columns.front().name), table.rows));
      }
      table.rows = rows;
    }
    if (table.rows == 0) columns.fail(R"(a table needs a column and a row, such as {"cpu": [40000, 52000]})");
  }
  return tables;
}

void checkColumnUses(const Field& root, const AmountTables& tables) {
  std::int64_t values = 0;
  for (const char* key : {"programs", "backends"}) {
    if (const auto section = root.find(key)) countColumnValues(*section, tables, values);
  }
}

Distribution readColumn(const Field& name, const AmountTables& tables, std::int64_t most) {
  const std::string& text = name.text();
  const auto [table, column] = columnNamed(text, tables);
  if (column == nullptr) {
    Field::Words all;
    for (const AmountTable& each : tables) {
      for (const AmountTable::Column& known : each.columns)
        all.push_back(fmt::format("{}.{}", each.name, known.name));
    }
    name.fail(fmt::format(
        "unknown column {}{}", inQuotes(text),
        all.empty() ? R"(; declare it under "tables", and write TABLE.COLUMN)" : spellingHint(text, all)));
  }
  if (column->values.empty()) name.fail(fmt::format("the column {} has no value", inQuotes(text)));
  const std::int64_t largest = *std::max_element(column->values.begin(), column->values.end());
  if (largest > most)
    name.fail(fmt::format("the column {} holds {}, but the most here is {}", inQuotes(text), largest, most));
  return {.shape = Distribution::Shape::Column,
          .samples = column->values,
          .table = static_cast<std::uint32_t>(table - tables.data()),
          .column = static_cast<std::uint32_t>(column - table->columns.data())};
}

}  // namespace gmpsim
