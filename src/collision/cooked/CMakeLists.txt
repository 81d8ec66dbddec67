cairn_add_objects(cooked calls.c mesh.c read.c trees.c write.c)
