// Puts names that differ only in an id together: "GET /user/17" and its like become "GET /user/*".
//
// A program may give each region, task or log a name of its own. Kept apart, they would fill the memory and
// every table, and no two would be compared. But "shard-1" to "shard-8" are worth telling apart. So names are
// sorted into families, which agree in all but their numbers, and a family is merged only once it has many
// members. Its most varied parts are given up first. What is left goes through the same again, with every
// word taken as a part that may vary, for ids that have no digit.
//
// The outcome depends on the set of names that has been learned, and not on their order, until there are too
// many families to keep.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gmpsim::gotrace {

class NameGroups {
 public:
  // A family of up to this many names stays as it is, if they differ in numbers; or if they differ in words.
  static constexpr std::size_t kMostNumbered = 64;
  static constexpr std::size_t kMostWorded = 256;
  // All groups after this many are one.
  static constexpr std::size_t kMostGroups = 1000;
  static constexpr std::string_view kOthers = "(other names)";

  using Take = std::function<void(std::string_view)>;
  // `forEachName` gives its argument every name, and is called more than once.
  void learn(const std::function<void(const Take&)>& forEachName);
  // Valid until the next call.
  std::string_view groupOf(std::string_view name);

 private:
  using Texts = std::set<std::string, std::less<>>;

  class Families {
   public:
    enum class Varying : std::uint8_t { Numbers, Words };

    Families(Varying varying, std::size_t mostMembers) : varying_(varying), mostMembers_(mostMembers) {}

    void learn(std::string_view name);
    // Valid until the next call.
    std::string_view groupOf(std::string_view name);

   private:
    // Each set stops growing at one more than mostMembers_.
    struct Family {
      Texts members;
      std::vector<Texts> values;  // of each part
      std::vector<bool> givenUp;  // likewise; empty until it is asked for
    };

    void split(std::string_view name);
    void addBounded(Texts& texts, std::string_view text, Family& family) const;
    void chooseParts(Family& family) const;

    Varying varying_;
    std::size_t mostMembers_;
    std::map<std::string, Family, std::less<>> families_;  // by shape
    // Of the name that was last split: the parts that may vary, and the name without them.
    std::vector<std::string_view> parts_;
    std::string shape_;
    std::string group_;
  };

  Families numbered_{Families::Varying::Numbers, kMostNumbered};
  Families worded_{Families::Varying::Words, kMostWorded};
  Texts groups_;
};

}  // namespace gmpsim::gotrace
