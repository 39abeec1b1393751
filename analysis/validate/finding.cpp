#include "analysis/validate/finding.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace gmpsim {
namespace {

struct ViolationRow {
  Rule rule;
  std::string_view valueNames;
};

const ViolationRow& rowOf(Violation violation) {
#define GMPSIM_VIOLATION(Name, rule, valueNames) {Rule::rule, valueNames},
  static constexpr ViolationRow kRows[] = {GMPSIM_VIOLATIONS(GMPSIM_VIOLATION)};
#undef GMPSIM_VIOLATION
  return kRows[static_cast<std::size_t>(violation)];
}

}  // namespace

std::vector<std::string> valueNamesOf(Violation violation) {
  std::vector<std::string> names;
  std::string_view rest = rowOf(violation).valueNames;
  while (!rest.empty()) {
    names.emplace_back(rest.substr(0, rest.find(' ')));
    rest.remove_prefix(std::min(names.back().size() + 1, rest.size()));
  }
  return names;
}

Finding findingOf(Violation violation, std::vector<FindingValue> values) {
  GMPSIM_CHECK(values.size() == valueNamesOf(violation).size(),
               "a finding has the values that its row names");
  return {rowOf(violation).rule, violation, std::move(values)};
}

}  // namespace gmpsim
