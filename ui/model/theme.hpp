// The dark and the light look of the window. Views name colours by their roles (palette.hpp), and whatever
// paints a shape asks here what that role looks like, so no view knows of themes.
#pragma once

#include "core/base/enum.hpp"
#include "ui/model/palette.hpp"

namespace gmpsim::ui {

GMPSIM_ENUM(Theme, Dark, Light)

// The alpha is kept. A colour that is no role is the same in every theme.
Color themed(Color role, Theme theme);
// For text. A state's hue that suits a token can be too pale to read on white.
Color themedText(Color role, Theme theme);

}  // namespace gmpsim::ui
