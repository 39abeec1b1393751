#include "report/profile/pprof.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <map>
#include <new>
#include <protozero/pbf_builder.hpp>

#include "analysis/file_kind.hpp"
#include "core/base/text.hpp"
#include "report/profile/frame_text.hpp"

namespace gmpsim {
namespace {

// The numbers of the fields, from profile.proto in github.com/google/pprof.
namespace pprof {
// NOLINTBEGIN(performance-enum-size): protozero asks for this type
enum class Profile : protozero::pbf_tag_type {
  SampleType = 1,
  Sample = 2,
  Mapping = 3,
  Location = 4,
  Function = 5,
  String = 6,
  DurationNanos = 10,
  PeriodType = 11,
  Period = 12,
  Comment = 13
};
enum class ValueType : protozero::pbf_tag_type { Type = 1, Unit = 2 };
enum class Sample : protozero::pbf_tag_type { LocationId = 1, Value = 2, Label = 3 };
enum class Label : protozero::pbf_tag_type { Key = 1, Text = 2 };
enum class Mapping : protozero::pbf_tag_type { Id = 1, HasFunctions = 7, HasFilenames = 8, HasLines = 9 };
enum class Location : protozero::pbf_tag_type { Id = 1, MappingId = 2, Line = 4 };
enum class Line : protozero::pbf_tag_type { FunctionId = 1, Number = 2 };
enum class Function : protozero::pbf_tag_type { Id = 1, Name = 2, Filename = 4 };
// NOLINTEND(performance-enum-size)
}  // namespace pprof

class PprofEncoder {
 public:
  explicit PprofEncoder(const StackProfile& profile) : profile_(profile) { stringId(""); }

  std::string encode() && {
    // Go's names for these, so that pprof can compare and merge the file with Go's own.
    const bool cpu = profile_.kind == ProfileKind::Cpu;
    const char* count = cpu ? "samples" : "contentions";
    const char* time = cpu ? "cpu" : "delay";
    addValueType(pprof::Profile::SampleType, count, "count");
    addValueType(pprof::Profile::SampleType, time, "nanoseconds");
    addValueType(pprof::Profile::PeriodType, cpu ? "cpu" : "trace", cpu ? "nanoseconds" : "count");
    out_.add_int64(pprof::Profile::Period, std::max<Duration>(profile_.samplePeriod, 1));
    out_.add_int64(pprof::Profile::DurationNanos, profile_.traceLength);
    for (const std::string& remark : profileRemarks(profile_))
      out_.add_int64(pprof::Profile::Comment, stringId(remark));
    for (const ProfileSample& sample : profile_.samples) addSample(sample);
    addMapping();
    for (ProfileFrameId frame = 0; frame < profile_.frames.size(); ++frame) addLocation(frame);
    for (const std::string* text : strings_) out_.add_string(pprof::Profile::String, *text);
    return std::move(bytes_);
  }

 private:
  static constexpr std::uint64_t kMappingId = 1;

  // In this format, id 0 means none.
  static std::uint64_t locationId(ProfileFrameId frame) { return std::uint64_t{frame} + 1; }

  // pprof prints them on a terminal as they are.
  std::int64_t stringId(std::string_view text) {
    const auto [entry, added] = stringIds_.try_emplace(printable(text), std::ssize(strings_));
    if (added) strings_.push_back(&entry->first);
    return entry->second;
  }

  void addValueType(pprof::Profile field, std::string_view type, std::string_view unit) {
    protozero::pbf_builder<pprof::ValueType> out(out_, field);
    out.add_int64(pprof::ValueType::Type, stringId(type));
    out.add_int64(pprof::ValueType::Unit, stringId(unit));
  }

  void addSample(const ProfileSample& sample) {
    protozero::pbf_builder<pprof::Sample> out(out_, pprof::Profile::Sample);
    std::vector<std::uint64_t> locations;
    std::transform(sample.stack.rbegin(), sample.stack.rend(), std::back_inserter(locations), locationId);
    out.add_packed_uint64(pprof::Sample::LocationId, locations.begin(), locations.end());
    const std::array values{sample.weight.count, sample.weight.time};
    out.add_packed_int64(pprof::Sample::Value, values.begin(), values.end());
    const auto* cause = std::get_if<CauseFrame>(&profile_.frames[sample.manner]);
    if (cause == nullptr) return;
    addLabel(out, "cause", nameOf(cause->cause));
    addLabel(out, "kind", nameOf(cause->kind));
  }

