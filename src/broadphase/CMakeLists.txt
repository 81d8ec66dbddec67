cairn_add_objects(broadphase build.c tree.c tree_bulk.c tree_search.c)
