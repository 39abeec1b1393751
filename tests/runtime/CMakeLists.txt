gmpsim_suite(runtime gmpsim_sim)
