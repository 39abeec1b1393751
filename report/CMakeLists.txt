find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_builder.hpp REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
gmpsim_library(gmpsim_report ${sources})
target_include_directories(gmpsim_report SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(gmpsim_report PUBLIC gmpsim_study PRIVATE ZLIB::ZLIB)
