cairn_add_objects(query advance.c calls.c gap.c impact.c nearby.c pieces.c ray.c ray_solids.c search.c)
