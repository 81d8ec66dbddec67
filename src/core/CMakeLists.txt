cairn_add_objects(core array.c error.c float_mode.c key_set.c memory.c platform.c sort.c tasks.c team.c variants.c)
target_compile_definitions(cairn_core PRIVATE CAIRN_VERSION="${PROJECT_VERSION}" _GNU_SOURCE)
