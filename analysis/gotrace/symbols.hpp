// The names and meanings of a generation's strings and stacks. Each is worked out once.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/gotrace/meanings.hpp"
#include "analysis/gotrace/name_groups.hpp"
#include "analysis/gotrace/survey.hpp"
#include "core/trace/names.hpp"

namespace gmpsim::gotrace {

// What a goroutine is called.
struct Identity {
  NameId name = 0;
  GRole role = GRole::User;
};

inline constexpr std::string_view kUnknownGoroutine = "(unknown)";

// Strings and stacks are given by their index in the generation's tables. A text is added to `names` when it
// is first asked for, so ask only for those that the next event carries.
class Symbols {
 public:
  explicit Symbols(Names& names) : names_(names) {}

  void use(const Generation& generation);
  // It takes a pass through the generation, which is made when it is first asked for.
  const Survey& survey();

  [[nodiscard]] std::string_view string(std::size_t index) const { return generation_->strings[index]; }
  NameId name(std::size_t string);
  NameId intern(std::string_view text);
  NameId stackText(std::size_t stack);
  const StackFacts& facts(std::size_t stack);
  // Of a goroutine that has this stack, if that shows it.
  std::optional<Identity> identity(std::size_t stack);
  // For a goroutine whose own function is not known. Its `go` statement has `stack`, and it begins at
  // `entry`.
  NameId nameByPlace(std::size_t stack, std::size_t entry);
  // The group of a region's or a task's name, and of a log.
  NameId spanLabel(std::size_t string);
  NameId logLabel(std::size_t category, std::size_t message);
  // The same for equal texts, in any generation.
  std::uint32_t fingerprint(std::size_t string);
  WaitReason waitReason(std::size_t reason, std::size_t stack);

  // Whether texts were left out, because they would have been many times larger than the file.
  [[nodiscard]] bool exhausted() const { return allowance_ < 0; }

 private:
  // When the labels of this generation are learned.
  enum class Learning : std::uint8_t { Undecided, Ahead, AsTheyCome };

  struct KnownString {
    std::optional<NameId> name;
    std::optional<NameId> label;
    std::uint32_t fingerprint = 0;  // 0 until it is asked for
    std::optional<WaitReason> reason;
  };
  struct KnownStack {
    std::optional<NameId> text;
    std::optional<StackFacts> facts;
    bool identified = false;
    std::optional<Identity> identity;
    std::optional<NameId> place;
  };

  void learnLabels();
  NameId labelOf(NameGroups& groups, std::string_view name);
  std::string_view logText(std::size_t category, std::size_t message);

  Names& names_;
  const Generation* generation_ = nullptr;
  std::uint64_t generations_ = 0;
  std::optional<Survey> survey_;
  NameGroups spanNames_, logNames_;
  Learning learning_ = Learning::Undecided;
  std::string logText_;
  std::vector<KnownString> strings_;
  std::vector<KnownStack> stacks_;
  std::int64_t allowance_ = std::int64_t{16} << 20;  // bytes of text that may still be built
};

}  // namespace gmpsim::gotrace
