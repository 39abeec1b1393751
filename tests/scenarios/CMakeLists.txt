gmpsim_suite(scenarios gmpsim_sim)
