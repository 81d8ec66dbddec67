foreach(name soft_mechanics soft_contacts soft_calls)
  cairn_add_test(${name} LINK cairn::cairn)
endforeach()
