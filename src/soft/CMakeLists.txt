cairn_add_objects(
  soft
  body.c carriers.c module.c motion.c pins.c plan.c saving.c solve.c tethers.c
  api/life.c api/pinning.c api/rays.c api/reading.c
  contact/burials.c contact/measure.c contact/obstacles.c contact/pokes.c contact/touches.c contact/walls.c
  making/colours.c making/elements.c making/fabric.c making/filling.c making/mending.c making/pattern.c making/sharing.c making/winding.c)
cairn_add_kernels(soft_kernels kernels.c particle_kernels.c)
