gmpsim_suite(released gmpsim_analysis)
add_dependencies(test_released gmpsim)
