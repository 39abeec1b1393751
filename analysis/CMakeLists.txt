find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
gmpsim_library(gmpsim_analysis ${sources})
target_link_libraries(gmpsim_analysis PUBLIC gmpsim_trace_reader nlohmann_json::nlohmann_json)
