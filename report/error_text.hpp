// The scenario loader's errors in the language of the moment.
//
// The loader lies below report/, and puts its errors together from pieces, in English. So they are translated
// afterwards: an error is matched against the forms of error_forms.hpp, and then each of its pieces is.
#pragma once

#include <string>
#include <string_view>

namespace gmpsim {

// `cause` is that of an InputError. Any part that fits no form stays as it is.
std::string translatedCause(std::string_view cause);

}  // namespace gmpsim
