// gmpsim-ui: opens the window, or saves a picture of it.
#include <algorithm>
#include <cstdio>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/base/text.hpp"
#include "ui/model/options.hpp"
#include "ui/panels/app.hpp"

namespace gmpsim::ui {
namespace {

void runProgram(WindowOptions options) {
  if (options.help || options.version) {
    const std::string text = options.help ? usageText() : "gmpsim-ui " GMPSIM_VERSION "\n";
    std::fputs(text.c_str(), stdout);
    return;
  }
  if (!options.language) options.language = languageOfLocale();
  Session session(threadedExecutor(), bundledScenarios());
  const bool picture = !options.screenshot.empty() || !options.animation.empty();
  if (picture) {
    prepare(session, options);
  } else {
    prepareInBackground(session, options);
  }
  Window window(options.size ? std::optional(Size{options.size->first, options.size->second}) : std::nullopt,
                picture);
  App app(window, session, options.scale);
  if (!options.screenshot.empty()) app.screenshot(options.screenshot, options.panel);
  if (!options.animation.empty()) app.animate(options.animation, options.panel, options.hold);
  if (!picture) app.run(options.status);
}

}  // namespace
}  // namespace gmpsim::ui

int main(int argc, char** argv) {
#ifdef __GLIBC__
  // A growing index leaves its old buffers behind. Left to itself, glibc keeps the large ones too,
  // which costs a twentieth of the memory of a large trace.
  mallopt(M_MMAP_THRESHOLD, 64 << 10);
#endif
  try {
    gmpsim::ui::runProgram(gmpsim::ui::parseOptions({argv + std::min(argc, 1), argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gmpsim-ui: %s\n", error.what());
    return 2;
  }
}
