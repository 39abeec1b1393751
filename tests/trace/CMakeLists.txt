gmpsim_suite(trace gmpsim_formats)
