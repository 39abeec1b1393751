// The kernel scene: that its numbers are the simulated kernel's, and that it fits.
#include <map>

#include "analysis/state/terms.hpp"
#include "sim/simulate.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/ui_model/anchor_fixtures.hpp"
#include "ui/model/kernel_state.hpp"
#include "ui/view/kernel.hpp"
#include "ui/view/layout.hpp"

namespace gmpsim::ui {
namespace {

constexpr Rect kWholeKernel{0, 0, 840, 220}, kHalfKernel{0, 0, 410, 260};

Canvas kernelOf(const Player& player, Rect area = kWholeKernel) {
  Canvas canvas(kEvenMetrics);
  drawKernel(canvas, area, player);
  return canvas;
}

std::string kernelWords(const Opened& opened, std::string_view anchor) {
  return wordsAt(kernelOf(opened.player()), anchor);
}

TEST_CASE("edge-triggered: a hundred bytes arrive, one is read, and 99 stay with nothing on the ready list") {
  Opened opened(bundled("lessons/17-edge-triggered.json"));
  opened.find("g_sysret call=read error=again");
  CHECK(kernelWords(opened, "receive_buffer.fd6") == "|empty|");
  CHECK(kernelWords(opened, "reader.fd6") == "|G2|read() → EAGAIN|");
  opened.find("ready_list op=queued fd6");
  CHECK(kernelWords(opened, "packet.fd6") == "|100 B|");
  CHECK(kernelWords(opened, "receive_buffer.fd6") == "|100 B unread|");
  CHECK(kernelWords(opened, "ready_list") == "|Ready list|fd6|");
  opened.find("poll");
  CHECK(kernelWords(opened, "polled") == "|returns|fd6|EPOLLIN|EPOLLOUT|");
  opened.find("g_syscall call=read");
  CHECK(kernelWords(opened, "receive_buffer.fd6") == "|100 B unread|");
  opened.find("g_sysret call=read");
  CHECK(kernelWords(opened, "reader.fd6") == "|G2|read() → 1 B|");
  opened.press(UiCommand::Last);
  CHECK(kernelWords(opened, "receive_buffer.fd6") == "|99 B unread|");
  CHECK(kernelWords(opened, "ready_list") == "|Ready list|empty|");
  CHECK(kernelWords(opened, "trigger") == "|edge-triggered|EPOLLIN|EPOLLOUT||EPOLLRDHUP|EPOLLET|");
  CHECK(kernelWords(opened, "client.fd6") == "|client|");
}

TEST_CASE("a full send buffer drains at the time of the client's read, which has no event") {
  Opened opened(bundled("lessons/06-full-write-buffer.json"));
  opened.find("g_sysret call=write error=again");
  CHECK(kernelWords(opened, "send_buffer.fd6") == "|64.0 KiB full|");
  CHECK(kernelWords(opened, "client.fd6") == "|client|64.0 KiB|unread|");
  opened.player().seekTime(3 * kMillisecond - 1);
  CHECK(kernelWords(opened, "send_buffer.fd6") == "|64.0 KiB full|");
  opened.player().seekTime(3 * kMillisecond);
  CHECK(kernelWords(opened, "send_buffer.fd6") == "|56.0 KiB unsent|");
  CHECK(kernelWords(opened, "writer.fd6") == "|G2|parked|");
}

constexpr std::string_view kFarClient = R"({"duration": "9ms", "runtime": {"gomaxprocs": 1}, "programs": {
  "main": [{"serve": "api", "with": "handle"}], "handle": [{"read": 5}, {"write": 7}, {"read": 9}, {"read": 1}]},
  "clients": {"far": {"to": "api", "start": "1ms", "delay": "400us", "script":
    [{"sleep": "1ms"}, {"send": 5}, {"receive": 7}, {"sleep": "1ms"}, {"send": 9}, {"sleep": "1ms"}]}}})";

