foreach(name distances rays surfaces)
  cairn_add_test(${name} LINK ${lower_layers})
endforeach()
