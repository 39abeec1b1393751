gmpsim_suite(profile gmpsim_report)
add_dependencies(test_profile gmpsim)
target_include_directories(test_profile SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
