set(names program files real_files)
if(TARGET cairn_lua)
  list(APPEND names scripts)
endif()
foreach(name ${names})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "CAIRN=$<TARGET_FILE:cairn_program>;EXAMPLES=$<TARGET_FILE_DIR:hello>")
endforeach()

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_png fuzz_png.c ${PROJECT_SOURCE_DIR}/demos/program/height_map.c)
  find_package(PNG REQUIRED)
  target_link_libraries(fuzz_png PRIVATE cairn_scenes PNG::PNG -fsanitize=fuzzer)
  target_link_options(fuzz_png PRIVATE LINKER:--wrap=png_read_info)
endif()

cairn_add_test(demo_scenes LINK cairn_scenes)
cairn_add_test(camera SOURCES ${PROJECT_SOURCE_DIR}/demos/app/camera.c LINK cairn_scenes)

if(TARGET cairn_app)
  add_test(NAME viewer COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_viewer.py)
  # Mesa's drivers keep memory to the end, from code that is unloaded by then and so cannot be named.
  set_tests_properties(viewer PROPERTIES ENVIRONMENT
    "CAIRN=$<TARGET_FILE:cairn_program>;EXAMPLES=$<TARGET_FILE_DIR:hello>;ASAN_OPTIONS=detect_leaks=0")
endif()

if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitized)
  add_test(NAME package COMMAND ${PROJECT_SOURCE_DIR}/tests/package/installed.sh ${PROJECT_BINARY_DIR})
endif()
