foreach(name bodies contacts determinism errors events extremes memory queries sleep state stepping)
  cairn_add_test(${name} LINK busy_scene)
endforeach()
add_subdirectory(joints)
