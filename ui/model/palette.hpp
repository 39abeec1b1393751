// The colours of the window. States take Okabe-Ito hues, which stay apart under colour blindness.
//
// Each constant stands for a role. Its value is its colour in the dark theme, and theme.hpp gives the other,
// so no two roles may have one value.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/enum.hpp"

namespace gmpsim::ui {

using Color = std::uint32_t;  // 0xAARRGGBB

constexpr Color withAlpha(Color color, std::uint32_t alpha) { return (color & 0xffffff) | alpha << 24; }

namespace color {
inline constexpr Color kWindow = 0xff0e1013, kPanel = 0xff16181d, kCard = 0xff1f232a, kControl = 0xff2b303a;
inline constexpr Color kLine = 0xff353b46, kHover = 0xff3c4453, kDim = 0xff59616e;
inline constexpr Color kText = 0xffe9ecf1, kMuted = 0xffa9b1be, kFaint = 0xff7d8694;
// What stands out most from the background, and its opposite. The light theme swaps them.
inline constexpr Color kWhite = 0xffffffff, kBlack = 0xff000000;
// Black and white in every theme: for labels on the states' hues.
inline constexpr Color kOnBright = 0xff010101, kOnDeep = 0xfffefefe;
inline constexpr Color kAccent = 0xffa5b8ff, kAccentFill = 0xff36447a;
inline constexpr Color kGood = 0xff4fd1a5, kWarning = 0xfff2b84b, kBad = 0xffff8a80;
inline constexpr Color kKeyword = 0xffe3a1f7;
}  // namespace color

// What a goroutine, thread, P or descriptor is doing. None is not drawn.
GMPSIM_ENUM(Tone, None, Running, Runnable, Network, Timer, Sync, Syscall, Spinning, Scheduling, Gc, Stopped,
            Unpolled, OffCpu, Idle)
inline constexpr std::size_t kTones = static_cast<std::size_t>(Tone::Idle) + 1;

struct ToneStyle {
  Color fill;
  Color label;
};

constexpr ToneStyle styleOf(Tone tone) {
  switch (tone) {
    case Tone::None:
      return {color::kPanel, color::kFaint};
    case Tone::Running:
      return {0xff009e73, color::kOnBright};
    case Tone::Runnable:
      return {0xfff0e442, color::kOnBright};
    case Tone::Network:
      return {0xff56b4e9, color::kOnBright};
    case Tone::Timer:
      return {0xff0072b2, color::kOnDeep};
    case Tone::Sync:
      return {0xffcc79a7, color::kOnBright};
    case Tone::Syscall:
      return {0xffd55e00, color::kOnBright};
    case Tone::Spinning:
      return {0xffe69f00, color::kOnBright};
    case Tone::Scheduling:
      return {0xff98a1b0, color::kOnBright};
    case Tone::Gc:
      return {0xff7b61d9, color::kOnDeep};
    case Tone::Stopped:
      return {0xff9e2a3f, color::kOnDeep};
    case Tone::Unpolled:
      return {0xfff4f1ea, color::kBlack};
    case Tone::OffCpu:
      return {0xff6b4a2b, color::kOnDeep};
    case Tone::Idle:
      return {0xff4a4f57, color::kWhite};
  }
  return {};
}

constexpr Color fillOf(Tone tone) { return styleOf(tone).fill; }

}  // namespace gmpsim::ui
