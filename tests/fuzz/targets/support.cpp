#include "tests/fuzz/support.hpp"

#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

#include <array>

#include "analysis/summary/summary.hpp"
#include "analysis/validate/validator.hpp"
#include "core/base/text.hpp"
#include "core/trace/event_codec.hpp"
#include "core/trace/formats.hpp"
#include "sim/simulate.hpp"

namespace gmpsim::fuzz {
namespace {

using ChunkWords = std::array<std::uint32_t, 5>;  // type, stored size, plain size and two checksums

// Cancels a run once it has shown enough.
class EventBudget final : public TraceSink {
 public:
  Progress progress;

  void write(std::span<const Event> events) override {
    seen_ += events.size();
    progress.cancel = seen_ > kMostEvents;
  }

 private:
  std::size_t seen_ = 0;
};

}  // namespace

MemoryFile::MemoryFile(std::string_view bytes) : fd_(memfd_create("fuzzed", MFD_CLOEXEC)) {
  GMPSIM_CHECK(fd_ >= 0 && writeAll(fd_, bytes), "a file can be made in memory");
}

MemoryFile::~MemoryFile() { close(fd_); }

std::vector<std::string> splitAt(std::string_view input, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : input) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

void checkShown(std::string text) {
  std::erase(text, '\n');
  GMPSIM_CHECK(printable(text) == text, "what is printed is safe for a terminal");
}

void runBriefly(Scenario scenario) {
  constexpr std::uint32_t kMostConnections = 300;
  const auto& clients = scenario.clients;
  if (!clients.empty() && clients.back().firstConnection + clients.back().connections > kMostConnections)
    return;
  scenario.duration = std::min(scenario.duration, 12 * kMillisecond);
  EventBudget budget;
  Summarizer summarizer;
  Validator validator;
  TeeSink all({&budget, &summarizer, &validator});
  sim::simulate(scenario, all, &budget.progress);
}

std::string packChunks(std::string_view plain) {
  static const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> kZstd{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::string file(kGmptSignature);
  appendBytes(file, kTraceVersion);
  for (std::uint64_t number = 0; plain.size() >= 3; ++number) {
    const std::string_view chunk = plain.substr(3, loadBytes<std::uint16_t>(plain.data() + 1));
    std::string stored(ZSTD_compressBound(chunk.size()), '\0');
    stored.resize(
        ZSTD_compressCCtx(kZstd.get(), stored.data(), stored.size(), chunk.data(), chunk.size(), 1));
    ChunkWords head{static_cast<std::uint8_t>(plain[0]), static_cast<std::uint32_t>(stored.size()),
                    static_cast<std::uint32_t>(chunk.size()),
                    static_cast<std::uint32_t>(XXH3_64bits(stored.data(), stored.size()))};
    head[4] = static_cast<std::uint32_t>(XXH3_64bits_withSeed(head.data(), 4 * sizeof head[0], number));
    appendBytes(file, head);
    file += stored;
    plain.remove_prefix(3 + chunk.size());
  }
  return file;
}

std::string unpackChunks(std::string_view file) {
  std::string plain;
  for (file.remove_prefix(kGmptSignature.size() + sizeof kTraceVersion); !file.empty();) {
    const auto head = loadBytes<ChunkWords>(file.data());
    std::string chunk(head[2], '\0');
    ZSTD_decompress(chunk.data(), chunk.size(), file.data() + sizeof head, head[1]);
    plain += static_cast<char>(head[0]);
    appendBytes(plain, static_cast<std::uint16_t>(chunk.size()));
    plain += chunk;
    file.remove_prefix(sizeof head + head[1]);
  }
  return plain;
}

}  // namespace gmpsim::fuzz
