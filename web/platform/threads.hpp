// WorkThreads in a page, which has only one thread to share among them.
//
// Between frames, the page gives each of the window's jobs a turn. A thread that another has started runs in
// its starter's turn, while that waits for it. A turn ends at the first letOthersRun() after its time is up.
#pragma once

namespace gmpsim::web {

struct AfterTurn {
  bool someEnded = false;
  bool someGoOn = false;
};

// Shares about that long among the threads that the window has started.
AfterTurn runThreads(double seconds);

}  // namespace gmpsim::web
