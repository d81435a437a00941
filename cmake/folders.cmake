# How a folder of sim/ becomes a target.

# cao_folder(NAME [FROM subfolder] [USES folder...] [LINKS library...])
# Builds the folder's sources, or the subfolder's, as cao::NAME and the *_test.cpp files among them as NAME_test.
function(cao_folder name)
  cmake_parse_arguments(ARG "" "FROM" "USES;LINKS" ${ARGN})
  cmake_path(APPEND CMAKE_CURRENT_SOURCE_DIR ${ARG_FROM} OUTPUT_VARIABLE source_folder)
  file(GLOB sources CONFIGURE_DEPENDS ${source_folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cpp$")
  add_library(cao_${name} STATIC ${sources})
  add_library(cao::${name} ALIAS cao_${name})
  target_include_directories(cao_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim>)
  target_compile_features(cao_${name} PUBLIC cxx_std_20)

  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/sim ${CMAKE_CURRENT_SOURCE_DIR})
  set(reachable ${path})
  foreach(used IN LISTS ARG_USES)
    target_link_libraries(cao_${name} PUBLIC cao_${used})
    get_target_property(through cao_${used} CAO_REACHABLE)
    list(APPEND reachable ${through})
  endforeach()
  list(REMOVE_DUPLICATES reachable)
  set_target_properties(cao_${name} PROPERTIES CAO_REACHABLE "${reachable}")
  target_link_libraries(cao_${name} PRIVATE fmt::fmt ${ARG_LINKS})

  if(CAO_TESTS)
    add_test(NAME walls.${name}
      COMMAND ${CMAKE_COMMAND} -DNAME=${path} "-DREACHABLE=${reachable}"
              -P ${PROJECT_SOURCE_DIR}/cmake/check_walls.cmake)
    cao_tests(${name}_test cao_${name} ${ARG_LINKS})
  endif()
endfunction()

# cao_tests(PROGRAM library...)
# Builds this folder's *_test.cpp files as one GoogleTest program that runs from the project's root.
function(cao_tests program)
  if(NOT source_folder)
    set(source_folder ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  file(GLOB tests CONFIGURE_DEPENDS ${source_folder}/*_test.cpp)
  if(NOT tests)
    return()
  endif()
  add_executable(${program} ${tests})
  target_link_libraries(${program} PRIVATE ${ARGN} fmt::fmt GTest::gmock_main)
  # Optimising test bodies triples their compile time and gains nothing.
  target_compile_options(${program} PRIVATE -O0)
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# cao_embed(FOLDER FUNCTION DIRECTORY)
# Defines `std::span<const document::BuiltinFile> cao::FOLDER::FUNCTION()` over the directory's YAML files.
function(cao_embed name function directory)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${directory}/*.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(file IN LISTS files)
    get_filename_component(stem ${file} NAME_WLE)
    file(READ ${file} text)
    string(APPEND rows "      {\"${stem}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${function}.cpp @ONLY)
  target_sources(cao_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
endfunction()
