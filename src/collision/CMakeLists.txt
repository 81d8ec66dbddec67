cairn_add_objects(collision hull.c hull_faces.c mesh.c mesh_clean.c quickhull.c ray.c shape.c)
