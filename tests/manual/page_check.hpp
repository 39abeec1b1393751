// Checks one page of the manual against the product. README.md in this folder gives the rules.
#pragma once

#include <map>

#include "tests/manual/page.hpp"

namespace gmpsim::test {

struct PageReport {
  std::vector<std::string> faults;               // each begins with its place
  std::vector<std::string> staleness;            // the same, for the faults that `corrected` mends
  std::map<std::string, std::string> corrected;  // new contents, by path in the checkout
  std::map<std::string, int> tally;              // how many things were treated in each way
};

PageReport checkPage(const Page& page);

}  // namespace gmpsim::test
