cairn_add_objects(tree build.c tree.c tree_bulk.c tree_refit.c tree_search.c tree_tidy.c)
cairn_add_objects(
  broadphase api/boxes.c api/life.c api/pairs.c api/query.c finder.c kernels/variants.c pairs/axes.c pairs/bins.c
  pairs/choice.c pairs/grid.c pairs/kd_cuts.c pairs/kd_tree.c pairs/pair_list.c pairs/survey.c pairs/sweep.c)
cairn_add_kernels(box_kernels kernels/arrange.c kernels/boxes.c kernels/sweep.c)
