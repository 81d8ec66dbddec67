cairn_add_test(obj LINK cairn::io)
