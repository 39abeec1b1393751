// Reads the .gmpt format (core/trace/gmpt_chunk.hpp).
#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include "core/base/error.hpp"
#include "core/trace/event_codec.hpp"
#include "core/trace/formats.hpp"
#include "core/trace/gmpt_chunk.hpp"
#include "core/trace/read/feed.hpp"

namespace gmpsim {
namespace {

template <class Use>
void takeTexts(std::string_view& from, const Use& use) {
  const auto take = [&](std::size_t size) {
    if (size > from.size()) throw Error("a text runs past the end of its chunk");
    const std::string_view taken = from.substr(0, size);
    from.remove_prefix(size);
    return taken;
  };
  const auto takeNumber = [&] { return loadBytes<std::uint32_t>(take(sizeof(std::uint32_t)).data()); };
  for (std::uint32_t left = takeNumber(); left > 0; --left) use(take(takeNumber()));
}

void takeNames(std::string_view& from, Names& names) {
  takeTexts(from, [&](std::string_view text) {
    const NameId expected = names.size();
    if (names.intern(text) != expected) throw Error("a name is listed twice");
  });
}

class GmptReader {
 public:
  GmptReader(InputFile& in, TraceFeed& feed) : in_(in), feed_(feed) {
    if (!zstd_) throw std::bad_alloc();
  }

  void read() {
    feed_.begin(located([&] { return readHeader(); }));
    while (!feed_.cancelled()) {
      const auto type = located([&] { return readChunk(); });
      if (!type) return feed_.end(place());
      if (*type == ChunkType::End) {
        located([&] { readEnd(); });
        break;
      }
      readEvents();
    }
    feed_.end();
  }

 private:
  [[nodiscard]] std::string place() const { return fmt::format("byte {}", chunkStart_); }

  // Adds the file and the place to the errors of a step. The sink is never called inside one.
  template <class Step>
  auto located(const Step& step) -> decltype(step()) {
    try {
      return step();
    } catch (const Error& error) {
      feed_.fail(place(), error.what());
    }
  }

  TraceHeader readHeader() {
    constexpr std::size_t kStart = kGmptSignature.size() + sizeof kTraceVersion;
    constexpr const char* kCut = "the file ends inside its header";
    const std::string_view start = in_.peek(kStart);
    if (start.size() < kStart) throw Error(kCut);
    if (!start.starts_with(kGmptSignature))
      throw Error("the signature is damaged; was the file copied as text?");
    checkTraceVersion(loadBytes<std::uint32_t>(start.data() + kGmptSignature.size()));
    in_.skip(kStart);
    if (!readChunk()) throw Error(kCut);
    Names names;
    takeNames(chunk_, names);
    TraceHeader header = headerFromJson(chunk_);
    header.names = std::move(names);
    return header;
  }

  // Into chunk_. Nothing if the file ends before the chunk does.
  std::optional<ChunkType> readChunk() {
    chunkStart_ = in_.position();
    if (in_.peek(sizeof(ChunkHead)).size() < sizeof(ChunkHead)) return std::nullopt;
    const auto head = loadBytes<ChunkHead>(in_.peek(0).data());
    if (head.headSum != headSumOf(head, chunks_))
      throw Error("the file is damaged: a chunk's head fails its checksum");
    const bool expected = chunks_ == 0 ? head.type == ChunkType::Header
                                       : head.type == ChunkType::Events || head.type == ChunkType::End;
    ++chunks_;
    if (!expected) throw Error("a chunk of this type does not belong here");
    if (head.plainBytes > kLargestTracePiece || head.storedBytes > ZSTD_compressBound(head.plainBytes)) {
      throw Error("a chunk is too long");
    }
    in_.skip(sizeof head);
    const std::string_view stored = in_.peek(head.storedBytes).substr(0, head.storedBytes);
    if (stored.size() < head.storedBytes) return std::nullopt;
    if (head.storedSum != chunkChecksum(stored.data(), stored.size())) {
      throw Error(fmt::format("the file is damaged: the chunk from here to byte {} fails its checksum",
                              in_.position() + stored.size()));
    }
    plain_.resize(std::max(plain_.size(), head.plainBytes + kDecoderSlack));
    if (ZSTD_decompressDCtx(zstd_.get(), plain_.data(), head.plainBytes, stored.data(), stored.size()) !=
        head.plainBytes) {
      throw Error("a chunk cannot be decompressed");
    }
    in_.skip(stored.size());
    chunk_ = {plain_.data(), head.plainBytes};
    return head.type;
  }

  void readEvents() {
    BlockDecoder decoder = located([&] {
      takeNames(chunk_, feed_.header().names);
      return BlockDecoder(chunk_);
    });
    for (;;) {
      const auto events = located([&] { return decoder.next(events_); });
      if (events.empty()) return;
      if (const auto malformed = feed_.pass(events)) {
        feed_.fail(fmt::format("{}, event {}", place(), feed_.count()), malformed->why);
      }
    }
  }

  void readEnd() {
    auto& notes = feed_.header().notes;
    notes.clear();
    takeTexts(chunk_, [&](std::string_view note) { notes.emplace_back(note); });
    chunkStart_ = in_.position();
    if (!in_.peek(1).empty()) throw Error("there is more after the end of the trace");
  }

  InputFile& in_;
  TraceFeed& feed_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::uint64_t chunks_ = 0;
  std::uint64_t chunkStart_ = 0;
  std::string plain_;
  std::string_view chunk_;  // the unread part of plain_
  std::vector<Event> events_ = std::vector<Event>(4096);
};

}  // namespace

void readGmpt(InputFile& in, TraceFeed& feed) { GmptReader(in, feed).read(); }

}  // namespace gmpsim
