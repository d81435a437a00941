find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

# Each folder comes after those that it uses.
add_subdirectory(core)
add_subdirectory(document)
add_subdirectory(sql)

# The client library.
add_subdirectory(admission)
add_subdirectory(client)
add_subdirectory(http)
add_subdirectory(stores)

# The simulator.
add_subdirectory(kernel)
add_subdirectory(github)
add_subdirectory(scenario)
add_subdirectory(fleet)
add_subdirectory(capacity)
add_subdirectory(crosscheck)
add_subdirectory(study)

# The edges.
add_subdirectory(live)
add_subdirectory(evidence)
add_subdirectory(report)
add_subdirectory(serve)
add_subdirectory(import)
add_subdirectory(cli)
