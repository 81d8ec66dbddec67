// The types and classes that more than one topic uses. Each is described beside its methods.
#ifndef CAIRN_LUA_TYPES_H
#define CAIRN_LUA_TYPES_H

#include "glue/methods.h"

#define CAIRN_TYPE(name) DECLARE_TYPE(name, cairn_##name)

#define DECLARE_HANDLE(name)                                                                                 \
    CAIRN_TYPE(name);                                                                                        \
    extern const Class cl_##name##_class

DECLARE_HANDLE(body);
DECLARE_HANDLE(collider);
DECLARE_HANDLE(joint);
DECLARE_HANDLE(soft);
DECLARE_HANDLE(character);
DECLARE_HANDLE(vehicle);
DECLARE_HANDLE(ragdoll);
DECLARE_HANDLE(water);
DECLARE_HANDLE(airfoil);
DECLARE_HANDLE(thruster);

extern const Class cl_shape_class, cl_path_class, cl_snapshot_class, cl_bytes_class, cl_scene_class,
    cl_geometry_class;

DECLARE_TYPE(shape, cairn_shape *);
DECLARE_TYPE(borrowed_shape, const cairn_shape *);
DECLARE_TYPE(path, cairn_path *);
DECLARE_TYPE(collider_flags, uint32_t);
CAIRN_TYPE(pose);
CAIRN_TYPE(transform);
CAIRN_TYPE(bounds);
CAIRN_TYPE(mass);
CAIRN_TYPE(combine);
CAIRN_TYPE(material);
CAIRN_TYPE(filter);
CAIRN_TYPE(damping);
CAIRN_TYPE(spring);
CAIRN_TYPE(body_kind);

// Pushes a box with a reference to the shape, or nil.
#define GIVE_SHAPE(borrowed) GIVE_BOX(shape, cairn_shape_retain(borrowed))

// Pushes a box for a shape that the expression makes.
#define MAKE_SHAPE(expression)                                                                               \
    Box *box = cl_new_box(call->lua, &cl_shape_class);                                                       \
    box->contents = (expression), cl_check(call);                                                            \
    cl_add_pressure(call->lua, cairn_shape_describe(box->contents).bytes);                                   \
    return 1

// Pushes an empty box, and returns the bytes in it for a call to fill. They then go to a string.
cairn_bytes *cl_new_bytes(const Call *call);
int cl_give_bytes(const Call *call, cairn_bytes *bytes);

// For a call that fills in `bytes`.
#define GIVE_BYTES(status)                                                                                   \
    cairn_bytes *bytes = cl_new_bytes(call);                                                                 \
    cl_check_status(call, status);                                                                           \
    return cl_give_bytes(call, bytes)

#endif
