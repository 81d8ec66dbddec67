# The benchmark's scenes, which take no steps here, and whose names give way to the stage's.
set(bench ${PROJECT_SOURCE_DIR}/bench)
add_library(yardstick_scenes OBJECT ${bench}/scenes/scene.c ${bench}/scenes/speed.c ${bench}/scenes/truth.c)
cairn_compile_exactly(yardstick_scenes LENIENT)
target_include_directories(yardstick_scenes PRIVATE ${bench})
target_compile_definitions(yardstick_scenes PRIVATE engine_step=skip_step)
foreach(name add_ground add_static body_at random_between random_rotation)
  target_compile_definitions(yardstick_scenes PRIVATE ${name}=yardstick_${name})
endforeach()

add_library(cairn_scenes STATIC
  bridge.c bullets.c conveyor.c cradle.c dominoes.c gears.c keeping.c level.c pyramid.c shapes.c stairs.c top.c tower.c wrecking_ball.c
  balloon.c drape.c flag.c jelly.c swing.c harbour.c playground.c puppets.c rally.c shatter.c drop.c pad.c scenes.c showing.c stage.c yardstick.c yardstick_link.c ${bench}/engines/cairn.c $<TARGET_OBJECTS:yardstick_scenes>)
cairn_compile_exactly(cairn_scenes)
target_include_directories(cairn_scenes PUBLIC .. PRIVATE ${bench})
target_link_libraries(cairn_scenes PUBLIC cairn::io m)
