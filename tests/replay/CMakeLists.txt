gmpsim_suite(replay gmpsim_real gmpsim_report)
add_dependencies(test_replay gmpsim)
