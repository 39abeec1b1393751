// The .gmpt format: a signature, a version, and a row of compressed, checksummed chunks (docs/traces.md).
#define ZSTD_STATIC_LINKING_ONLY  // for the name of ZSTD_c_literalCompressionMode
#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/thread.hpp"
#include "core/trace/event_codec.hpp"
#include "core/trace/formats.hpp"

namespace gmpsim {
namespace {

// Header: the names, then JSON. Events: the names added since, then a block. End: all notes.
enum class ChunkType : std::uint32_t { Header = 'H', Events = 'E', End = 'Z' };

// It has a checksum of its own, or a damaged length could pass for a file that was cut short. That checksum
// is seeded with the chunk's number, so that a lost or repeated chunk is noticed.
struct ChunkHead {
  ChunkType type = ChunkType::Header;
  std::uint32_t storedBytes = 0;
  std::uint32_t plainBytes = 0;
  std::uint32_t storedSum = 0;
  std::uint32_t headSum = 0;
};

std::uint32_t checksum(const void* bytes, std::size_t size, std::uint64_t seed = 0) {
  return static_cast<std::uint32_t>(XXH3_64bits_withSeed(bytes, size, seed));
}

std::uint32_t headSumOf(const ChunkHead& head, std::uint64_t number) {
  return checksum(&head, offsetof(ChunkHead, headSum), number);
}

template <class Texts>
void appendTexts(std::string& out, const Texts& texts, std::uint32_t first = 0) {
  appendBytes(out, static_cast<std::uint32_t>(texts.size() - first));
  for (std::uint32_t i = first; i < texts.size(); ++i) {
    appendBytes(out, static_cast<std::uint32_t>(texts[i].size()));
    out += texts[i];
  }
}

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

// Compresses chunks and writes them. That takes half as long as simulating their events, so it can be left
// to another thread.
class ChunkWriter {
 public:
  explicit ChunkWriter(OutputFile& out) : out_(out), stored_(kGmptSignature) {
    // Events are full of short matches, which are slow to code and save little. Looking for long ones only,
    // and in strides, halves the time. zstd would then leave the other bytes uncompressed unless it is told
    // not to.
    constexpr int kLevel = 1, kShortestMatch = 7, kStride = 40, kCompressLiterals = 1;
    if (!zstd_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, kLevel);
    ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_minMatch, kShortestMatch);
    ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_targetLength, kStride);
    ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_literalCompressionMode, kCompressLiterals);
    appendBytes(stored_, kTraceVersion);
  }

  // Leaves `plain` empty. The failure of a chunk written `aside` is thrown by the next call. After a failure
  // nothing more is written, because part of a chunk may be in the file.
  void write(ChunkType type, std::string& plain, bool aside = false) {
    if (pending_) std::exchange(pending_, nullptr)->join();
    plain_.swap(plain);
    plain.clear();
    if (failed_) return;
    if (!aside) return store(type);
    pending_ = std::make_unique<WorkThread>([this, type] { store(type); });
  }

 private:
  void store(ChunkType type) {
    failed_ = true;
    if (plain_.size() > kLargestTracePiece) fail("the trace's names are too long to store");
    packed_.resize(std::max(packed_.size(), ZSTD_compressBound(plain_.size())));
    const std::size_t size =
        ZSTD_compress2(zstd_.get(), packed_.data(), packed_.size(), plain_.data(), plain_.size());
    if (ZSTD_isError(size) != 0) fail(ZSTD_getErrorName(size));
    ChunkHead head{type, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(plain_.size()),
                   checksum(packed_.data(), size)};
    head.headSum = headSumOf(head, chunks_++);
    appendBytes(stored_, head);
    out_.write(stored_.append(packed_.data(), size));
    stored_.clear();
    failed_ = false;
  }

  [[noreturn]] void fail(const char* cause) const {
    throw Error(printable(out_.path()) + ": cannot write: " + cause);
  }

  OutputFile& out_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::string plain_, packed_, stored_;
  std::uint64_t chunks_ = 0;
  bool failed_ = false;
  std::unique_ptr<WorkThread>
      pending_;  // owns the members above meanwhile; last, so that it is awaited first
};

class GmptWriter final : public TraceSink {
 public:
  explicit GmptWriter(OutputFile& out) : chunks_(out) {}
  ~GmptWriter() override {
    try {
      if (encoder_.count() > 0) writeEvents();
    } catch (const std::exception&) {
      return;  // the failure that ended the run is the one to report
    }
  }

  void begin(const TraceHeader& header) override {
    header_ = &header;
    clock_.start(header.source);
    TraceHeader withoutNames = header;
    withoutNames.names = {};
    appendTexts(plain_, header.names, 1);
    plain_ += headerToJson(withoutNames);
    chunks_.write(ChunkType::Header, plain_);
    namesKnown_ = header.names.size();
  }

  void write(std::span<const Event> events) override {
    // Copied now, because the header may be gone by the time that the destructor runs.
    for (; namesKnown_ < header_->names.size(); ++namesKnown_)
      newNames_.push_back(header_->names[namesKnown_]);
    const bool due = clock_.isDue(events);
    while (!events.empty()) {
      const auto part = events.first(std::min(events.size(), blockEvents_ - encoder_.count()));
      encoder_.add(part);
      events = events.subspan(part.size());
      if (encoder_.count() == blockEvents_) writeEvents();
    }
    if (due && encoder_.count() > 0) writeEvents();
  }

  void end() override {
    write({});
    if (encoder_.count() > 0 || !newNames_.empty()) writeEvents();
    appendTexts(plain_, header_->notes);
    chunks_.write(ChunkType::End, plain_);
  }

 private:
  void writeEvents() {
    const bool worthAThread = encoder_.count() == kMostBlockEvents;
    appendTexts(plain_, newNames_);
    newNames_.clear();
    encoder_.finish(plain_);
    chunks_.write(ChunkType::Events, plain_, worthAThread);
    // The first chunks are small, so that even a short file keeps something when it is cut.
    blockEvents_ = std::min(2 * blockEvents_, kMostBlockEvents);
  }

  const TraceHeader* header_ = nullptr;
  FlushClock clock_;
  BlockEncoder encoder_;
  std::size_t blockEvents_ = 64;
  NameId namesKnown_ = 0;
  std::vector<std::string> newNames_;
  std::string plain_;
  ChunkWriter chunks_;
};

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
    const bool expected = chunks_++ == 0 ? head.type == ChunkType::Header
                                         : head.type == ChunkType::Events || head.type == ChunkType::End;
    if (!expected) throw Error("a chunk of this type does not belong here");
    if (head.plainBytes > kLargestTracePiece || head.storedBytes > ZSTD_compressBound(head.plainBytes)) {
      throw Error("a chunk is too long");
    }
    in_.skip(sizeof head);
    const std::string_view stored = in_.peek(head.storedBytes).substr(0, head.storedBytes);
    if (stored.size() < head.storedBytes) return std::nullopt;
    if (head.storedSum != checksum(stored.data(), stored.size())) {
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

std::unique_ptr<TraceSink> makeGmptWriter(OutputFile& out) { return std::make_unique<GmptWriter>(out); }

void readGmpt(InputFile& in, TraceFeed& feed) { GmptReader(in, feed).read(); }

}  // namespace gmpsim
