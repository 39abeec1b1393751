// A mistake in a file that a person wrote, in parts, so that an editor can show it in place.
#pragma once

#include <string>
#include <utility>

#include "core/base/error.hpp"

namespace gmpsim {

// what() is `echo.json:9:41: clients.users.think: "15" has no unit; ...`.
class InputError : public Error {
 public:
  struct Place {
    std::string origin;  // the file, and the override if the mistake is in one
    int line = 0;        // from 1; 0 if the mistake is not in the text, as with an override
    int column = 0;      // from 1, in characters
    std::string path;    // dotted; empty for the document as a whole
  };

  InputError(Place place, std::string cause);

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  Place place_;
  std::string cause_;
};

}  // namespace gmpsim
