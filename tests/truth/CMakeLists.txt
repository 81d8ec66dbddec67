set(bench ${PROJECT_SOURCE_DIR}/bench)
cairn_add_test(truth SOURCES ${bench}/scenes/scene.c ${bench}/scenes/speed.c ${bench}/scenes/truth.c
               ${bench}/engines/cairn.c LINK cairn::cairn)
target_include_directories(test_truth PRIVATE ${bench})
