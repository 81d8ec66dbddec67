cairn_add_objects(contact boxes.c calls.c collide.c convex.c epa.c general.c gjk.c merge.c meshes.c parts.c patch.c
                  round.c separate.c triangles.c xenocollide.c)
