cairn_add_test(core LINK cairn_core)
