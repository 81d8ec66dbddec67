add_test(NAME program COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_program.py)
set_tests_properties(program PROPERTIES ENVIRONMENT
  "CAIRN=$<TARGET_FILE:cairn_program>;EXAMPLES=$<TARGET_FILE_DIR:hello>")

if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitized)
  add_test(NAME package COMMAND ${PROJECT_SOURCE_DIR}/tests/package/check.sh ${PROJECT_BINARY_DIR})
endif()
