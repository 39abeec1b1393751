// The window with a poller other than epoll: it draws that poller's own structures, and never epoll's.
#include "report/catalogue.hpp"
#include "tests/ui_model/anchor_fixtures.hpp"
#include "ui/view/code_view.hpp"
#include "ui/view/kernel.hpp"
#include "ui/view/machine.hpp"
#include "ui/view/scheduler_views.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

constexpr Rect kWidePollerScene{0, 0, 840, 220}, kNarrowPollerScene{0, 0, 410, 260};

std::string pollerWords(const Opened& opened, std::string_view anchor) {
  Canvas canvas(kEvenMetrics);
  drawKernel(canvas, {0, 0, 1000, 280}, opened.player());
  return wordsAt(canvas, anchor);
}

bool callsInclude(const Opened& opened, const std::string& function) {
  Canvas canvas(kEvenMetrics);
  drawCode(canvas, {0, 0, 400, 640}, opened.player());
  return anchorIn(canvas, "call." + function).has_value();
}

// It has a deadline that cancels a read, a write that must wait, a break, and a close.
std::string busyServerWith(std::string_view poller, int connections = 1, std::string_view policy = "") {
  return fmt::format(
      R"({{"duration": "9ms", "runtime": {{"gomaxprocs": 2, "policy": {{"poller": "{}"{}}}}}, "programs": {{
  "main": [{{"serve": "api", "with": "handle"}}],
  "handle": [{{"deadline": "300us", "for": "read"}}, {{"read": 5, "on_error": [{{"deadline": "none"}}, {{"read": 5}}]}},
    {{"cpu": "200us"}}, {{"sleep": "100us"}}, {{"write": 200000}}]}},
  "clients": {{"client": {{"to": "api", "connections": {},
    "script": [{{"sleep": "2ms"}}, {{"send": 5}}, {{"sleep": "2ms"}}, {{"receive": 200000}}]}}}}}})",
      poller, policy, connections);
}

TEST_CASE("kqueue: a socket has two filters, and only the one with news fires") {
  Opened opened(bundled("lessons/41-kqueue.json"));
  opened.find("notice op=queued direction=read fd5");
  CHECK(pollerWords(opened, "filters.fd5") == "|fd5|READ|WRITE|");
  CHECK(pollerWords(opened, "break") == "|EVFILT_USER|");
  CHECK(pollerWords(opened, "ready_list") == "|Active filters|fd5 READ|");
  opened.find("poll");
  CHECK(pollerWords(opened, "polled") == "|returns|fd5|EVFILT_READ|");
  opened.find("poll_block");
  CHECK(pollerWords(opened, "poller") == "|kevent|costs assumed|M0|in findRunnable|timeout 99.7 us|asleep|");
  CHECK(callsInclude(opened, "kevent"));
}

TEST_CASE("poll: the array has every socket, and an entry is armed only while it is waited for") {
  Opened opened(bundled("lessons/40-select.json"));
  opened.find("notice op=harvested fd6");
  CHECK(pollerWords(opened, "scan") == "|a scan of all 8 finds fd6|");
  CHECK(pollerWords(opened, "limit") == "|up to fd11; the limit is 1,024|");
  opened.find("g_sysret call=read");
  CHECK(pollerWords(opened, "poll_set.fd6") == "|fd6|");
  CHECK(pollerWords(opened, "poll_set.fd11") == "|fd11 IN|");
  CHECK(pollerWords(opened, "scan") == "|the program has the array|");
  opened.find("poll_set op=wake_up");
  CHECK(callsInclude(opened, "netpollarm"));
  CHECK(callsInclude(opened, "netpollwakeup"));
  opened.find("poll_set op=passed");
  CHECK(pollerWords(opened, "poll_set.fd6") == "|fd6 IN|");
  CHECK(pollerWords(opened, "scan") == "|the kernel scans all 8|");

  Opened limited(busyServerWith("poll", 4, R"(, "fd_set_size": 8)"));
  limited.find("poll_set op=refused");
  CHECK(pollerWords(limited, "limit") == "|fd8 is refused: the limit is 8|");
}

