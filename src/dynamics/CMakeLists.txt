cairn_add_objects(
  dynamics
  api/body.c api/body_kind.c api/body_life.c api/body_motion.c api/callbacks.c api/calls.c api/collider.c api/contact.c
  api/contact_list.c api/explosion.c api/inspect.c api/joint.c api/joint_checks.c api/joint_defs.c api/joint_rows.c
  api/query.c api/render.c api/stepping.c api/world.c
  bounds.c contact_edit.c contacts.c events.c filter.c graph.c islands.c mass.c overflow.c overlaps.c pairs.c
  presence.c sleep.c state.c step.c supplied.c sweep.c targets.c turning.c wake.c
  draw/joints.c draw/outline.c draw/world.c
  joints/describe.c joints/forms.c joints/groups.c joints/links.c joints/path.c joints/path_building.c joints/watch.c
  solver/bodies.c solver/direct.c solver/direct_plan.c solver/schedule.c solver/solve.c solver/variants.c)

# The same kernels, compiled once for each width and instruction set.
function(cairn_add_kernels variant width)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "DEFINE;OPTIONS")
  cairn_add_objects(
    kernels_${variant} joints/measure.c joints/pivot_kernels.c joints/row_prepare.c joints/row_solve.c
    solver/contact_bounce.c solver/contact_direct.c solver/contact_prepare.c solver/contact_push.c
    solver/contact_sweep.c solver/integrate.c)
  target_compile_definitions(cairn_kernels_${variant} PRIVATE VARIANT=${variant} LANE_WIDTH=${width} ${arg_DEFINE})
  target_compile_options(cairn_kernels_${variant} PRIVATE ${arg_OPTIONS})
  if(CMAKE_C_FLAGS MATCHES "sanitize=address") # scopes would keep every inlined value on the stack
    target_compile_options(cairn_kernels_${variant} PRIVATE -fno-sanitize-address-use-after-scope)
  endif()
endfunction()

cairn_add_kernels(w1 1)
target_sources(cairn_kernels_w1 PRIVATE joints/read.c)
cairn_add_kernels(w4 4)
# These two stand in for widths that the CPU lacks. The sanitizers would take minutes to compile them, and see
# the same source at the other widths.
cairn_add_kernels(w8 8 OPTIONS -O2 -fno-sanitize=all)
cairn_add_kernels(w16 16 OPTIONS -O2 -fno-sanitize=all)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  cairn_add_kernels(avx2 8 DEFINE LANES_AVX2 OPTIONS -mavx2)
  cairn_add_kernels(avx512 16 DEFINE LANES_AVX512 OPTIONS -mavx512f)
  target_compile_definitions(cairn_dynamics PRIVATE HAS_X86_KERNELS)
endif()
