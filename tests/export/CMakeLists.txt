gmpsim_suite(export gmpsim_report)
