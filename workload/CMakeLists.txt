find_package(nlohmann_json REQUIRED)

gmpsim_library(gmpsim_workload scenario/*.cpp run/*.cpp)
target_link_libraries(gmpsim_workload PUBLIC gmpsim_runtime PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
