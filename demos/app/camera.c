#include "app/camera.h"

#include "cairn/cglm.h"

#define TURN_A_POINT 0.005f // rad
#define STEEPEST 1.55f
#define ZOOM_A_NOTCH 0.88f
#define NEAREST 0.02f // m
#define FARTHEST 1e5f
#define CROSSINGS_A_SECOND 0.6f // of the distance to the focus, when flying
#define HURRY 4.0f

typedef struct {
    cairn_vec3 right, up, back;
} Axes;

static Axes axes_of(const Camera *camera) {
    const float sy = sinf(camera->yaw), cy = cosf(camera->yaw), sp = sinf(camera->pitch),
                cp = cosf(camera->pitch);
    return (Axes){{cy, 0, -sy}, {-sy * sp, cp, -cy * sp}, {sy * cp, sp, cy * cp}};
}

void camera_look(Camera *camera, cairn_point eye, cairn_point focus) {
    const cairn_vec3 back = vector_between(focus, eye);
    const float level = hypotf(back.x, back.z);
    *camera = (Camera){focus,
                       atan2f(back.x, back.z),
                       glm_clamp(atan2f(back.y, level), -STEEPEST, STEEPEST),
                       glm_clamp(hypotf(level, back.y), NEAREST, FARTHEST),
                       camera->flying,
                       0};
}

cairn_point camera_eye(const Camera *camera) {
    return point_along(camera->focus, axes_of(camera).back, camera->distance);
}

// How far a point on the screen is at one metre from the eye.
static float metres_a_point(const Camera *camera, const Input *input) {
    return 2 * tanf((FIELD_OF_VIEW + camera->widening) / 2) / input->height;
}

cairn_vec3 camera_ray(const Camera *camera, const Input *input) {
    const Axes axes = axes_of(camera);
    const float x = (input->mouse_x - input->width / 2) * metres_a_point(camera, input),
                y = (input->height / 2 - input->mouse_y) * metres_a_point(camera, input);
    vec3 ray = {x * axes.right.x + y * axes.up.x - axes.back.x, y * axes.up.y - axes.back.y,
                x * axes.right.z + y * axes.up.z - axes.back.z};
    glm_vec3_normalize(ray);
    return cairn_vec3_from_glm(ray);
}

void camera_stand(Camera *camera, cairn_point eye) {
    camera->focus = point_along(eye, axes_of(camera).back, -camera->distance);
}

void camera_turn(Camera *camera, float across, float down) {
    const cairn_point eye = camera_eye(camera);
    camera->yaw -= across * TURN_A_POINT;
    camera->pitch = glm_clamp(camera->pitch + down * TURN_A_POINT, -STEEPEST, STEEPEST);
    if (camera->flying) camera_stand(camera, eye);
}

static void travel(Camera *camera, const Input *input) {
    const Axes axes = axes_of(camera);
    const bool *held = input->held;
    const float way =
        camera->distance * CROSSINGS_A_SECOND * (float)input->seconds * (held[KEY_SHIFT] ? HURRY : 1);
    const cairn_vec3 back = camera->flying ? axes.back : (cairn_vec3){-axes.right.z, 0, axes.right.x};
    camera->focus = point_along(camera->focus, axes.right, way * (float)(held['D'] - held['A']));
    camera->focus = point_along(camera->focus, back, way * (float)(held['S'] - held['W']));
    camera->focus.y += (double)way * (held['E'] - held['Q']);
}

void camera_steer(Camera *camera, const Input *input) {
    camera->flying ^= input->presses['F'] & 1;
    if (input->held[MOUSE_MIDDLE] ||
        (input->held[MOUSE_RIGHT] && input->held[KEY_SHIFT] && !camera->flying)) {
        const float scale = camera->distance * metres_a_point(camera, input);
        camera->focus = point_along(camera->focus, axes_of(camera).right, -scale * input->moved_x);
        camera->focus = point_along(camera->focus, axes_of(camera).up, scale * input->moved_y);
    } else if (input->held[MOUSE_RIGHT]) {
        camera_turn(camera, input->moved_x, input->moved_y);
    }
    camera->distance = glm_clamp(camera->distance * powf(ZOOM_A_NOTCH, input->scrolled), NEAREST, FARTHEST);
    travel(camera, input);
}
