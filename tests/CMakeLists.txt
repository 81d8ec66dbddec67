# The library with nothing hidden, for tests that look inside.
get_property(objects GLOBAL PROPERTY CAIRN_OBJECTS)
list(FILTER objects EXCLUDE REGEX ^cairn_files$)
list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
add_library(open_cairn STATIC ${objects})
set_target_properties(open_cairn PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(open_cairn PUBLIC Threads::Threads m)

add_library(busy_scene STATIC support/busy_scene.c support/play_scene.c support/ram_scene.c)
cairn_compile_exactly(busy_scene LENIENT)
target_include_directories(busy_scene PUBLIC .)
target_link_libraries(busy_scene PUBLIC open_cairn)
add_subdirectory(ports)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# cairn_add_test(NAME [SOURCES file...] LINK target...): the cmocka program test_NAME.c. A test of a lower layer
# links only that layer's objects and those above it in the table, which shows that the layer works alone.
function(cairn_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(test_${name} test_${name}.c ${arg_SOURCES})
  cairn_compile_exactly(test_${name} LENIENT)
  target_compile_options(test_${name} PRIVATE $<$<CONFIG:Release>:-O1>) # the time goes in the library, and in compiling
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${arg_LINK} ${CMOCKA_LIBRARY} Threads::Threads m)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(folder core broadphase collision dynamics gameplay soft saves scenes truth docs)
  add_subdirectory(${folder})
endforeach()
if(CAIRN_BUILD_IO)
  add_subdirectory(io)
endif()
if(CAIRN_BUILD_PROGRAM)
  add_subdirectory(demos)
endif()
