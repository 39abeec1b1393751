#include "report/message.hpp"

#include <fmt/format.h>

#include <atomic>
#include <stdexcept>

namespace gmpsim {
namespace {

std::atomic<const Catalogue*> catalogueInUse{nullptr};

}  // namespace

void useCatalogue(const Catalogue* catalogue) { catalogueInUse = catalogue; }

std::string formatMessage(std::string_view id, fmt::string_view english, fmt::format_args values) {
  const Catalogue* catalogue = catalogueInUse;
  if (catalogue == nullptr) return fmt::vformat(english, values);
  const auto translation = catalogue->find(id);
  if (translation == catalogue->end()) return fmt::vformat(english, values);
  try {
    return fmt::vformat(translation->second, values);
  } catch (const fmt::format_error&) {
    return fmt::vformat(english, values);
  }
}

std::string sayFromTable(std::string_view id, std::string_view english) {
  const Catalogue* catalogue = catalogueInUse;
  if (catalogue == nullptr) return std::string(english);
  const auto translation = catalogue->find(id);
  return translation == catalogue->end() ? std::string(english) : translation->second;
}

std::string translated(std::string_view english) { return sayFromTable(english, english); }

void unknownEnumerator() { throw std::logic_error("a value lies outside its enumeration"); }

}  // namespace gmpsim
