gmpsim_suite(state gmpsim_sim)
