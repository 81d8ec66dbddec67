foreach(name bodies_and_contacts changes loads meshes_and_speed)
  cairn_add_test(${name} LINK cairn::cairn)
endforeach()
