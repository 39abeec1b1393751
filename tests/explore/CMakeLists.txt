gmpsim_suite(explore gmpsim_report)
