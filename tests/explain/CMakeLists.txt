gmpsim_suite(explain gmpsim_report)
add_dependencies(test_explain gmpsim)
