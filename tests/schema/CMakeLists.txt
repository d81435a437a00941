# The first Python on PATH may be one that does not see the system's packages.
function(cao_has_jsonschema usable python)
  execute_process(COMMAND ${python} -c "import jsonschema, yaml" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${usable} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(CAO_SCHEMA_PYTHON python3 VALIDATOR cao_has_jsonschema REQUIRED)

add_test(NAME schema COMMAND ${CAO_SCHEMA_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(schema PROPERTIES ENVIRONMENT CAO_SIM=$<TARGET_FILE:cao-sim>)
