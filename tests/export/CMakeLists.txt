gmpsim_suite(export gmpsim_analysis)
