cairn_add_objects(contact boxes.c calls.c collide.c convex.c cylinders.c epa.c general.c gjk.c lying_mesh.c merge.c mesh_on_solid.c
                  mesh_on_surface.c parts.c patch.c round.c separate.c triangles.c xenocollide.c)
