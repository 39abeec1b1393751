// The timeline's indexes against plain scans.
#include "core/base/random.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

Time below(Random& random, Time bound) {
  return static_cast<Time>(random.below(static_cast<std::uint64_t>(bound)));
}

Track randomTrack(Random& random, std::size_t spans) {
  Track track;
  Time time = below(random, 50);
  for (std::size_t i = 0; i < spans; ++i) {
    track.append(time, i, static_cast<Tone>(random.below(kTones)), 0);
    time += below(random, random.below(20) == 0 ? 5'000 : 20);
  }
  return track;
}

ToneTimes scannedTimes(const Track& track, Period range) {
  ToneTimes times{};
  for (std::size_t i = 0; i < track.size(); ++i) {
    times[static_cast<std::size_t>(track[i].tone)] +=
        std::max<Duration>(std::min(track.endOf(i), range.to) - std::max(track[i].start, range.from), 0);
  }
  return times;
}

TEST_CASE("packed rows give back numbers of every width") {
  Random random(5);
  PackedRows<2> packed;
  std::vector<PackedRows<2>::Row> plain;
  for (std::size_t i = 0; i < 64 * 64 + 7; ++i) {
    plain.push_back({static_cast<std::int64_t>(random.next()) >> (i / 64 % 64), -3});
    packed.append(plain.back());
  }
  std::vector<PackedRows<2>::Row> unpacked;
  for (std::size_t i = 0; i < packed.size(); ++i) unpacked.push_back({packed.at(i, 0), packed.at(i, 1)});
  CHECK((unpacked == plain));
}

TEST_CASE("a track's totals equal a scan of its spans") {
  Random random(1);
  const Track track = randomTrack(random, 1'000);
  for (int trial = 0; trial < 300; ++trial) {
    const Time from = below(random, track.last().start), to = from + below(random, track.last().start);
    CHECK(track.timesBetween(from, to) == scannedTimes(track, {from, to}));
  }
}

TEST_CASE("pieces cover the view, are few, and hide no wide span") {
  Random random(2);
  const Track track = randomTrack(random, 3'000);
  for (int trial = 0; trial < 100; ++trial) {
    const Time from = track[0].start + below(random, track.last().start);
    const Period view{from, from + 1 + below(random, Time{1} << (4 + random.below(16)))};
    const Duration grain = std::max<Duration>(view.length() / 100, 1);
    const std::vector<Piece> pieces = piecesOf(track, view, grain);
    REQUIRE(!pieces.empty());
    CHECK(std::ssize(pieces) <= 2 * (view.length() / grain + 2));
    CHECK(pieces.front().range.from <= view.from);
    CHECK(pieces.back().range.to >= view.to);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const Piece& piece = pieces[i];
      if (i > 0) CHECK(piece.range.from == pieces[i - 1].range.to);
      if (piece.count == 1) continue;
      CHECK(piece.times == scannedTimes(track, piece.range));
      for (std::size_t span = piece.first; span < piece.first + piece.count; ++span)
        CHECK(track.endOf(span) - track[span].start < grain);
    }
  }
}

TEST_CASE("a counter's range equals a scan of its values") {
  Random random(3);
  Counter counter;
  std::vector<std::int64_t> values(40'000);
  for (std::size_t time = 0; time < values.size(); ++time) {
    values[time] = below(random, 1'000'000);
    counter.set(static_cast<Time>(time), values[time]);
  }
  for (int trial = 0; trial < 200; ++trial) {
    const Time from = below(random, std::ssize(values)), to = from + below(random, std::ssize(values) - from);
    const auto extremes = std::minmax_element(values.begin() + from, values.begin() + to + 1);
    CHECK(counter.between(from, to) == Counter::Range{*extremes.first, *extremes.second});
  }
}

TEST_CASE("zooming keeps its anchor, down to nanoseconds a day into a run") {
  constexpr Time kDay = 86'400 * kSecond, kAnchor = kDay / 4 * 3 + 1;
  Period view{0, kDay};
  for (int step = 0; step < 80; ++step) view = clampView(zoomed(view, kAnchor, 0.6), {0, kDay});
  CHECK(view.length() == kNarrowestView);
  CHECK(view.shareAt(kAnchor) == doctest::Approx(0.75).epsilon(0.2));
  CHECK(tickText(kAnchor, 1) == "64800.000000001 s");
  CHECK(tickText(1'250'000, 50'000) == "1.25 ms");
}

}  // namespace
}  // namespace gmpsim::ui
