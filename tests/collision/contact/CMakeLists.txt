foreach(name convex triangles)
  cairn_add_test(${name} LINK cairn_contact cairn_collision cairn_broadphase cairn_core)
endforeach()
