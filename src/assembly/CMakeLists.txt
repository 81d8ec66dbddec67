cairn_add_objects(assembly world.c)
