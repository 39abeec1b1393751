gmpsim_suite(cli gmpsim_analysis)
add_dependencies(test_cli gmpsim)
