// Cuts a Go trace file into generations, and tells a file that was cut short from one that is broken.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "analysis/gotrace/generation.hpp"
#include "core/base/input_file.hpp"

namespace gmpsim::gotrace {

class GenerationReader {
 public:
  // Reads the header.
  explicit GenerationReader(InputFile& in);

  // The next whole generation, or null.
  std::unique_ptr<Generation> next();

  // "Go 1.23 or 1.24".
  [[nodiscard]] std::string writtenBy() const;
  // Whether the file ends inside a generation. Known once next() has returned null.
  [[nodiscard]] bool cutShort() const { return cutShort_; }

 private:
  struct Batch {
    Type type = Type::EventBatch;
    std::uint64_t begin = 0;
    std::uint64_t generation = 0;
    std::uint64_t thread = 0;
    std::uint64_t baseTicks = 0;
    std::uint64_t payloadPosition = 0;
    std::string payload;
  };

  // Empty at the end of the file. A batch that the end cuts is returned as far as it goes, and sets
  // cutShort_.
  std::optional<Batch> readBatch();
  std::uint8_t readByte();
  std::uint64_t readNumber();
  void add(Generation& generation, Batch batch) const;
  void seal(Generation& generation) const;
  std::unique_ptr<Generation> keepIfWhole(std::unique_ptr<Generation> generation);
  [[nodiscard]] bool marksEnds() const { return version_ >= 26; }
  [[nodiscard]] bool hasSyncBatch() const { return version_ >= 25; }

  InputFile& in_;
  int version_ = 0;
  bool cutShort_ = false;
  bool anyReturned_ = false;
  std::optional<Batch> spilled_;  // the first batch of the next generation
};

}  // namespace gmpsim::gotrace
