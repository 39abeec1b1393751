gmpsim_suite(cli gmpsim_report)
add_dependencies(test_cli gmpsim)
