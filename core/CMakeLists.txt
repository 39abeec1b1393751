find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

# Settings, JSON documents and traces, without the runtime. With the next, all of core/ that analysis/ may use.
gmpsim_library(gmpsim_formats base/*.cpp config/*.cpp json/*.cpp trace/*.cpp)
target_link_libraries(gmpsim_formats PUBLIC fmt::fmt Threads::Threads
                      PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::ZSTD PkgConfig::XXHASH)
# Some builds of xxHash for x86 can choose their instructions as they run, which makes digests faster.
include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::XXHASH)
check_cxx_symbol_exists(XXH3_64bits_update_dispatch xxh_x86dispatch.h GMPSIM_XXHASH_DISPATCH)
unset(CMAKE_REQUIRED_LIBRARIES)
if(GMPSIM_XXHASH_DISPATCH)
  set_source_files_properties(trace/digest.cpp PROPERTIES COMPILE_DEFINITIONS GMPSIM_XXHASH_DISPATCH)
endif()

# Reading traces, which the installed library does without.
if(GMPSIM_PROGRAMS)
  find_package(simdjson REQUIRED)
  find_package(ZLIB REQUIRED)
  gmpsim_library(gmpsim_trace_reader trace/read/*.cpp)
  target_link_libraries(gmpsim_trace_reader PUBLIC gmpsim_formats PRIVATE simdjson::simdjson PkgConfig::ZSTD ZLIB::ZLIB)
endif()

# The runtime and its tape.
gmpsim_library(gmpsim_runtime sched/*.cpp poll/*.cpp sync/*.cpp gc/*.cpp tape/*.cpp)
target_link_libraries(gmpsim_runtime PUBLIC gmpsim_formats)
# g++ takes a coroutine's templated operator new for a mismatch with its operator delete, and warns of
# a frame that holds a local type unless it is in the main source file.
target_compile_options(gmpsim_runtime PUBLIC
                       "$<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete;-Wno-subobject-linkage>")
