foreach(name bodies_and_contacts changes fast_bodies loads matrix mesh_floors seams shapes_and_meshes)
  cairn_add_test(${name} LINK cairn::cairn)
endforeach()
