find_package(valijson REQUIRED)
gmpsim_suite(scenario gmpsim_test_property gmpsim_report nlohmann_json::nlohmann_json valijson)
