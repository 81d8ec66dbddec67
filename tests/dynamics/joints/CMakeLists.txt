foreach(name axes contradictions couplings frames joint_changes joint_refusals paths pivots rows sizes soft_limits)
  cairn_add_test(${name} LINK cairn::cairn)
endforeach()
