gmpsim_suite(base gmpsim_formats)
