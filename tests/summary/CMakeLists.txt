gmpsim_suite(summary gmpsim_analysis)
