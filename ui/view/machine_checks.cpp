// Lights the places of the machine that the current check of findRunnable looks at.
#include "ui/model/find_pass.hpp"
#include "ui/view/machine_view.hpp"

namespace gmpsim::ui {

std::vector<std::string> MachineView::checkedPlaces(std::size_t pass, std::size_t row) const {
  const Event find = run_.events()[pass];
  const MInfo* m = state_.m(find.m);
  const Ref own = Ref::p(m != nullptr && m->p != kNoP ? m->p : find.p);
  std::vector<std::string> places;
  const auto addQueuesOf = [&places](Ref p) {
    places.push_back(anchorName("runnext", p));
    places.push_back(anchorName("local_queue", p));
  };
  switch (static_cast<CheckRow>(row)) {
    case kStopRow:
      return {"procs"};
    case kTimersRow:
      return {anchorName("timers", own)};
    case kGcRow:
    case kIdleGcRow:
      return {"heap"};
    case kFairnessRow:
    case kGlobalRow:
    case kReleaseRow:  // it looks there once more, under the lock
      return {"global_queue"};
    case kNetpollRow:
    case kBlockRow:
      return {parts_.epoll ? "epoll" : "netpoll"};
    case kParkRow:
      return {"idle_threads"};
    case kLocalRow:
      addQueuesOf(own);
      break;
    case kStealRow: {
      const std::optional<Event> steal = stealOfPass(run_, pass);
      for (const PInfo& p : state_.ps()) {
        if (steal ? p.id == steal->as<ev::Steal>().victim : p.id != own.id) addQueuesOf(Ref::p(p.id));
      }
      break;
    }
    case kRecheckRow:
      places.emplace_back("global_queue");
      for (const PInfo& p : state_.ps()) addQueuesOf(Ref::p(p.id));
      break;
  }
  return places;
}

void MachineView::lightCheck() {
  const std::optional<std::size_t> check = player_.check();
  if (!check && !player_.event().is<ev::Find>()) return;
  const std::size_t pass = check ? player_.shownPass().value_or(player_.index()) : player_.index();
  const std::size_t row = check.value_or(lastCheckOf(run_.events()[pass].as<ev::Find>().outcome));
  const CheckStatus status = describePass(run_, pass, state_.procs()).at(row).status;
  if (status == CheckStatus::Skipped) return;  // the thread does not look there
  const Color ink = status == CheckStatus::Ended ? color::kGood : color::kAccent;
  std::vector<std::string> places = checkedPlaces(pass, row);
  std::sort(places.begin(), places.end());
  const std::size_t end = canvas_.anchors.size();
  for (std::size_t i = firstAnchor_; i < end; ++i) {
    if (!std::binary_search(places.begin(), places.end(), canvas_.anchors[i].name)) continue;
    const Rect rect = canvas_.anchors[i].rect.inset(-1, -1);
    canvas_.box(rect, withAlpha(ink, 0x1c), 6);
    canvas_.outline(rect, ink, 6, 2);
    canvas_.anchor("checked", rect);
  }
}

}  // namespace gmpsim::ui
