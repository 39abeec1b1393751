#include "report/export/chrome_json.hpp"

#include <array>
#include <charconv>
#include <utility>

namespace gmpsim {
namespace {

// Perfetto takes thread ids to be unique over all processes, and 0 to be the kernel's idle thread.
std::uint64_t threadIdOf(ChromeTrack track) {
  constexpr std::array<std::uint64_t, 6> kFirst{0, 10, 1000, 100'000, 1'000'000, 10'000};
  return kFirst[static_cast<std::size_t>(track.group)] + track.id;
}

}  // namespace

ChromeJson::ChromeJson(OutputFile& out) : out_(out), text_(R"({"displayTimeUnit":"ns","traceEvents":[)") {}

void ChromeJson::number(std::uint64_t value) {
  std::array<char, 20> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  text_.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void ChromeJson::microseconds(Time time) {
  number(static_cast<std::uint64_t>(time / 1000));
  text_ += '.';
  for (const int place : {100, 10, 1}) text_ += static_cast<char>('0' + time / place % 10);
}

void ChromeJson::open(char phase, ChromeTrack track, std::string_view name) {
  text_ += first_ ? "\n{\"ph\":\"" : ",\n{\"ph\":\"";
  first_ = false;
  text_ += phase;
  text_.append(R"(","name":")").append(name).append(R"(","pid":)");
  number(static_cast<std::uint64_t>(track.group));
  text_ += R"(,"tid":)";
  number(threadIdOf(track));
}

void ChromeJson::openAt(char phase, ChromeTrack track, std::string_view name, Time at) {
  open(phase, track, name);
  text_ += R"(,"ts":)";
  microseconds(at);
}

void ChromeJson::close(std::string_view args) {
  constexpr std::size_t kPiece = std::size_t{256} << 10;
  if (!args.empty()) text_.append(R"(,"args":{)").append(args).append("}");
  text_ += '}';
  if (text_.size() < kPiece) return;
  out_.write(text_);
  text_.clear();
}

void ChromeJson::nameGroup(ChromeGroup group, std::string_view name) {
  open('M', {group}, "process_name");
  close(std::string(R"("name":")").append(name).append("\""));
  open('M', {group}, "process_sort_index");
  close(R"("sort_index":)" + std::to_string(static_cast<int>(group)));
}

void ChromeJson::nameTrack(ChromeTrack track, std::string_view name) {
  open('M', track, "thread_name");
  close(std::string(R"("name":")").append(name).append("\""));
  open('M', track, "thread_sort_index");
  close(R"("sort_index":)" + std::to_string(track.id));
}

void ChromeJson::slice(ChromeTrack track, Time begin, Time end, std::string_view name,
                       std::string_view colour, std::string_view args) {
  openAt('X', track, name, begin);
  text_ += R"(,"dur":)";
  microseconds(end - begin);
  if (!colour.empty()) text_.append(R"(,"cname":")").append(colour).append("\"");
  close(args);
}

void ChromeJson::instant(ChromeTrack track, Time at, std::string_view name, std::string_view args) {
  openAt('i', track, name, at);
  text_ += R"(,"s":"t")";
  close(args);
}

void ChromeJson::overlapping(ChromeTrack track, std::uint64_t id, Time at, bool begins, std::string_view name,
                             std::string_view args) {
  openAt(begins ? 'b' : 'e', track, name, at);
  text_ += track.group == ChromeGroup::Clients ? R"(,"cat":"request")" : R"(,"cat":"span")";
  text_ += R"(,"id2":{"local":")";
  number(id);
  text_ += "\"}";
  close(args);
}

void ChromeJson::arrow(ChromeTrack from, Time begin, ChromeTrack to, Time end, std::string_view name) {
  openAt('s', from, name, begin);
  text_ += R"(,"cat":"wake","id":)";
  ++arrows_;
  number(arrows_);
  close("");
  openAt('f', to, name, end);
  text_ += R"(,"bp":"e","cat":"wake","id":)";
  number(arrows_);
  close("");
}

void ChromeJson::counter(Time at, std::string_view name, std::string_view args) {
  openAt('C', {}, name, at);
  close(args);
}

void ChromeJson::finish(std::string_view metadata) {
  text_.append("\n],\"otherData\":{").append(metadata).append("}}\n");
  out_.write(text_);
  text_.clear();
}

}  // namespace gmpsim
