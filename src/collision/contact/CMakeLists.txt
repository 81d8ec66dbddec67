cairn_add_objects(contact boxes.c collide.c convex.c general.c gjk.c merge.c overlap.c patch.c refine.c round.c
                  separate.c triangles.c xenocollide.c)
