// A ready-made person.
#include "gameplay/calls.h"

#define MODEL_HEIGHT 1.8f // m
#define MODEL_MASS 75.0f  // kg

#define FRICTION_SHARE 0.05f // of a joint's strength

// A bone of the middle or the left side, in the frame of the whole figure. A limb's twist is about its
// length, its y points left, and its z is square to those. A hinge's axis points left.
typedef struct {
    int32_t parent;
    cairn_vec3 origin, from, to;
    float radius, mass;
    cairn_vec3 axis, lower, upper;
    float strength;
} Model;

enum { SIDE_BONES = CAIRN_BONE_RIGHT_UPPER_ARM - CAIRN_BONE_LEFT_UPPER_ARM };

// clang-format off
static const Model models[CAIRN_BONE_RIGHT_UPPER_ARM] = {
    // parent  origin              from                   to                     radius  kg     axis        lower                  upper                N m
    {-1, {0, 0.98f, 0},      {-0.06f, 0.97f, 0},    {0.06f, 0.97f, 0},     0.11f,  10.5f, {0, 1, 0},  {0, 0, 0},             {0, 0, 0},            0},
    {0,  {0, 1.07f, 0},      {-0.04f, 1.15f, 0},    {0.04f, 1.15f, 0},     0.11f,  10,    {0, 1, 0},  {-0.35f, -0.3f, -0.3f}, {0.35f, 0.6f, 0.3f},  400},
    {1,  {0, 1.24f, 0},      {-0.06f, 1.37f, 0},    {0.06f, 1.37f, 0},     0.125f, 15,    {0, 1, 0},  {-0.35f, -0.25f, -0.3f}, {0.35f, 0.5f, 0.3f}, 300},
    {2,  {0, 1.53f, 0},      {0, 1.65f, 0.01f},     {0, 1.7f, 0.01f},      0.1f,   5.5f,  {0, 1, 0},  {-1, -0.6f, -0.5f},    {1, 0.8f, 0.5f},      50},
    {2,  {0.23f, 1.44f, 0},  {0.24f, 1.42f, 0},     {0.24f, 1.18f, 0},     0.05f,  2.2f,  {0, -1, 0}, {-1, -2.2f, -0.3f},    {1, 0.9f, 2},         90},
    {4,  {0.24f, 1.15f, 0},  {0.24f, 1.12f, 0},     {0.24f, 0.8f, 0},      0.042f, 1.8f,  {1, 0, 0},  {-2.4f, 0, 0},         {0.05f, 0, 0},        60},
    {0,  {0.095f, 0.92f, 0}, {0.095f, 0.86f, 0},    {0.095f, 0.55f, 0},    0.075f, 8,     {0, -1, 0}, {-0.5f, -1.9f, -0.4f}, {0.5f, 0.6f, 0.8f},   300},
    {6,  {0.095f, 0.5f, 0},  {0.095f, 0.46f, 0},    {0.095f, 0.13f, 0},    0.055f, 3.8f,  {1, 0, 0},  {-0.05f, 0, 0},        {2.4f, 0, 0},         200},
    {7,  {0.095f, 0.08f, 0}, {0.095f, 0.045f, -0.03f}, {0.095f, 0.045f, 0.14f}, 0.045f, 1.2f, {1, 0, 0}, {-0.4f, 0, 0},      {0.7f, 0, 0},         120},
};
// clang-format on

// From the model's frame to a bone's.
static cairn_vec3 placed(cairn_vec3 point, cairn_vec3 origin, Vec3 scale) {
    return vec_export(vec_mul(vec_sub(vec_import(point), vec_import(origin)), scale));
}

static cairn_bone_def bone_like(int32_t index, float size, float weight) {
    const bool right = index >= CAIRN_BONE_RIGHT_UPPER_ARM;
    const Model *model = &models[right ? index - SIDE_BONES : index];
    const Vec3 scale = vec(right ? -size : size, size, size);
    cairn_bone_def bone = cairn_bone_defaults();
    bone.parent =
        right && model->parent >= CAIRN_BONE_LEFT_UPPER_ARM ? model->parent + SIDE_BONES : model->parent;
    bone.rest.position =
        placed(model->origin, index ? models[model->parent].origin : (cairn_vec3){0, 0, 0}, scale);
    bone.from = placed(model->from, model->origin, scale), bone.to = placed(model->to, model->origin, scale);
    bone.radius = model->radius * size;
    bone.mass = model->mass * weight;
    bone.strength = model->strength * weight * size;
    bone.friction = FRICTION_SHARE * bone.strength;
    bone.axis = model->axis, bone.up = (cairn_vec3){(float)(model->axis.x == 0), model->axis.x, 0};
    bone.lower = model->lower, bone.upper = model->upper;
    if (right && model->axis.x == 0) bone.lower.z = -model->upper.z, bone.upper.z = -model->lower.z;
    return bone;
}

cairn_ragdoll_def cairn_humanoid_defaults(cairn_bone_def bones[CAIRN_HUMANOID_BONES], float height,
                                          float mass) {
    cairn_ragdoll_def def = cairn_ragdoll_defaults();
    const FloatMode host = cn_float_mode_enter();
    for (int32_t i = 0; bones && i < CAIRN_HUMANOID_BONES; i++)
        bones[i] = bone_like(i, height / MODEL_HEIGHT, mass / MODEL_MASS);
    cn_float_mode_leave(host);
    def.bones = bones, def.bone_count = CAIRN_HUMANOID_BONES;
    return def;
}
