#include "tests/fidelity/tool/order.hpp"

#include <fmt/core.h>

#include <fstream>
#include <iterator>

#include "core/base/random.hpp"
#include "tests/fidelity/tool/figures.hpp"

namespace gmpsim::fidelity {
namespace {

class OrderProgramWriter {
 public:
  explicit OrderProgramWriter(std::uint64_t seed) : random_(Random::derive(seed, "order")) {}

  std::string write() {
    const std::string main = steps(kDepth, 0, 3 + below(6));
    std::string channels;
    for (int channel = 0; channel < kChannels; ++channel) {
      const int buffered = below(2);
      channels += fmt::format(R"({}"c{}": {})", channel > 0 ? ", " : "", channel, buffered * below(5));
    }
    return fmt::format(R"({{"runtime": {{"gomaxprocs": 1}}, "channels": {{{}}}, "programs": {{{}
  "main": [{}, "wait", {{"mark": "end"}}]}}}}
)",
                       channels, programs_, main);
  }

 private:
  static constexpr int kDepth = 3;
  static constexpr int kChannels = 3;
  static constexpr int kMutexes = 2;

  int below(int bound) { return static_cast<int>(random_.below(static_cast<std::uint64_t>(bound))); }
  std::string mark() { return fmt::format(R"({{"mark": "m{}"}})", marks_++); }

  // Mutexes are taken in ascending order, from `mutex` on, so that few programs deadlock on them.
  std::string steps(int depth, int mutex, int count) {
    std::string text = mark();
    for (int i = 0; i < count; ++i) {
      text += ", " + step(depth, mutex);
      text += ", " + mark();
    }
    return text;
  }

  std::string step(int depth, int mutex) {
    const int kind = depth == 0 ? 0 : below(depth == kDepth ? 12 : 16);
    if (kind == 0 || kind >= 13) return R"("yield")";
    if (kind == 1 && mutex == 0) return R"("wait")";
    if (kind <= 4) {  // a statement for each draw: compilers evaluate arguments in different orders
      const std::string program = body(depth, 0);
      return start(program, 1 + below(4));
    }
    if (kind <= 7) return exchange(depth);
    if (kind == 8 && depth == kDepth && !std::exchange(crowded_, true)) {
      const std::string program = body(1 + below(2), 0, 1);
      return start(program, 50 + below(280));
    }
    if (kind == 9) {
      const int turns = 2 + below(3);
      return fmt::format(R"({{"repeat": {}, "do": [{}]}})", turns, body(depth, mutex));
    }
    if (mutex == kMutexes) return R"("yield")";
    const int taken = mutex + below(kMutexes - mutex);
    return fmt::format(R"({{"lock": "l{}", "do": [{}]}})", taken, body(depth, taken + 1));
  }

  std::string body(int depth, int mutex, int most = 3) { return steps(depth - 1, mutex, 1 + below(most)); }

  std::string start(const std::string& body, int count) {
    programs_ += fmt::format("\n  \"p{}\": [{}],", ++started_, body);
    return fmt::format(R"({{"go": "p{}", "count": {}}})", started_, count);
  }

  // Senders and receivers of as many values in all, but now and then one more.
  std::string exchange(int depth) {
    const int channel = below(kChannels);
    const int senders = 1 + below(3);
    const int receivers = 1 + below(3);
    const auto side = [&](const char* op, int count, int turns) {
      const int extra = below(40) == 0 ? 1 : 0;
      const std::string rest = steps(std::min(1, depth - 1), 0, below(2));
      return start(
          fmt::format(R"({{"repeat": {}, "do": [{{"{}": "c{}"}}, {}]}})", turns + extra, op, channel, rest),
          count);
    };
    const std::string sending = side("send", senders, receivers);
    const std::string receiving = side("recv", receivers, senders);
    return below(2) == 0 ? sending + ", " + receiving : receiving + ", " + sending;
  }

  Random random_;
  std::string programs_;
  int marks_ = 0;
  int started_ = 0;
  bool crowded_ = false;  // it has a go step that may overflow the ring
};

}  // namespace

std::string orderProgram(std::uint64_t seed) { return OrderProgramWriter(seed).write(); }

std::string orderDigest(const Summary& summary) {
  std::uint64_t hash = 0;
  for (const Summary::Mark& mark : summary.marks)
    hash = Random::derive(Random::derive(hash, mark.label), static_cast<std::uint64_t>(mark.index));
  return fmt::format("{}:{}:{:08x}", nameOf(summary.outcome), summary.marks.size(), hash >> 32);
}

std::string orderRecordPath(Profile profile) {
  return GMPSIM_FIDELITY_DIR "/recorded/orders-" + goVersion(profile) + ".txt";
}

std::vector<std::string> recordedOrders(Profile profile) {
  std::ifstream file(orderRecordPath(profile));
  return {std::istream_iterator<std::string>(file), {}};
}

}  // namespace gmpsim::fidelity
