// What the strings and stacks of a generation mean in gmpsim's vocabulary. Each is worked out once.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/gotrace/generation.hpp"
#include "core/trace/names.hpp"

namespace gmpsim::gotrace {

// What the innermost frames of a stack give away.
struct StackFacts {
  Call call = Call::Unknown;  // known for sockets only, since the model has no files
  WaitReason wait = WaitReason::Unknown;
  ReadyCause wake = ReadyCause::Unknown;  // of a network wait that this stack ends
  GcTrigger trigger = GcTrigger::Unknown;
};

struct Entry {
  NameId name = 0;
  GRole role = GRole::User;
};

GRole roleOf(std::string_view entryFunction);
StwReason stwReasonOf(std::string_view kind);
std::optional<GcRole> workerRoleOf(std::string_view label);

// Strings and stacks are given by their index in the generation's tables. A text is added to `names` when it
// is first asked for, so ask only for those that the next event carries.
class Symbols {
 public:
  explicit Symbols(Names& names) : names_(names) {}

  void use(const Generation& generation);

  [[nodiscard]] std::string_view string(std::size_t index) const { return generation_->strings[index]; }
  [[nodiscard]] std::string_view text(NameId name) const { return names_[name]; }
  NameId name(std::size_t string);
  NameId intern(std::string_view text);
  NameId stackText(std::size_t stack);
  const StackFacts& facts(std::size_t stack);
  // Of a goroutine that has this stack.
  Entry entry(std::size_t stack);
  WaitReason waitReason(std::size_t reason, std::size_t stack);

  // Whether texts were left out, because they would have been many times larger than the file.
  [[nodiscard]] bool exhausted() const { return allowance_ < 0; }

 private:
  struct KnownString {
    std::optional<NameId> name;
    std::optional<WaitReason> reason;
  };
  struct KnownStack {
    std::optional<NameId> text;
    std::optional<StackFacts> facts;
    std::optional<Entry> entry;
  };

  Names& names_;
  const Generation* generation_ = nullptr;
  std::vector<KnownString> strings_;
  std::vector<KnownStack> stacks_;
  std::int64_t allowance_ = std::int64_t{16} << 20;  // bytes of text that may still be built
};

}  // namespace gmpsim::gotrace
