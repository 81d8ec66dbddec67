// A camera that looks at a point, with y up.
#ifndef CAIRN_DEMOS_CAMERA_H
#define CAIRN_DEMOS_CAMERA_H

#include "app/input.h"
#include "cairn/cairn.h"

#define FIELD_OF_VIEW 0.7f // rad, from top to bottom

typedef struct {
    cairn_point focus;
    float yaw, pitch; // rad, of the eye about the focus: from +z toward +x, and up
    float distance;   // m; it also sets the reach of shadows and haze
    bool flying;      // it turns about the eye, and not about the focus
    float widening;   // rad, on top of the field of view
} Camera;

void camera_look(Camera *camera, cairn_point eye, cairn_point focus);
cairn_point camera_eye(const Camera *camera);

// Puts the eye at a point, and looks the same way.
void camera_stand(Camera *camera, cairn_point eye);

// By a drag of this many points.
void camera_turn(Camera *camera, float across, float down);

// Unit, from the eye through the mouse.
cairn_vec3 camera_ray(const Camera *camera, const Input *input);

void camera_steer(Camera *camera, const Input *input);

static inline cairn_point point_along(cairn_point from, cairn_vec3 direction, float distance) {
    return (cairn_point){from.x + (double)(direction.x * distance), from.y + (double)(direction.y * distance),
                         from.z + (double)(direction.z * distance)};
}

static inline cairn_vec3 vector_between(cairn_point from, cairn_point to) {
    return (cairn_vec3){(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
}

#endif
