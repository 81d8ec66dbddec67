// Collision with no dynamics: first two posed shapes with no world, then a world that is never stepped.
#include <cairn/cairn.h>
#include <stdio.h>

static const cairn_pose origin = {{0, 0, 0}, {0, 0, 0, 1}};

static void ask_two_shapes(const cairn_shape *drum, const cairn_shape *ball) {
    const cairn_pose above = {{0, 3, 0}, {0, 0, 0, 1}}, sunk = {{0, 1.4, 0}, {0, 0, 0, 1}};
    cairn_hit hit;
    cairn_query query = cairn_query_closest(ball, above, 10);
    cairn_shape_find_nearest(drum, origin, &query, &hit, NULL);
    printf("the ball is %.2f m from the drum\n", (double)hit.distance);

    query = cairn_query_cast(ball, above, (cairn_vec3){0, -3, 0});
    cairn_shape_find_nearest(drum, origin, &query, &hit, NULL);
    printf("cast down, it gets %.2f of the way\n", (double)hit.fraction);

    cairn_patch patches[CAIRN_MAX_PATCHES];
    uint32_t count;
    cairn_collide(&(cairn_shape_pair){drum, ball, origin, sunk, 0}, NULL, patches, &count, NULL);
    if (count) printf("pressed in, its gap is %.2f m\n", (double)patches[0].gaps[0]);
}

// The game moves the ball itself, and lets the world's broad phase find what it touches.
static void ask_a_world(cairn_shape *drum, cairn_shape *ball) {
    cairn_world *world = cairn_world_create(NULL, NULL);
    cairn_body_def def = cairn_body_defaults();
    def.kind = CAIRN_BODY_STATIC;
    def.shape = drum;
    cairn_body_create(world, &def, NULL);
    def.kind = CAIRN_BODY_KINEMATIC;
    def.shape = ball;
    def.flags = CAIRN_REPORT_CONTACTS;
    const cairn_body probe = cairn_body_create(world, &def, NULL);

    for (int x = -2; x <= 2; x++) {
        cairn_body_set_pose(world, probe, (cairn_pose){{x, 1.25, 0}, {0, 0, 0, 1}});
        cairn_world_update_contacts(world);
        cairn_contact contact;
        if (cairn_world_contacts(world, &contact, 1))
            printf("at x = %d, its gap is %.2f m\n", x, (double)contact.patch.gaps[0]);
    }
    cairn_world_destroy(world);
}

int main(void) {
    cairn_shape *drum = cairn_shape_cylinder(1, 1, NULL, NULL), *ball = cairn_shape_sphere(0.5f, NULL, NULL);
    ask_two_shapes(drum, ball);
    ask_a_world(drum, ball);
    cairn_shape_release(drum);
    cairn_shape_release(ball);
    return 0;
}
