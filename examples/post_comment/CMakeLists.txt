cmake_minimum_required(VERSION 3.25)
project(post_comment LANGUAGES CXX)

find_package(cao 0.1 REQUIRED COMPONENTS stores)

add_executable(post_comment main.cpp)
target_link_libraries(post_comment PRIVATE cao::client cao::stores)
