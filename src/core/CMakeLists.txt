cairn_add_objects(core array.c error.c files.c float_mode.c inertia.c key_set.c memory.c platform.c sort.c tasks.c team.c variants.c)
cairn_add_objects(bytes bytes/container.c bytes/file.c bytes/layout.c bytes/reader.c bytes/shared.c bytes/writer.c)
target_compile_definitions(cairn_core PRIVATE CAIRN_VERSION="${PROJECT_VERSION}" _GNU_SOURCE _FILE_OFFSET_BITS=64)
