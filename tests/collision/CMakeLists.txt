foreach(name shapes rays)
  cairn_add_test(${name} LINK cairn_collision cairn_broadphase cairn_core)
endforeach()
