#include "ui/model/theme.hpp"

namespace gmpsim::ui {
namespace {

struct LightRole {
  Color role;
  Color fill;
  Color text = fill;
};

// States keep their hues, so that what is said of a colour holds in both themes.
constexpr LightRole kLightRoles[] = {
    {color::kText, 0xff1a1e25},
    {color::kMuted, 0xff474f5c},
    {color::kFaint, 0xff646c7a},
    {color::kWindow, 0xffeceff3},
    {color::kPanel, 0xffffffff},
    {color::kCard, 0xfff3f5f8},
    {color::kControl, 0xffdfe3ea},
    {color::kLine, 0xffccd2db},
    {color::kHover, 0xffc9d0dc},
    {color::kDim, 0xff9aa3b1, 0xff858e9c},
    {color::kWhite, 0xff000000},
    {color::kBlack, 0xffffffff},
    {color::kAccent, 0xff2c48bd},
    {color::kAccentFill, 0xffcfdaff},
    {color::kGood, 0xff036b4b},
    {color::kWarning, 0xff855200},
    {color::kBad, 0xffb3231b},
    {color::kKeyword, 0xff8a22a8},
    {fillOf(Tone::Running), 0xff1fb388, 0xff036b4b},
    {fillOf(Tone::Runnable), 0xffe8d21c, 0xff6e6200},
    {fillOf(Tone::Network), 0xff56b4e9, 0xff0b6699},
    {fillOf(Tone::Sync), 0xffd487b2, 0xff9c3a70},
    {fillOf(Tone::Syscall), 0xffe5701a, 0xffa64500},
    {fillOf(Tone::Spinning), 0xffe69f00, 0xff855a00},
    {fillOf(Tone::Scheduling), 0xff98a1b0, 0xff566070},
    {fillOf(Tone::Unpolled), 0xff2f3540},
    {fillOf(Tone::Idle), 0xffcdd1d8, 0xff646c7a},
};

Color inTheme(Color role, Theme theme, Color LightRole::*use) {
  if (theme == Theme::Dark) return role;
  const Color opaque = withAlpha(role, 0xff);
  for (const LightRole& light : kLightRoles) {
    if (light.role == opaque) return withAlpha(light.*use, role >> 24);
  }
  return role;
}

}  // namespace

Color themed(Color role, Theme theme) { return inTheme(role, theme, &LightRole::fill); }

Color themedText(Color role, Theme theme) { return inTheme(role, theme, &LightRole::text); }

}  // namespace gmpsim::ui
