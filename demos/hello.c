#include <cairn/cairn.h>
#include <stdio.h>

int main(void) {
    cairn_world *world = cairn_world_create(NULL, NULL); // 60 Hz, y up, SI units

    cairn_body_def def = cairn_body_defaults();
    def.kind = CAIRN_BODY_STATIC;
    def.shape = cairn_shape_box((cairn_vec3){20, 1, 20}, NULL, NULL); // allocator, error
    def.position = (cairn_point){0, -1, 0};
    cairn_body_create(world, &def, NULL);
    cairn_shape_release(def.shape);

    def = cairn_body_defaults();
    def.shape = cairn_shape_box((cairn_vec3){0.5f, 0.5f, 0.5f}, NULL, NULL);
    def.position = (cairn_point){0, 4, 0};
    const cairn_body crate = cairn_body_create(world, &def, NULL);
    cairn_shape_release(def.shape);

    for (int frame = 0; frame < 288; frame++) {
        cairn_world_advance(world, 1.0 / 144);                        // runs whole fixed steps
        const cairn_pose pose = cairn_body_render_pose(world, crate); // between the last two
        if (frame % 48 == 47) printf("y = %.2f\n", pose.position.y);
    }
    cairn_world_destroy(world);
    return 0;
}
