foreach(name bodies_and_contacts changes fast_bodies joints loads machines matrix mesh_floors round_shapes seams shapes_and_meshes)
  cairn_add_test(${name} LINK cairn::cairn)
endforeach()
