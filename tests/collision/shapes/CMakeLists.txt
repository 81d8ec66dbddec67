foreach(name masses refusals shapes)
  cairn_add_test(${name} LINK ${lower_layers})
endforeach()
