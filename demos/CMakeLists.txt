find_library(JANSSON_LIBRARY jansson)
find_path(JANSSON_INCLUDE_DIR jansson.h)
if(NOT JANSSON_LIBRARY OR NOT JANSSON_INCLUDE_DIR)
  message(FATAL_ERROR "The cairn program needs Jansson (libjansson-dev on Debian). "
                      "To build the libraries alone, pass -DCAIRN_BUILD_PROGRAM=OFF.")
endif()

add_library(cairn_scenes STATIC scenes/drop.c scenes/level.c scenes/pyramid.c scenes/ragdolls.c scenes/rocks.c
                                scenes/stage.c)
cairn_compile_exactly(cairn_scenes)
target_include_directories(cairn_scenes PUBLIC .)
target_link_libraries(cairn_scenes PUBLIC cairn::io m)

add_executable(cairn_program program/info.c program/json.c program/main.c program/report.c program/run.c)
cairn_compile_exactly(cairn_program)
set_target_properties(cairn_program PROPERTIES OUTPUT_NAME cairn RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(cairn_program PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(cairn_program SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(cairn_program PRIVATE cairn_scenes ${JANSSON_LIBRARY})

foreach(example hello collision_alone own_allocator own_contacts own_jobs)
  add_executable(${example} ${example}.c)
  cairn_compile_exactly(${example})
  target_link_libraries(${example} PRIVATE cairn::cairn Threads::Threads m)
endforeach()
