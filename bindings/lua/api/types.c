#include "api/types.h"

CAIRN_TYPE(inertia);

DEF(pose, ((cairn_pose){.rotation.w = 1}), FIELD(pose, position, point), FIELD(pose, rotation, quat));
DEF(transform, ((cairn_transform){.rotation.w = 1}), FIELD(transform, position, vec3),
    FIELD(transform, rotation, quat));
STRUCT(bounds, FIELD(bounds, min, point), FIELD(bounds, max, point));
STRUCT(inertia, FIELD(inertia, xx, float), FIELD(inertia, yy, float), FIELD(inertia, zz, float),
       FIELD(inertia, xy, float), FIELD(inertia, xz, float), FIELD(inertia, yz, float));
STRUCT(mass, FIELD(mass, mass, float), FIELD(mass, centre, vec3), FIELD(mass, inertia, inertia));

ENUMERATION(combine, "default", "average", "minimum", "maximum", "multiply", "geometric_mean",
            "default_average");
DEF(material, cairn_collider_defaults().material, FIELD(material, friction, float),
    FIELD(material, static_friction, float), FIELD(material, restitution, float),
    FIELD(material, rolling_resistance, float), FIELD(material, surface_velocity, vec3),
    FIELD(material, friction_combine, combine), FIELD(material, restitution_combine, combine),
    FIELD(material, user_id, u32));

// ---- Bytes

static void release_bytes(void *bytes) { cairn_bytes_release(bytes); }

typedef struct {
    Box box;
    cairn_bytes bytes;
} BytesBox;

const Class cl_bytes_class = {.name = "bytes", .release = release_bytes, .size = sizeof(BytesBox)};

cairn_bytes *cl_new_bytes(const Call *call) {
    BytesBox *owner = (BytesBox *)cl_new_box(call->lua, &cl_bytes_class);
    return owner->box.contents = &owner->bytes;
}

int cl_give_bytes(const Call *call, cairn_bytes *bytes) {
    lua_pushlstring(call->lua, (const char *)bytes->data, bytes->size);
    cairn_bytes_release(bytes);
    return 1;
}
