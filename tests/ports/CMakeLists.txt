# These need no cmocka, so they can be cross-compiled alone.
foreach(name stored_hash probe)
  add_executable(${name} ${name}.c)
  cairn_compile_exactly(${name} LENIENT)
  target_link_libraries(${name} PRIVATE busy_scene Threads::Threads)
endforeach()
add_custom_target(probes DEPENDS stored_hash probe)
add_test(NAME stored_hash COMMAND stored_hash)
