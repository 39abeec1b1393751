gmpsim_suite(gotrace gmpsim_analysis)
