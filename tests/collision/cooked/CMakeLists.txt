cairn_add_test(cooked LINK cairn_cooked cairn_bytes ${lower_layers})
