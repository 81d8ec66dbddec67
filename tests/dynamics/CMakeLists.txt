foreach(name bodies contacts determinism errors events extremes joints memory queries sleep state stepping)
  cairn_add_test(${name} LINK busy_scene)
endforeach()
