// The facts about the selected object at the cursor or, with no selection, about the current event.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/details.hpp"

namespace gmpsim::ui {
namespace {

std::string idList(const State& state, const Chain& queue) {
  constexpr std::size_t kMostListed = 40;
  std::string text;
  for (const GId id : state.gIds(queue, kMostListed)) text += fmt::format("G{} ", id);
  if (queue.size > kMostListed) text += say("window.and_more", "and {} more", queue.size - kMostListed);
  return text.empty() ? say("inspector.empty", "empty") : text;
}

void inspectStack(Canvas& canvas, Column& column, const Session& session, const GInfo& g) {
  const EventReader& events = session.player()->run().events();
  // The stack is recorded just after the change that it belongs to, which may be the current event.
  const std::size_t next = session.player()->index() + 1;
  const bool follows = next < events.size() && events[next].is<ev::GStack>() && events[next].g == g.id;
  const NameId stack = follows ? events[next].as<ev::GStack>().stack : g.stack;
  column.heading(say("inspector.stack", "Stack, innermost call first"));
  if (stack == 0)
    return column.paragraph(say("inspector.no_stack", "Unknown: the trace has none for it up to here."),
                            kFaintPen);
  drawStack(canvas, column, session, stack);
}

void inspectG(Column& column, const Player& player, const GInfo& g) {
  const Run& run = player.run();
  column.fact(say("inspector.state", "State"),
              say("inspector.lasting", "{}, for {}", statusText(g, run.header().names),
                  formatDuration(player.time() - g.since)));
  if (g.parent != kNoG) {
    const std::string parent = run.title(Ref::g(g.parent));
    column.fact(say("inspector.started_by", "Started by"),
                run.fromGo() ? parent : say("inspector.as_number", "{}, as number {}", parent, g.index));
  }
  if (g.p != kNoP) column.fact(say("inspector.last_ran_on", "Last ran on"), fmt::format("P{}", g.p));
  if (g.lockedTo != kNoM)
    column.fact(say("inspector.locked_to", "Locked to"), fmt::format("M{}", g.lockedTo));
  if (g.job != 0) column.fact(say("inspector.job", "Runs the job"), run.name(g.job));
  if (g.connection != kNoConnection)
    column.fact(say("inspector.serves", "Serves"),
                say("inspector.connection", "client connection {}", g.connection));
}

std::string holderText(CpuHolder holder) {
  switch (holder) {
    case CpuHolder::Process:
      return say("inspector.behind_process", "another thread of the program");
    case CpuHolder::Neighbour:
      return say("inspector.behind_neighbour", "a thread of another process");
    case CpuHolder::Peers:
      return say("inspector.behind_peers", "the thread of the clients");
    case CpuHolder::Quota:
      return say("inspector.behind_quota", "the CPU quota");
  }
  return "";
}

void inspectM(Column& column, const Player& player, const MInfo& m) {
  const bool unknown = player.run().fromGo() && toneOf(m, player.state()) == Tone::None;
  column.fact(say("inspector.state", "State"),
              unknown
                  ? say("inspector.thread_unknown", "unknown: Go does not record parked or polling threads")
                  : activityText(m, player.state(), player.run().header().policy.poller));
  if (m.offCpu) column.fact(say("inspector.behind", "Waits behind"), holderText(m.behind));
  if (m.tid != 0) column.fact(say("inspector.tid", "Kernel's id"), std::to_string(m.tid));
  column.fact(say("inspector.holds", "Holds"),
              m.p == kNoP ? say("inspector.no_p", "no P") : fmt::format("P{}", m.p));
  if (m.g != kNoG) column.fact(say("inspector.runs", "Runs"), player.run().title(Ref::g(m.g)));
  if (m.lockedTo != kNoG)
    column.fact(say("inspector.locked_to", "Locked to"), fmt::format("G{}", m.lockedTo));
  if (!player.run().fromGo())
    column.fact(say("inspector.last_started_by", "Last started by"), wordsOf(m.startedBy));
}

void inspectP(Column& column, const Player& player, const PInfo& p) {
  const std::string activity = activityText(p, player.state(), player.run().header().policy.poller);
  column.fact(say("inspector.state", "State"),
              p.m == kNoM ? activity : say("inspector.on_thread", "{}, on M{}", activity, p.m));
  if (const MInfo* m = player.state().m(p.m); m != nullptr && m->g != kNoG)
    column.fact(say("inspector.runs", "Runs"), player.run().title(Ref::g(m->g)));
  if (player.run().fromGo()) return;
  column.fact("runnext", idList(player.state(), p.runnext));
  column.fact(say("inspector.local_queue", "Local run queue"), idList(player.state(), p.ring));
  column.fact("schedtick",
              say("inspector.lasting", "{}, for {}", p.tick, formatDuration(player.time() - p.tickSince)));
  column.fact(say("inspector.timers", "Timers"), formatCount(p.timers));
}

void inspectFd(Column& column, const Player& player, const PdInfo& pd) {
  column.fact(say("inspector.socket", "Socket"),
              pd.connection == kNoConnection ? wordsOf(pd.role)
                                             : say("inspector.socket_of_client", "{}, client connection {}",
                                                   wordsOf(pd.role), pd.connection));
  column.fact("pollDesc",
              say("inspector.poll_desc", "pd{}, in its use number {}, fdseq {}", pd.id, pd.uses, pd.seq));
  column.fact("rg, wg", wordText(pd.rg().word, pd.rg().g) + ", " + wordText(pd.wg().word, pd.wg().g));
  if (const std::optional<Time> since = player.state().unpolledSince(pd.fd))
    column.fact(
        say("inspector.in_kernel", "In the kernel"),
        say("inspector.unpolled_for", "ready and unpolled for {}", formatDuration(player.time() - *since)));
}

bool inspectObject(Column& column, const Player& player, Ref ref) {
  const State& state = player.state();
  const auto show = [&](const auto* object, auto inspect) {
    if (object != nullptr) inspect(column, player, *object);
    return object != nullptr;
  };
  if (ref.is(Ref::Type::G)) return show(state.g(ref.id), inspectG);
  if (ref.is(Ref::Type::Fd)) return show(state.pdOf(static_cast<Fd>(ref.id)), inspectFd);
  if (ref.id >= kNoM) return false;
  return ref.is(Ref::Type::M) ? show(state.m(static_cast<MId>(ref.id)), inspectM)
                              : show(state.p(static_cast<PId>(ref.id)), inspectP);
}

void inspectTimes(Column& column, const Player& player, const Lane& lane) {
  const Period range = player.range.value_or(player.run().period());
  column.heading(player.range ? say("inspector.time_in_range", "Time in the selected range")
                              : say("inspector.time_in_run", "Time over the whole run"));
  const ToneTimes times = lane.track.timesBetween(range.from, range.to);
  for (std::size_t tone = 1; tone < kTones; ++tone) {
    if (times[tone] == 0) continue;
    const double share = static_cast<double>(times[tone]) / static_cast<double>(range.length());
    column.fact(toneName(static_cast<Tone>(tone)),
                fmt::format("{} ({:.1f}%)", formatDuration(times[tone]), 100 * share));
  }
}

void inspectEvent(Column& column, const Player& player) {
  const Event& event = player.event();
  const KindInfo& info = kindInfo(event.kind());
  column.heading(markedIfInferred(say("inspector.event", "Event {}", info.name), event.inferred()));
  column.paragraph(say("inspector.hint", "Click any G, M, P or fd to inspect it here."), kFaintPen);
  if (event.g != kNoG) column.fact("g", player.run().title(Ref::g(event.g)));
  if (event.m != kNoM) column.fact("m", refText(Ref::m(event.m)));
  if (event.p != kNoP) column.fact("p", refText(Ref::p(event.p)));
  for (const FieldInfo& field : info.fields)
    column.fact(field.name, fieldText(field, event, player.run().header().names));
}

}  // namespace

void viewInspector(Canvas& canvas, Rect area, const Session& session) {
  Column column(canvas, area);
  drawInspector(canvas, column, session);
}

void drawInspector(Canvas& canvas, Column& column, const Session& session) {
  const Player& player = *session.player();
  const Ref ref = player.selection();
  if (!ref) return inspectEvent(column, player);
  column.heading(player.run().title(ref));
  if (!inspectObject(column, player, ref))
    column.fact(say("inspector.state", "State"), say("inspector.absent", "it does not exist at the cursor"));
  const GInfo* g = ref.is(Ref::Type::G) ? player.state().g(ref.id) : nullptr;
  if (g != nullptr && player.run().fromGo()) inspectStack(canvas, column, session, *g);
  if (const Lane* lane = player.run().lanes().find(ref)) inspectTimes(column, player, *lane);
}

}  // namespace gmpsim::ui
