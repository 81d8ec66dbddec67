set(lower_layers cairn_shapes cairn_contact cairn_query cairn_decompose cairn_tree cairn_core)
foreach(folder shapes contact query decompose cooked)
  add_subdirectory(${folder})
endforeach()
