gmpsim_suite(replay gmpsim_real gmpsim_sim)
add_dependencies(test_replay gmpsim)
