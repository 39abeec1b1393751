// Writes the .gmpt format (gmpt_chunk.hpp).
#define ZSTD_STATIC_LINKING_ONLY  // for the name of ZSTD_c_literalCompressionMode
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
#include "core/trace/gmpt_chunk.hpp"

namespace gmpsim {
namespace {

template <class Texts>
void appendTexts(std::string& out, const Texts& texts, std::uint32_t first = 0) {
  appendBytes(out, static_cast<std::uint32_t>(texts.size() - first));
  for (std::uint32_t i = first; i < texts.size(); ++i) {
    appendBytes(out, static_cast<std::uint32_t>(texts[i].size()));
    out += texts[i];
  }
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
                   chunkChecksum(packed_.data(), size)};
    head.headSum = headSumOf(head, chunks_);
    ++chunks_;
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
  // It owns the members above while it runs. It is last, so that it is awaited before they are destroyed.
  std::unique_ptr<WorkThread> pending_;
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
    const bool due = clock_.advance(events);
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

}  // namespace

std::unique_ptr<TraceSink> makeGmptWriter(OutputFile& out) { return std::make_unique<GmptWriter>(out); }

}  // namespace gmpsim
