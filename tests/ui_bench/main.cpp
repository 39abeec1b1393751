// Times the window on one trace, offscreen at 1920x1080, and prints the figures as JSON.
#include <GL/gl.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "core/base/random.hpp"
#include "ui/model/options.hpp"
#include "ui/panels/app.hpp"

namespace gmpsim::ui {
namespace {

double millisecondsFor(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// Jumps anywhere, and steps back from there.
double slowestSeek(Session& session) {
  Player& player = *session.changeView().player();
  Random random(1);
  double slowest = 0;
  const auto time = [&](const std::function<void()>& move) {
    slowest = std::max(slowest, millisecondsFor([&] {
                         move();
                         static_cast<void>(player.state());
                       }));
  };
  for (int trial = 0; trial < 200; ++trial) {
    time([&] { player.seekEvent(random.below(player.run().events().size())); });
    time([&] { player.step(-1); });
  }
  return slowest;
}

void measure(const std::string& path) {
  Window window(Size{1920, 1080}, true);
  Session session(threadedExecutor(), "");
  App app(window, session, std::nullopt);
  const double open = millisecondsFor([&] {
    session.open(path);
    while (session.jobs().foreground() != nullptr) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      session.tick(0);
    }
    app.compose({});
  });
  session.changeView().tab = Tab::Latency;
  prepare(session, {});
  session.changeView().tab = tabsOf(&session.player()->run()).front();
  Player& player = *session.changeView().player();
  const double seek = slowestSeek(session);

  // A search for what never happens has the whole run to go through.
  const auto slowestSearch = [&player](std::initializer_list<const char*> searches) {
    double slowest = 0;
    for (const char* words : searches) {
      slowest = std::max(slowest, millisecondsFor([&] {
                           if (EventFilter(words).firstIn(player.run().events(), 0, SIZE_MAX))
                             throw std::logic_error(std::string("this was not to be found: ") + words);
                         }));
    }
    return slowest;
  };
  const double search = slowestSearch({"gc_phase", "P9999", "M77", "fd99999", "G999999", "cause=overflow",
                                       "poll took>1s", "g_park reason=mutex P1"});
  // Each of these words matches everywhere, so no summary rules a block out.
  const double fullSearch = slowestSearch({"fd7 fd8"});

  // Each frame follows a change, so every view is rebuilt. The best of three leaves out other processes.
  double compose = 0, draw = 0, whole = 0;
  int triangles = 0;
  player.seekTime(player.run().period().timeAt(0.5));
  for (const PaneLayout layout : {PaneLayout::Both, PaneLayout::Timeline}) {
    session.changeView().layout = layout;
    for (player.moveView(player.run().period()); player.view().length() > kNarrowestView;
         player.moveView(zoomed(player.view(), player.time(), 0.4))) {
      double composed = 1e9, drawn = 1e9;
      for (int trial = 0; trial < 3; ++trial) {
        session.invalidate();
        composed = std::min(composed, millisecondsFor([&] { app.compose({}); }));
        drawn = std::min(drawn, millisecondsFor([&] {
                           window.draw();
                           glFinish();
                         }));
      }
      compose = std::max(compose, composed);
      draw = std::max(draw, drawn);
      whole = std::max(whole, composed + drawn);
      triangles = std::max(triangles, ImGui::GetDrawData()->TotalIdxCount / 3);
    }
  }
  std::printf(
      R"({"events": %zu, "open_ms": %f, "seek_ms": %f, "search_ms": %f, "full_search_ms": %f, "frame_ms": %f, "draw_ms": %f, "whole_ms": %f, "triangles": %d, "renderer": "%s"})"
      "\n",
      player.run().events().size(), open, seek, search, fullSearch, compose, draw, whole, triangles,
      reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
}

}  // namespace
}  // namespace gmpsim::ui

int main(int argc, char** argv) {
  try {
    gmpsim::ui::measure(argc == 2 ? argv[1] : throw std::invalid_argument("usage: bench_ui TRACE"));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
