#include "core/json/input_error.hpp"

#include "core/base/text.hpp"

namespace gmpsim {
namespace {

std::string describeMistake(const InputError::Place& place, const std::string& cause) {
  std::string text = place.origin;
  if (place.line != 0) text += ':' + std::to_string(place.line) + ':' + std::to_string(place.column);
  if (!place.path.empty()) text += ": " + place.path;
  return printable(text + ": " + cause);
}

}  // namespace

InputError::InputError(Place place, std::string cause)
    : Error(describeMistake(place, cause)), place_(std::move(place)), cause_(std::move(cause)) {}

}  // namespace gmpsim
