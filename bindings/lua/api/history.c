// Snapshots, saves and desyncs.
#include "api/types.h"

CAIRN_TYPE(load_def);
CAIRN_TYPE(load_report);
CAIRN_TYPE(difference);
DECLARE_TYPE(restore_flags, uint32_t);

SET(restore_flags, "keep_time");
DEF(load_def, cairn_load_defaults(), FIELD(load_def, partial, boolean), FIELD(load_def, max_bytes, u64));
STRUCT(load_report, FIELD(load_report, format, u32), FIELD(load_report, rebuilt, boolean),
       FIELD(load_report, replaced_shapes, u32), FIELD(load_report, skipped_modules, u32),
       FIELD(load_report, skipped_functions, u32));

static const Type value_text_type = {sizeof((cairn_difference *)0)->values[0], .push = cl_push_letters};
STRUCT(difference, FIELD(difference, in_cache, boolean), FIELD(difference, handle, u64),
       WHOLE_FIELD(difference, object, letters), WHOLE_FIELD(difference, field, letters),
       {"values", offsetof(cairn_difference, values), &value_text_type, FIELD_ARRAY, 2, 0});

// ---- Snapshots

// Into the second argument, or else a new one.
static int take_snapshot(Call *call) {
    const bool is_new = !IS_GIVEN(2);
    if (is_new) {
        Box *box = cl_new_box(call->lua, &cl_snapshot_class);
        box->contents = cairn_snapshot_create(NULL, CAUSE), cl_check(call);
        lua_replace(call->lua, 2);
    }
    cl_check_status(call, cairn_world_snapshot(WORLD, BOX(2, snapshot)));
    if (is_new) cl_add_pressure(call->lua, cairn_snapshot_bytes(BOX(2, snapshot)));
    lua_pushvalue(call->lua, 2);
    return 1;
}

#define CLASS snapshot
#define SNAPSHOT_METHODS(METHOD)                                                                             \
    METHOD(bytes, GIVE(u64, cairn_snapshot_bytes(BOX(1, snapshot))))                                         \
    METHOD(destroy, return (cl_empty_box(lua_touserdata(call->lua, 1)), 0))
DEFINE_METHODS(snapshot_methods, SNAPSHOT_METHODS);
#undef CLASS

// ---- Worlds

static int compare(Call *call) {
    cairn_difference difference;
    cl_check_status(call, cairn_world_compare(WORLD, BOX(2, world), &difference));
    difference.found ? cl_push(call, &cl_difference_type, &difference) : lua_pushnil(call->lua);
    return 1;
}

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(snapshot, return take_snapshot(call))                                                             \
    METHOD(restore, DO(cairn_world_restore(WORLD, BOX(2, snapshot), OPTION(3, restore_flags))))              \
    METHOD(copy, DO(cairn_world_copy(WORLD, BOX(2, world))))                                                 \
    METHOD(hash, GIVE(u64, cairn_world_hash(WORLD)))                                                         \
    METHOD(compare, return compare(call))                                                                    \
    METHOD(save, GIVE_BYTES(cairn_world_save(WORLD, bytes)))                                                 \
    METHOD(save_file, DO(cairn_world_save_file(WORLD, TEXT(2))))                                             \
    METHOD(load, GIVE_FILLED(load_report, cairn_world_load(WORLD, BYTES(2), &OPTION(3, load_def), RESULT)))  \
    METHOD(load_file,                                                                                        \
           GIVE_FILLED(load_report, cairn_world_load_file(WORLD, TEXT(2), &OPTION(3, load_def), RESULT)))
DEFINE_METHODS(world_history_methods, WORLD_METHODS);
#undef CLASS

// ---- Cooked shapes

#define CLASS shape
#define SHAPE_METHODS(METHOD)                                                                                \
    METHOD(save, GIVE_BYTES(cairn_shape_save(BOX(1, shape), bytes, CAUSE)))                                  \
    METHOD(save_file, DO(cairn_shape_save_file(BOX(1, shape), TEXT(2), CAUSE)))
DEFINE_METHODS(shape_history_methods, SHAPE_METHODS);
#undef CLASS

#define CLASS module
#define FUNCTIONS(METHOD)                                                                                    \
    METHOD(load_shape, MAKE_SHAPE(cairn_shape_load(BYTES(1), &OPTION(2, load_def), NULL, CAUSE)))            \
    METHOD(load_shape_file, MAKE_SHAPE(cairn_shape_load_file(TEXT(1), &OPTION(2, load_def), NULL, CAUSE)))
DEFINE_METHODS(history_functions, FUNCTIONS);
