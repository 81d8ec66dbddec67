cairn_add_test(tree LINK cairn_tree cairn_core)
foreach(name pairs broad_phase_calls)
  cairn_add_test(${name} LINK cairn_broadphase cairn_box_kernels cairn_tree cairn_core)
endforeach()
target_compile_options(test_pairs PRIVATE $<$<CONFIG:Release>:-O2>) # for its own brute force
