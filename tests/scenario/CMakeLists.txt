find_package(valijson REQUIRED)
gmpsim_suite(scenario gmpsim_formats nlohmann_json::nlohmann_json valijson)
