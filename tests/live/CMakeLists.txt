# The client, the stores and the served model together, and the program as users run it.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
cao_tests(end_to_end_test cao::live cao::serve nlohmann_json::nlohmann_json)
add_dependencies(end_to_end_test cao-sim)
target_compile_definitions(end_to_end_test PRIVATE CAO_SIM_PROGRAM="$<TARGET_FILE:cao-sim>")
