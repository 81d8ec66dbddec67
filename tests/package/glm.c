// The optional cglm header: a pose's matrix must move a point as the pose does.
#include <cairn/cglm.h>

int main(void) {
    const versor quarter_turn = {0, 0, 0.70710678f, 0.70710678f};
    const cairn_pose pose = {{1e6 + 1, 2, 3}, cairn_quat_from_glm(quarter_turn)};
    const cairn_point camera = {1e6, 0, 0};
    const vec3 x = {1, 0, 0};
    vec3 point, expected = {1, 3, 3};
    mat4 model;
    cairn_pose_to_glm(pose, camera, model);
    cairn_vec3_to_glm(cairn_vec3_from_glm(x), point);
    glm_mat4_mulv3(model, point, 1, point);
    return glm_vec3_distance(point, expected) > 1e-5f;
}