TEST_CASE("the packets of a client with a delay cross the network in that time") {
  Opened opened(kFarClient);
  Player& player = opened.player();
  const auto socketAt = [&player](Time time, std::size_t row) {
    player.seekTime(time);
    return socketsAt(player, 3).shown.at(row);
  };
  CHECK(socketAt(1'100 * kMicrosecond, 0).inbound.value_or(PacketInView{}).way == doctest::Approx(0.25));
  CHECK(kernelWords(opened, "packet.fd3") == "|SYN|");
  CHECK(kernelWords(opened, "client.fd3") == "|far|");
  opened.find("ready_list op=queued fd3");
  CHECK(kernelWords(opened, "accept_queue.fd3") == "|accept queue: 1|");
  CHECK(!socketAt(1'999 * kMicrosecond, 1).inbound);
  CHECK(socketAt(2'200 * kMicrosecond, 1).inbound.value_or(PacketInView{}).way == doctest::Approx(0.5));
  CHECK(kernelWords(opened, "packet.fd6") == "|5 B|");
  CHECK(kernelWords(opened, "receive_buffer.fd6") == "|empty|");
  opened.find("g_sysret call=write");
  CHECK(socketAt(player.time() + 200 * kMicrosecond, 1).outbound.value_or(PacketInView{}).packet.bytes == 7);
  opened.find("ready_list op=queued fd6");
  CHECK(socketAt(player.time() - kMicrosecond, 1).inbound.value_or(PacketInView{}).packet.bytes == 9);
  opened.find("conn phase=closed");
  CHECK(kernelWords(opened, "packet.fd6") == "|FIN|");
}

TEST_CASE("epoll_create and epoll_ctl are shown when they happen") {
  Opened opened(kFarClient);
  opened.press(UiCommand::First);
  CHECK(says(kernelOf(opened.player()), "no epoll instance yet"));
  opened.find("poll_init");
  CHECK(kernelWords(opened, "epoll_ctl") == "|epoll_create|");
  opened.find("pd_open fd6");
  CHECK(kernelWords(opened, "epoll_ctl") == "|epoll_ctl ADD fd6|");
  CHECK(kernelWords(opened, "interest_set.fd6") == "|fd6|");
  opened.find("pd_free fd6");
  CHECK(kernelWords(opened, "epoll_ctl") == "|epoll_ctl DEL fd6|");
  CHECK(kernelWords(opened, "interest_set.fd6") == "no such anchor");
}

// The trace knows what each read and write moved, and so can check the record: a socket holds what has come
// to it less what was read, and what was written to it has left in packets.
TEST_CASE("in random scenarios the record agrees with the trace, and keeping it changes no event") {
  std::size_t closesChecked = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    const Draft draft("random", randomScenario(seed));
    Trace plain, recorded;
    sim::SocketRecord record(*draft.scenario());
    sim::simulate(*draft.scenario(), plain);
    sim::simulate(*draft.scenario(), recorded, nullptr, &record);
    REQUIRE(plain.events == recorded.events);

    const std::vector<sim::SocketChange>& changes = record.changes();
    CHECK(std::is_sorted(changes.begin(), changes.end(),
                         [](const auto& a, const auto& b) { return a.time < b.time; }));
    std::map<Fd, std::int64_t> unread, unaccounted;  // the second: written by the trace, less by the record
    std::size_t next = 0;
    std::string fault;
    for (std::size_t index = 0; index < plain.events.size(); ++index) {
      for (; next < changes.size() && changes[next].eventsBefore <= index; ++next) {
        const sim::SocketChange& change = changes[next];
        const sim::SocketState* before = record.stateOf(change.fd, next);
        if (before == nullptr || !before->open)
          unread[change.fd] = change.state.received + change.state.peerSending;
        if (change.packet.kind != sim::Packet::Kind::Data || !change.state.open) continue;
        if (change.packet.inbound) unread[change.fd] += change.packet.bytes;
        if (!change.packet.inbound) unaccounted[change.fd] -= change.packet.bytes;
      }
      const Event& event = plain.events[index];
      const Fd fd = descriptorOf(event);
      if (const std::optional<ev::GSysret> result = resultIn(event)) {
        if (result->call == Call::Read) unread[fd] -= static_cast<std::int64_t>(result->value);
        if (result->call == Call::Write) unaccounted[fd] += static_cast<std::int64_t>(result->value);
      }
      if (!event.is<ev::PdFree>()) continue;  // by then, no call on the socket is under way
      const sim::SocketState& state = *record.stateOf(fd, next);
      if (unaccounted[fd] != 0 || state.received + state.peerSending != unread[fd])
        fault = "at event " + std::to_string(index + 1);
      ++closesChecked;
    }
    CHECK(fault == "");
  }
  CHECK(closesChecked > 10);
}

TEST_CASE("where the bytes are not known, the kernel says so") {
  const Opened simulated(bundled("lessons/17-edge-triggered.json"));
  Opened saved(simulated.trace());
  saved.press(UiCommand::Last);
  CHECK(kernelWords(saved, "receive_buffer.fd6") == "|unknown|");
  CHECK(kernelWords(saved, "interest_set.fd6") == "|fd6|");

  // A record that is full once the connection has been accepted.
  const std::shared_ptr<const Scenario> scenario = simulated.session.document().draft()->scenario();
  JobControl control(threadlessExecutor());
  const auto run = std::make_shared<Run>(
      [&scenario](Intake& intake, Progress& progress) {
        const auto sockets = std::make_shared<sim::SocketRecord>(*scenario, 4);
        sim::simulate(*scenario, intake, &progress, sockets.get());
        intake.sockets = sockets;
      },
      control);
  const PlaybackSettings settings;
  Player player(run, settings);
  player.seekTime(2'400 * kMicrosecond);
  CHECK(wordsAt(kernelOf(player), "receive_buffer.fd6") == "|empty|");
  player.seekTime(run->end());
  CHECK(wordsAt(kernelOf(player), "receive_buffer.fd6") == "|unknown|");
}

TEST_CASE("of many sockets, the kernel shows the selected one and counts the rest") {
  Opened opened(
      R"({"duration": "5ms", "programs": {"main": [{"serve": "api", "with": "handle"}], "handle": [{"read": 1}]},
    "clients": {"idle": {"to": "api", "connections": 40, "script": [{"sleep": "1s"}]}}})");
  opened.press(UiCommand::Last);
  opened.player().select(Ref::fd(30));
  CHECK(kernelWords(opened, "client.fd30") == "|idle 24|");
  CHECK(says(kernelOf(opened.player()), "(38 more are not shown)"));
  for (const Rect area : {kWholeKernel, kHalfKernel})
    CHECK(layoutFault(kernelOf(opened.player(), area), area) == "");
}

TEST_CASE("at every event, the kernel fits a scene, alone or beside another") {
  for (const std::string& scenario : {std::string(kFarClient), bundled("lessons/06-full-write-buffer.json"),
                                      bundled("lessons/14-breaking-the-poller.json")}) {
    Opened opened(scenario);
    std::string fault;
    for (std::size_t index = 0; index < opened.player().run().events().size() && fault.empty(); ++index) {
      opened.player().seekEvent(index);
      for (const Rect area : {kWholeKernel, kHalfKernel})
        fault += layoutFault(kernelOf(opened.player(), area), area);
    }
    CHECK_MESSAGE(fault == "", "at event ", opened.player().index() + 1);
  }
}

TEST_CASE("the kernel takes the machine's place in the workspace, or joins it where there is room") {
  Opened opened(bundled("lessons/17-edge-triggered.json"));
  const auto shownIn = [&opened](Rect window) {
    const Rect area = layOut(window, opened.session, {}, kEvenMetrics).machine.inset(8, 8);
    const Canvas canvas = opened.canvas(viewMachine, area);
    CHECK(layoutFault(canvas, area) == "");
    return std::pair(anchorIn(canvas, "procs").has_value(), anchorIn(canvas, "sockets").has_value());
  };
  CHECK(shownIn({0, 0, 1280, 720}) == std::pair(true, false));
  opened.click(viewMachine, "Show the kernel");
  CHECK(shownIn({0, 0, 1280, 720}) == std::pair(false, true));
  CHECK(shownIn({0, 0, 1600, 1000}) == std::pair(true, true));
}

}  // namespace
}  // namespace gmpsim::ui
