#include "core/trace/read/unpack.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace gmpsim {
namespace {

class Unpacker : public ByteSource {
 public:
  explicit Unpacker(InputFile packed) : packed_(std::move(packed)) {}
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;

  std::size_t read(std::span<char> room) final {
    constexpr std::size_t kMostAtOnce = std::size_t{1} << 20;  // so that the limit is looked at in time
    for (;;) {
      // With no input left, the library may still hold output.
      const std::string_view input = packed_.peek(1);
      const Step step = unpack(input, room.first(std::min(room.size(), kMostAtOnce)));
      packed_.skip(step.taken);
      unpacked_ += step.given;
      checkGrowth();
      if (step.given != 0 || input.empty()) return step.given;
    }
  }

  [[nodiscard]] double fraction(std::uint64_t /*taken*/) const final { return packed_.fraction(); }

 protected:
  struct Step {
    std::size_t taken = 0;
    std::size_t given = 0;
  };

  virtual Step unpack(std::string_view input, std::span<char> room) = 0;

  [[noreturn]] void fail(std::string_view format, std::string_view cause) const {
    throw Error(fmt::format("{}: after byte {}: the {} data cannot be unpacked: {}",
                            printable(packed_.path()), packed_.position(), format, cause));
  }

 private:
  void checkGrowth() const {
    if (unpacked_ <= limits::kFreeUnpackedBytes + limits::kUnpackedPerByte * packed_.position()) return;
    throw Error(
        fmt::format("{}: the file unpacks to more than {} times its size, which is gmpsim's limit; if you "
                    "trust it, unpack it first",
                    printable(packed_.path()), limits::kUnpackedPerByte));
  }

  InputFile packed_;
  std::uint64_t unpacked_ = 0;
};

class GzipUnpacker final : public Unpacker {
 public:
  explicit GzipUnpacker(InputFile packed) : Unpacker(std::move(packed)) {
    constexpr int kWithGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kWithGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipUnpacker() override { inflateEnd(&stream_); }

 private:
  Step unpack(std::string_view input, std::span<char> room) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    const int result = inflate(&stream_, Z_NO_FLUSH);
    const bool starved = result == Z_BUF_ERROR && input.empty();
    if (result != Z_OK && result != Z_STREAM_END && !starved)
      fail("gzip", stream_.msg != nullptr ? stream_.msg : zError(result));
    const Step step{input.size() - stream_.avail_in, room.size() - stream_.avail_out};
    if (result == Z_STREAM_END) inflateReset(&stream_);  // a file may be several, one after another
    return step;
  }

  z_stream stream_{};
};

// The library refuses a window of more than 128 MiB, which bounds its memory.
class ZstdUnpacker final : public Unpacker {
 public:
  explicit ZstdUnpacker(InputFile packed) : Unpacker(std::move(packed)) {
    if (context_ == nullptr) throw std::bad_alloc();
  }

 private:
  Step unpack(std::string_view input, std::span<char> room) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(result) != 0) fail("zstd", ZSTD_getErrorName(result));
    return {in.pos, out.pos};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

InputFile openUnpacked(const std::string& path) {
  InputFile file(path);
  const std::string_view start = file.peek(4);
  if (start.starts_with(kGzipSignature)) return {path, std::make_unique<GzipUnpacker>(std::move(file))};
  // The second is a frame to be skipped, with which pzstd begins.
  if (start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("\x50\x2a\x4d\x18"))
    return {path, std::make_unique<ZstdUnpacker>(std::move(file))};
  return file;
}

}  // namespace gmpsim
