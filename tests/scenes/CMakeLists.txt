foreach(name bodies_and_contacts changes events_and_belts fast_bodies joints loads machines matrix mesh_floors
             round_shapes seams shapes_and_meshes)
  cairn_add_test(${name} LINK cairn::cairn)
endforeach()
cairn_add_test(rollback LINK busy_scene)
cairn_add_test(soak LINK cairn::cairn)
