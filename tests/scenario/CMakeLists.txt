find_package(valijson REQUIRED)
gmpsim_suite(scenario gmpsim_workload nlohmann_json::nlohmann_json valijson)
