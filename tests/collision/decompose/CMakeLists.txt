cairn_add_test(decompose LINK open_cairn)
