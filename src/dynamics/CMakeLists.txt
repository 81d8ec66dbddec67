cairn_add_objects(
  dynamics
  api/body.c api/body_kind.c api/body_life.c api/body_motion.c api/callbacks.c api/calls.c api/collider.c api/contact.c
  api/contact_list.c api/explosion.c api/inspect.c api/joint.c api/joint_checks.c api/joint_defs.c api/joint_rows.c
  api/compare.c api/coupling.c api/module.c api/query.c api/render.c api/save.c api/snapshot.c api/stepping.c api/world.c
  bounds.c contact_edit.c contacts.c couplings.c crush.c events.c filter.c graph.c islands.c mass.c overflow.c overlaps.c
  pairs.c presence.c sleep.c step.c supplied.c sweep.c targets.c turning.c wake.c
  history/copy.c history/hash.c history/modules.c history/tracks.c
  saves/layouts.c saves/read_contacts.c saves/read_joints.c saves/read_objects.c saves/read_world.c saves/write.c
  draw/joints.c draw/outline.c draw/world.c
  joints/describe.c joints/forms.c joints/groups.c joints/links.c joints/path.c joints/path_building.c joints/watch.c
  solver/bodies.c solver/direct.c solver/direct_plan.c solver/hubs.c solver/schedule.c solver/solve.c
  solver/variants.c)

cairn_add_kernels(
  kernels joints/measure.c joints/pivot_kernels.c joints/row_prepare.c joints/row_solve.c solver/contact_bounce.c
  solver/contact_direct.c solver/contact_prepare.c solver/contact_push.c solver/contact_sweep.c solver/integrate.c)
target_sources(cairn_kernels_w1 PRIVATE joints/read.c)
