cairn_add_objects(shapes compound.c curved.c derived.c heightfield.c heightfield_walk.c hull.c hull_faces.c making.c
                  mesh.c mesh_clean.c moments.c primitives.c quickhull.c sampled.c shape.c silhouette.c surface.c
                  tessellate.c)