  void addLabel(protozero::pbf_builder<pprof::Sample>& sample, std::string_view key, std::string_view text) {
    protozero::pbf_builder<pprof::Label> out(sample, pprof::Sample::Label);
    out.add_int64(pprof::Label::Key, stringId(key));
    out.add_int64(pprof::Label::Text, stringId(text));
  }

  // It tells pprof not to look for a binary in which to find the names.
  void addMapping() {
    protozero::pbf_builder<pprof::Mapping> out(out_, pprof::Profile::Mapping);
    out.add_uint64(pprof::Mapping::Id, kMappingId);
    out.add_bool(pprof::Mapping::HasFunctions, true);
    out.add_bool(pprof::Mapping::HasFilenames, true);
    out.add_bool(pprof::Mapping::HasLines, true);
  }

  std::uint64_t addFunction(std::string_view name, std::string_view file) {
    const std::pair key{stringId(name), stringId(file)};
    const auto [entry, added] = functionIds_.try_emplace(key, functionIds_.size() + 1);
    if (added) {
      protozero::pbf_builder<pprof::Function> out(out_, pprof::Profile::Function);
      out.add_uint64(pprof::Function::Id, entry->second);
      out.add_int64(pprof::Function::Name, key.first);
      out.add_int64(pprof::Function::Filename, key.second);
    }
    return entry->second;
  }

  void addLocation(ProfileFrameId id) {
    const ProfileFrame& frame = profile_.frames[id];
    const auto* code = std::get_if<CodeFrame>(&frame);
    const std::uint64_t function = addFunction(profileFrameText(frame), code != nullptr ? code->file : "");
    protozero::pbf_builder<pprof::Location> location(out_, pprof::Profile::Location);
    location.add_uint64(pprof::Location::Id, locationId(id));
    location.add_uint64(pprof::Location::MappingId, kMappingId);
    protozero::pbf_builder<pprof::Line> line(location, pprof::Location::Line);
    line.add_uint64(pprof::Line::FunctionId, function);
    line.add_int64(pprof::Line::Number, code != nullptr ? code->line : 0);
  }

  const StackProfile& profile_;
  std::string bytes_;
  protozero::pbf_builder<pprof::Profile> out_{bytes_};
  std::map<std::string, std::int64_t> stringIds_;
  std::vector<const std::string*> strings_;
  std::map<std::pair<std::int64_t, std::int64_t>, std::uint64_t> functionIds_;
};

std::string gzipped(std::string_view bytes, std::string comment) {
  constexpr int kWindowBitsWithGzipHeader = 15 + 16;
  constexpr int kUsualMemoryLevel = 8;
  constexpr std::size_t kPiece = std::size_t{1} << 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kWindowBitsWithGzipHeader, kUsualMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  gz_header header{};
  header.comment = reinterpret_cast<Bytef*>(comment.data());
  deflateSetHeader(&stream, &header);
  std::string out;
  for (int status = Z_OK; status == Z_OK;) {
    const std::string_view piece = bytes.substr(stream.total_in, kPiece);
    out.resize(stream.total_out + kPiece);
    stream.next_in = reinterpret_cast<const Bytef*>(piece.data());
    stream.avail_in = static_cast<uInt>(piece.size());
    stream.next_out = reinterpret_cast<Bytef*>(out.data() + stream.total_out);
    stream.avail_out = kPiece;
    status = deflate(&stream, stream.total_in + piece.size() == bytes.size() ? Z_FINISH : Z_NO_FLUSH);
  }
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

}  // namespace

std::string pprofFile(const StackProfile& profile) {
  return gzipped(PprofEncoder(profile).encode(), std::string(kProfileComment));
}

}  // namespace gmpsim
