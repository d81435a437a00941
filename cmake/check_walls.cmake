# Fails if a file in FOLDER includes a folder of sim/ that is not in REACHABLE.
cmake_minimum_required(VERSION 3.25)

file(GLOB files ${FOLDER}/*.cpp ${FOLDER}/*.hpp)
foreach(file IN LISTS files)
  file(STRINGS ${file} includes REGEX "^#include \"[^/\"]+/")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "^#include \"([^/]+)/.*" "\\1" included "${line}")
    if(NOT included IN_LIST REACHABLE)
      message(SEND_ERROR "${file} may not use ${included}/")
    endif()
  endforeach()
endforeach()
