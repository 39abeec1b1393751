// The places of the machine view in which goroutines wait: channels, mutexes and the like; and the heap.
#include "core/base/text.hpp"
#include "report/code/positions.hpp"
#include "report/message.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/machine_view.hpp"

namespace gmpsim::ui {
namespace {

std::string holdersText(const MutexInfo& mutex) {
  if (mutex.readers == 0) {
    return mutex.locked ? say("machine.mutex.held", "G{} holds it", mutex.holder)
                        : say("machine.mutex.free", "free");
  }
  if (mutex.locked)
    return say("machine.mutex.writer_waits", "{} reading, G{} to write", mutex.readers, mutex.holder);
  return say("machine.mutex.reading", "{} reading", mutex.readers);
}

std::string waitAnchor(WaitReason reason) { return "waits." + nameOf(reason); }

// Events do not record it, so it is known only if the trace carries its scenario.
std::optional<std::uint32_t> capacityOf(const Run& run, const std::string& name) {
  if (run.code() == nullptr) return std::nullopt;
  const Scenario& scenario = run.code()->scenario;
  for (const ChannelSpec& channel : scenario.channels) {
    if (scenario.names[channel.name] == name) return channel.capacity;
  }
  return std::nullopt;
}

std::string channelTitle(const ChannelInfo& channel, const std::string& name,
                         std::optional<std::uint32_t> capacity) {
  if (channel.closed) return say("machine.channel.closed", "chan {}: closed", name);
  if (!capacity) return say("machine.channel.buffered", "chan {}: {} buffered", name, channel.length);
  if (capacity == 0) return say("machine.channel.unbuffered", "chan {}: unbuffered", name);
  return say("machine.channel.filled", "chan {}: {} of {}", name, channel.length, *capacity);
}

}  // namespace

MachineView::WaitList MachineView::channelList(const ChannelInfo& channel, bool senders, IdList gs) const {
  const std::string name = run_.name(channel.name);
  const std::optional<std::uint32_t> capacity = capacityOf(run_, name);
  return {channelTitle(channel, name, capacity),
          senders ? say("machine.channel.senders", "A channel, and the goroutines that wait to send.")
                  : say("machine.channel.receivers", "A channel, and the goroutines that wait to receive."),
          std::move(gs),
          {"channel." + name, waitAnchor(WaitReason::ChanSend), waitAnchor(WaitReason::ChanRecv)},
          channel.length,
          capacity.value_or(0)};
}

std::vector<MachineView::WaitList> MachineView::waitLists() const {
  auto rest = waiting_;
  const auto claim = [&rest](WaitReason reason, NameId name) {
    auto node = rest.extract({reason, name});
    return node.empty() ? IdList{} : std::move(node.mapped());
  };
  std::vector<WaitList> groups;
  state_.channels().forEach([&](const ChannelInfo& channel) {
    if (groups.size() >= IdList::kKept) return;
    const bool senders = rest.contains({WaitReason::ChanSend, channel.name});
    groups.push_back(channelList(channel, senders,
                                 claim(senders ? WaitReason::ChanSend : WaitReason::ChanRecv, channel.name)));
  });
  state_.mutexes().forEach([&](const MutexInfo& mutex) {
    if (groups.size() >= IdList::kKept) return;
    const std::string name = run_.name(mutex.name), holders = holdersText(mutex);
    groups.push_back({mutex.starving ? say("machine.mutex.starving", "mutex {}: {}, starving", name, holders)
                                     : say("machine.mutex.title", "mutex {}: {}", name, holders),
                      mutex.hasReaders
                          ? say("machine.mutex.rw_tip",
                                "A sync.RWMutex, and the goroutines that wait for it. A writer that waits "
                                "bars new readers.")
                          : say("machine.mutex.tip", "A sync.Mutex, and the goroutines that wait for it."),
                      claim(WaitReason::Mutex, mutex.name),
                      {"mutex." + name, waitAnchor(WaitReason::Mutex)}});
  });
  state_.pools().forEach([&](const PoolInfo& pool) {
    if (groups.size() >= IdList::kKept) return;
    const std::string name = run_.name(pool.name);
    groups.push_back({say("machine.pool.title", "pool {}: {} of {} in use", name, pool.taken, pool.size),
                      say("machine.pool.tip", "A pool, and the goroutines that wait for a place in it."),
                      claim(WaitReason::Pool, pool.name),
                      {"pool." + name, waitAnchor(WaitReason::Pool)}});
  });
  IdList own = claim(WaitReason::System, 0);
  const IdList workers = claim(WaitReason::GcWorkerIdle, 0);
  own.ids.insert(own.ids.end(), workers.ids.begin(), workers.ids.end());
  own.size += workers.size;
  for (auto& [key, gs] : rest) {
    // The fold knows a channel only once a value has passed through it.
    const bool sends = key.first == WaitReason::ChanSend;
    if (key.second != 0 && (sends || key.first == WaitReason::ChanRecv)) {
      groups.push_back(channelList({.name = key.second}, sends, std::move(gs)));
      continue;
    }
    const std::string object = key.second == 0 ? "" : " " + run_.name(key.second);
    groups.push_back({say("machine.waits.parked", "Parked: {}", waitText(key.first) + object),
                      say("machine.waits.parked_tip", "Goroutines that are parked, by what they wait for."),
                      std::move(gs),
                      {waitAnchor(key.first)}});
  }
  if (own.size > 0) {
    groups.push_back({say("machine.waits.own", "The runtime's own"),
                      say("machine.waits.own_tip", "GC workers and the like, parked until they are needed."),
                      own,
                      {waitAnchor(WaitReason::System), waitAnchor(WaitReason::GcWorkerIdle)}});
  }
  return groups;
}

void MachineView::drawWaits(Rect area) {
  if (run_.lanes().counter(Gauge::Heap).peak() > 0) drawHeap(area.takeRight(176, kGap));
  std::vector<WaitList> groups = waitLists();
  canvas_.anchor("waits", area);
  if (groups.empty())
    groups.push_back({say("machine.waits.nobody", "Parked on channels and locks"), "", {}, {}});
  constexpr float kNarrowest = 146;
  const auto perRow =
      std::max<std::size_t>(static_cast<std::size_t>((area.w + kGap) / (kNarrowest + kGap)), 1);
  const auto mostRows =
      std::max<std::size_t>(static_cast<std::size_t>((area.h + kGap) / (kTightCard + kGap)), 1);
  if (const std::size_t room = perRow * mostRows; groups.size() > room) {
    std::stable_partition(groups.begin(), groups.end(),
                          [](const WaitList& group) { return group.gs.size > 0; });
    WaitList others{say("machine.waits.more", "{} more places", groups.size() - room + 1), "", {}, {}};
    for (std::size_t i = room - 1; i < groups.size(); ++i) {
      others.tip += (others.tip.empty() ? "" : "\n") + groups[i].title;
      others.gs.ids.insert(others.gs.ids.end(), groups[i].gs.ids.begin(), groups[i].gs.ids.end());
      others.anchors.insert(others.anchors.end(), groups[i].anchors.begin(), groups[i].anchors.end());
      others.gs.size += groups[i].gs.size;
    }
    groups.resize(room - 1);
    groups.push_back(std::move(others));
  }
  const std::size_t rows = (groups.size() + perRow - 1) / perRow;
  const float height = (area.h + kGap) / static_cast<float>(rows) - kGap;
  for (std::size_t row = 0, next = 0; row < rows; ++row) {
    Rect line = area.takeTop(height, kGap);
    for (const std::size_t end = groups.size() * (row + 1) / rows; next < end; ++next) {
      const float width = (line.w + kGap) / static_cast<float>(end - next) - kGap;
      drawWaitList(line.takeLeft(width, kGap), groups[next]);
    }
  }
}

// A small buffer is drawn cell by cell, before the goroutines that wait.
void MachineView::drawWaitList(Rect rect, const WaitList& group) {
  for (const std::string& anchor : group.anchors) canvas_.anchor(anchor, rect);
  Rect room = card(rect, "", {group.title}, group.tip);
  if (group.cells > 0 && static_cast<float>(group.cells) * (kToken + kTokenGap) <= room.w / 3) {
    for (std::uint32_t cell = 0; cell < group.cells; ++cell) {
      const Rect box = room.takeLeft(kToken, kTokenGap).takeTop(kToken);
      canvas_.outline(box, color::kMuted, 3);
      if (cell < group.filled) canvas_.box(box.inset(3, 3), color::kAccent, 2);
    }
    room.takeLeft(2 * kGap);
  }
  tokens(room, group.gs, Ref::Type::G, say("machine.waits.empty", "nobody waits"));
}

void MachineView::drawHeap(Rect rect) {
  const GcInfo& gc = state_.gc();
  std::string title = gc.marking() ? say("machine.heap.marking", "Heap: the GC is marking")
                                   : say("machine.heap.title", "Heap");
  if (gc.limitBinds) title = say("machine.heap.at_limit", "Heap: at the memory limit");
  if (gc.stopsAssists()) title = say("machine.heap.limiter", "Heap: CPU limiter on");
  Rect room =
      card(rect, "heap", {title},
           say("machine.heap.tip", "The heap, against the goal by which the next collection has to end."))
          .takeTop(kToken);
  Rect bar = room.takeBottom(5, 1);
  const auto bytes = [](std::uint64_t value) { return formatBytes(static_cast<std::int64_t>(value)); };
  if (gc.heap == 0 && gc.goal == 0) {
    canvas_.text(room, say("machine.heap.unmeasured", "not measured yet"), kFaintPen);
    return;
  }
  canvas_.text(
      room,
      gc.goal == 0 ? bytes(gc.heap) : say("machine.heap.goal", "{}, goal {}", bytes(gc.heap), bytes(gc.goal)),
      {Font::Small});
  canvas_.box(bar, color::kControl, 2);
  bar.w *= gc.goal == 0 ? 0 : std::min(static_cast<float>(gc.heap) / static_cast<float>(gc.goal), 1.F);
  canvas_.box(bar, fillOf(gc.marking() ? Tone::Gc : Tone::Scheduling), 2);
}

}  // namespace gmpsim::ui
