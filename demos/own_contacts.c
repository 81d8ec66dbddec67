// Dynamics alone: balls with no colliders roll round a bowl that only this file knows of.
#include <cairn/cairn.h>
#include <math.h>
#include <stdio.h>

enum { BALLS = 3 };

#define BOWL 3.0 // m; the radius of a sphere about the origin
#define BALL 0.5 // a body with no collider turns like a ball of this radius

// Points that may be reached within a step are supplied early, with their gaps.
#define MARGIN 0.3

// The ball is centred at `at`, and the normal points into it.
static void supply(cairn_world *world, cairn_body other, cairn_body ball, cairn_point at, cairn_point normal,
                   double gap) {
    const double scale = BALL / sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);
    if (gap > MARGIN) return;
    cairn_contact_def def = cairn_contact_defaults();
    def.body_a = other, def.body_b = ball;
    def.patch.normal = (cairn_vec3){(float)normal.x, (float)normal.y, (float)normal.z};
    def.patch.count = 1;
    def.patch.points[0] =
        (cairn_point){at.x - scale * normal.x, at.y - scale * normal.y, at.z - scale * normal.z};
    def.patch.gaps[0] = (float)gap;
    def.material.rolling_arm = 0.05f;
    cairn_world_add_contacts(world, &def, 1);
}

static double length(cairn_point v) { return sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }

static void find_contacts(void *context, cairn_world *world) {
    const cairn_body *balls = context;
    for (int i = 0; i < BALLS; i++) {
        const cairn_point at = cairn_body_pose(world, balls[i]).position;
        supply(world, (cairn_body){0}, balls[i], at, (cairn_point){-at.x, -at.y, -at.z},
               BOWL - BALL - length(at));
        for (int k = 0; k < i; k++) {
            const cairn_point other = cairn_body_pose(world, balls[k]).position;
            const cairn_point apart = {at.x - other.x, at.y - other.y, at.z - other.z};
            supply(world, balls[k], balls[i], at, apart, length(apart) - 2 * BALL);
        }
    }
}

int main(void) {
    cairn_world *world = cairn_world_create(NULL, NULL);
    cairn_body balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        cairn_body_def def = cairn_body_defaults();
        def.position = (cairn_point){1.5 * (i - 1), -1, 0.3 * i * i};
        balls[i] = cairn_body_create(world, &def, NULL);
    }
    cairn_world_add_hook(world, CAIRN_BEFORE_STEP, find_contacts, balls);
    for (int frame = 0; frame < 600; frame++) cairn_world_advance(world, 1.0 / 30);
    for (int i = 0; i < BALLS; i++)
        printf("ball %d is %.2f m from the bowl's centre\n", i,
               length(cairn_body_pose(world, balls[i]).position));
    printf("%u are awake\n", cairn_world_counters(world).awake_bodies);
    cairn_world_destroy(world);
    return 0;
}
