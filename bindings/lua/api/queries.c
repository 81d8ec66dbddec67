// Rays, casts and overlaps.
#include "api/types.h"

CAIRN_TYPE(query_kind);
CAIRN_TYPE(query);
CAIRN_TYPE(query_filter);
CAIRN_TYPE(ray);
CAIRN_TYPE(hit);
DECLARE_TYPE(found, cairn_hit);

ENUMERATION(query_kind, "ray", "cast", "overlap");
DEF(query, cairn_query_point((cairn_point){0}), FIELD(query, kind, query_kind),
    FIELD(query, shape, borrowed_shape), FIELD(query, half_extents, vec3), FIELD(query, pose, pose),
    FIELD(query, reach, vec3), FIELD(query, distance, float), FIELD(query, graze, float),
    FIELD(query, back_faces, boolean), FIELD(query, each_part, boolean));
DEF(query_filter, cairn_query_filter_defaults(), FIELD(query_filter, mask, u64),
    FIELD(query_filter, ignore_static, boolean), FIELD(query_filter, ignore_kinematic, boolean),
    FIELD(query_filter, ignore_dynamic, boolean), FIELD(query_filter, ignore_sensors, boolean),
    FIELD(query_filter, ignore_soft, boolean),
    LIST_FIELD(query_filter, ignored_bodies, body, 1, ignored_body_count),
    LIST_FIELD(query_filter, ignored_colliders, collider, 1, ignored_collider_count),
    FIELD(query_filter, viewer, collider));
STRUCT(ray, FIELD(ray, origin, point), FIELD(ray, reach, vec3));
STRUCT(hit, FIELD(hit, fraction, float), FIELD(hit, distance, float), FIELD(hit, point, point),
       FIELD(hit, normal, vec3), FIELD(hit, body, body), FIELD(hit, collider, collider),
       FIELD(hit, soft, soft), FIELD(hit, child, index), FIELD(hit, triangle, index),
       ARRAY_FIELD(hit, weights, float), FIELD(hit, material_index, index), FIELD(hit, material_id, u32));

static void push_found(const Call *call, const Type *type, const void *value) {
    (void)type;
    ((const cairn_hit *)value)->found ? cl_push(call, &cl_hit_type, value) : lua_pushnil(call->lua);
}

const Type cl_found_type = {sizeof(cairn_hit), .push = push_found};

// A query must say its kind, or a ray that forgot to would quietly be a point.
static const cairn_query *read_query(Call *call, int index, cairn_query *query) {
    (void)KIND(index, query_kind);
    return cl_read_argument(call, index, &cl_query_type, query);
}

#define QUERY(index) read_query(call, index, &(cairn_query){0})
#define FILTER(index) &OPTION(index, query_filter)

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(cast_ray,                                                                                         \
           GIVE_FILLED(found, cairn_world_cast_ray(WORLD, ARG(2, point), ARG(3, vec3), FILTER(4), RESULT)))  \
    METHOD(cast_rays, GIVE_EACH(2, ray, found, cairn_world_cast_rays(WORLD, EACH, FILTER(3), results)))      \
    METHOD(find_nearest, GIVE_FILLED(found, cairn_world_find_nearest(WORLD, QUERY(2), FILTER(3), RESULT)))   \
    METHOD(find_any, GIVE_FILLED(boolean, cairn_world_find_any(WORLD, QUERY(2), FILTER(3), RESULT)))         \
    METHOD(find_all, GIVE_COUNTED(hit, cairn_world_find_all(WORLD, QUERY(2), FILTER(3), ROOM, COUNT)))
DEFINE_METHODS(world_query_methods, WORLD_METHODS);
#undef CLASS

#define POSED BOX(1, shape), ARG(2, pose), QUERY(3)

#define CLASS shape
#define SHAPE_METHODS(METHOD)                                                                                \
    METHOD(find_nearest, GIVE_FILLED(found, cairn_shape_find_nearest(POSED, RESULT, CAUSE)))                 \
    METHOD(find_any, GIVE_FILLED(boolean, cairn_shape_find_any(POSED, RESULT, CAUSE)))                       \
    METHOD(find_all, GIVE_COUNTED(hit, cairn_shape_find_all(POSED, ROOM, COUNT, CAUSE)))
DEFINE_METHODS(shape_query_methods, SHAPE_METHODS);
