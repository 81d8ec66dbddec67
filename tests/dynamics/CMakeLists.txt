foreach(name bodies determinism errors events joints memory queries sleep state stepping)
  cairn_add_test(${name} LINK busy_scene)
endforeach()
