gmpsim_suite(explore gmpsim_sim)
