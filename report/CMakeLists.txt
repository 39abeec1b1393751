file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
gmpsim_library(gmpsim_report ${sources})
target_link_libraries(gmpsim_report PUBLIC gmpsim_study)
