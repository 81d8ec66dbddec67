cairn_add_test(decompose LINK cairn_open)
