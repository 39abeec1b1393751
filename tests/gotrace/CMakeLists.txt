gmpsim_suite(gotrace gmpsim_report)
