cairn_add_objects(
  gameplay
  calls.c gameplay.c table.c
  breakage/breaking.c breakage/impacts.c breakage/voronoi.c
  character/calls.c character/obstacles.c character/step.c character/stride.c character/walker.c
  fluids/air.c fluids/air_calls.c fluids/buoyancy.c fluids/skins.c fluids/water.c fluids/wetting.c
  ragdoll/building.c ragdoll/humanoid.c ragdoll/poses.c ragdoll/settling.c
  vehicle/calls.c vehicle/drivetrain.c vehicle/probes.c vehicle/records.c vehicle/step.c vehicle/tyres.c
  vehicle/wheels.c)
