gmpsim_suite(released gmpsim_report)
add_dependencies(test_released gmpsim)
