foreach(name convex triangles)
  cairn_add_test(${name} LINK ${lower_layers})
endforeach()
