# Every call of the API from random_calls.c goes through a wrapper.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/cairn/*.h)
list(FILTER headers EXCLUDE REGEX "/(cglm|io|scene)\\.h$")
set(support ${PROJECT_SOURCE_DIR}/tests/support)
add_custom_command(
  OUTPUT wrappers.c wrappers.h
  COMMAND Python3::Interpreter ${support}/wrap_api.py wrappers ${headers}
  DEPENDS ${support}/wrap_api.py ${headers})
add_library(wrapped_api STATIC wrappers.c ${support}/wrapped_api.c ${support}/random_calls.c)
cairn_compile_exactly(wrapped_api LENIENT)
target_compile_options(wrapped_api PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(wrapped_api PUBLIC busy_scene)
set_source_files_properties(${support}/random_calls.c PROPERTIES
  COMPILE_OPTIONS "-include;${CMAKE_CURRENT_BINARY_DIR}/wrappers.h" OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/wrappers.h)

foreach(name bodies body_changes broad_phases contacts drawing errors events extremes filters materials memory
             module_steps nearby queries sensors sleep stepping streaming supplied)
  cairn_add_test(${name} LINK busy_scene)
endforeach()
foreach(name callbacks determinism host random_calls)
  cairn_add_test(${name} LINK wrapped_api)
endforeach()
add_subdirectory(joints)
