gmpsim_suite(validate gmpsim_report)
add_dependencies(test_validate gmpsim)
