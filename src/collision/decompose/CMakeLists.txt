cairn_add_objects(decompose decompose.c join.c portion.c split.c)
