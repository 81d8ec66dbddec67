cairn_add_test(tree LINK cairn_broadphase cairn_core)
