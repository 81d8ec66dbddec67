cairn_add_test(decompose LINK cairn::cairn)
