find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# cairn_add_test(NAME SOURCES file... LINK target...): one cmocka program. A test of a lower layer links
# only that layer's objects and those above it in the table, which shows that the layer works alone.
function(cairn_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(test_${name} ${arg_SOURCES})
  cairn_compile_exactly(test_${name})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${arg_LINK} ${CMOCKA_LIBRARY} Threads::Threads m)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(folder core broadphase collision collision/contact dynamics scenes io demos)
  add_subdirectory(${folder})
endforeach()
