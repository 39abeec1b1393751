gmpsim_suite(derive gmpsim_analysis gmpsim_sim)
