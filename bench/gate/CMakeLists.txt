add_library(cao_speed_gate STATIC gate.cpp)
target_include_directories(cao_speed_gate PUBLIC ..)
target_link_libraries(cao_speed_gate PUBLIC cao_document fmt::fmt)

add_executable(cao-speed-gate main.cpp)
target_link_libraries(cao-speed-gate PRIVATE cao_speed_gate)

if(CAO_TESTS)
  cao_tests(speed_gate_test cao_speed_gate)
endif()
