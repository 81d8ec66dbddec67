foreach(name masses refusals shapes tessellation)
  cairn_add_test(${name} LINK ${lower_layers})
endforeach()
