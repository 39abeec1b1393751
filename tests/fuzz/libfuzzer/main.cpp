// Hands the target that GMPSIM_FUZZ_TARGET names to libFuzzer, after putting its seeds in the corpus.
#include <cstdint>
#include <filesystem>

#include "core/base/output_file.hpp"
#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  int number = 0;
  for (const std::string& seed : gmpsim::fuzz::GMPSIM_FUZZ_TARGET().seeds()) {
    gmpsim::writeWholeFile(corpus / ("seed-" + std::to_string(number++)), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  gmpsim::fuzz::GMPSIM_FUZZ_TARGET().run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
