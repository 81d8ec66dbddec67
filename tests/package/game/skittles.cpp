// A game in C++: a ball is bowled at three skittles.
#include <cairn/cairn.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <vector>

int main() {
    const std::unique_ptr<cairn_world, decltype(&cairn_world_destroy)> world(
        cairn_world_create(nullptr, nullptr), cairn_world_destroy);
    const auto add = [&](cairn_shape *shape, cairn_point position, cairn_body_kind kind) {
        cairn_body_def def = cairn_body_defaults();
        def.shape = shape, def.position = position, def.kind = kind;
        const cairn_body body = cairn_body_create(world.get(), &def, nullptr);
        cairn_shape_release(shape);
        return body;
    };
    add(cairn_shape_plane(nullptr, nullptr), {0, 0, 0}, CAIRN_BODY_STATIC);
    std::vector<cairn_body> skittles;
    for (const double z : {-0.1, 0.1, 3.0})
        skittles.push_back(
            add(cairn_shape_cylinder(0.05f, 0.2f, nullptr, nullptr), {5, 0.2, z}, CAIRN_BODY_DYNAMIC));
    const cairn_body ball =
        add(cairn_shape_sphere(0.15f, nullptr, nullptr), {0, 0.15, 0}, CAIRN_BODY_DYNAMIC);
    cairn_body_set_velocity(world.get(), ball, {8, 0, 0});
    for (int step = 0; step < 300; step++) cairn_world_step(world.get());
    const auto is_down = [&](cairn_body skittle) {
        return cairn_body_pose(world.get(), skittle).position.y < 0.1;
    };
    std::cout << std::count_if(skittles.begin(), skittles.end(), is_down) << " down\n";
}