TEST_CASE("IOCP: the kernel holds a read with its buffer until it is done or cancelled") {
  Opened opened(bundled("lessons/42-iocp.json"));
  opened.find("g_sysret call=read");
  CHECK(pollerWords(opened, "operation.fd5") == "|fd5 read|5 B buffer|");
  CHECK(pollerWords(opened, "reader.fd5") == "|G2|WSARecv() → IO_PENDING|");
  opened.find("notice op=queued");
  CHECK(pollerWords(opened, "ready_list") == "|Completion port|fd5 read|");
  CHECK(pollerWords(opened, "receive_buffer.fd5") == "|empty|");
  for (const char* later : {"notice", "poll", "operation stage=completed"}) {
    CHECK(pollerWords(opened, "operation.fd5") == "|fd5 read|5 B done|");
    opened.find(later);
  }
  opened.find("operation stage=cancelling");
  CHECK(pollerWords(opened, "operation.fd5") == "|fd5 read|cancelling|");
  opened.find("g_park");
  CHECK(pollerWords(opened, "operation.fd5") == "|fd5 read|cancelled|");
  CHECK(callsInclude(opened, "pollDesc.waitCanceled"));
  CHECK(sourceText(opened.player().run()) == "simulated, IOCP's costs assumed, seed 1");
}

TEST_CASE("io_uring: entries gather in one queue, and their completions in the other") {
  Opened opened(bundled("lessons/43-io-uring.json"));
  opened.find("operation stage=queued call=write fd5");
  CHECK(pollerWords(opened, "submission_queue") == "|Submission queue|fd7 write|fd6 write|fd5 write|");
  CHECK(pollerWords(opened, "operation.fd5") == "no such anchor");
  opened.find("submission");
  CHECK(pollerWords(opened, "submission_queue") == "|Submission queue|io_uring_enter|submits 3 in one call|");
  CHECK(pollerWords(opened, "operation.fd5") == "|fd5 write|5 B buffer|");
  opened.find("notice op=queued fd5");
  CHECK(pollerWords(opened, "ready_list") == "|Completion queue|fd7 write|fd6 write|fd5 write|");
  opened.find("poll");
  CHECK(!callsInclude(opened, "io_uring_enter"));
}

std::string mentionOfEpoll(const Canvas& canvas) {
  std::vector<std::string_view> texts;
  for (const Shape& shape : canvas.shapes) texts.push_back(shape.text);
  for (const Hit& hit : canvas.hits) texts.push_back(hit.tip);
  for (const std::string_view text : texts) {
    for (const char* word : {"epoll", "EPOLL", "eventfd"}) {
      if (text.find(word) != std::string_view::npos) return std::string(text);
    }
  }
  return "";
}

std::string faultOfKernelScenes(const Player& player) {
  std::string fault;
  for (const Rect area : {kWidePollerScene, kNarrowPollerScene}) {
    Canvas kernel(kEvenMetrics);
    drawKernel(kernel, area, player);
    fault += layoutFault(kernel, area) + mentionOfEpoll(kernel);
  }
  return fault;
}

TEST_CASE("with another poller, the kernel fits at every event, and no scene speaks of epoll") {
  for (const std::string poller : {"kqueue", "poll", "iocp", "io_uring"}) {
    CAPTURE(poller);
    Opened opened(busyServerWith(poller));
    Player& player = opened.player();
    std::string fault;
    for (std::size_t index = 0; index < player.run().events().size() && fault.empty(); ++index) {
      opened.session.setLanguage(index % 4 == 0 ? Language::Zh : Language::En);
      player.seekEvent(index);
      Canvas others(kEvenMetrics);
      drawMachine(others, {0, 0, 840, 300}, player);
      drawFindRunnable(others, {0, 0, 840, 330}, player);
      drawCode(others, {0, 0, 400, 640}, player);
      fault = faultOfKernelScenes(player) + mentionOfEpoll(others);
    }
    opened.session.setLanguage(Language::En);
    CHECK_MESSAGE(fault == "", "at event ", player.index() + 1);
  }
}

TEST_CASE("with another poller, many sockets fit too") {
  constexpr std::size_t kPictures = 30;
  for (const std::string poller : {"kqueue", "poll", "iocp", "io_uring"}) {
    CAPTURE(poller);
    Opened opened(busyServerWith(poller, 120));
    const std::size_t events = opened.player().run().events().size();
    for (std::size_t index = 0; index < events; index += events / kPictures) {
      opened.player().seekEvent(index);
      CHECK_MESSAGE(faultOfKernelScenes(opened.player()) == "", "at event ", index + 1);
    }
  }
}

}  // namespace
}  // namespace gmpsim::ui
