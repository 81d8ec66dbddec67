// Breakage.
#include "api/types.h"

CAIRN_TYPE(fracture_def);
CAIRN_TYPE(breakable_def);

static void finish_fracture(const Call *call, void *value) {
    cairn_fracture_def *def = value;
    (void)call;
    if (def->sites) def->site_count = cl_length(def->sites);
}

CHECKED_DEF(fracture_def, cairn_fracture_defaults(), finish_fracture, FIELD(fracture_def, site_count, u32),
            ALONGSIDE_FIELD(fracture_def, sites, vec3), FIELD(fracture_def, seed, u64),
            FIELD(fracture_def, focus, vec3), FIELD(fracture_def, crowding, float));
DEF(breakable_def, cairn_breakable_defaults(), FIELD(breakable_def, threshold, float),
    FIELD(breakable_def, pieces, shape), FIELD(breakable_def, piece_count, u32),
    FIELD(breakable_def, crowding, float), FIELD(breakable_def, generations, u32));

// An event with its own list of pieces.
typedef struct {
    uint64_t step, user;
    cairn_body body, culprit;
    cairn_point point;
    float impulse;
    const cairn_body *pieces;
    uint32_t piece_count;
} Broken;

DECLARE_TYPE(broken, Broken);
STRUCT(broken, FIELD(broken, step, u64), FIELD(broken, body, body), FIELD(broken, culprit, body),
       FIELD(broken, user, u64), FIELD(broken, point, point), FIELD(broken, impulse, float),
       LIST_FIELD(broken, pieces, body, 1, piece_count));

// The events, and after them their pieces. Returns how many events' room that takes.
static uint32_t copy_breakages(cairn_breakages all, Broken *copies, uint32_t capacity) {
    uint64_t piece_count = 0;
    for (uint32_t i = 0; i < all.count; i++) piece_count += all.events[i].piece_count;
    const uint32_t needed = all.count + (uint32_t)(piece_count * sizeof *all.pieces / sizeof *copies) + 1;
    if (needed > capacity) return needed;
    cairn_body *pieces = (cairn_body *)(copies + all.count);
    for (uint32_t number = 0; number < all.count; number++) {
        const cairn_breakage *event = &all.events[number];
        *copies++ = (Broken){event->step,  event->user,    event->body, event->culprit,
                             event->point, event->impulse, pieces,      event->piece_count};
        for (uint32_t i = 0; i < event->piece_count; i++) *pieces++ = all.pieces[event->first_piece + i];
    }
    return all.count;
}

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(breakages, GIVE_LIST(broken, copy_breakages(cairn_world_breakages(WORLD), ROOM)))
DEFINE_METHODS(world_breakage_methods, WORLD_METHODS);
#undef CLASS

#define CLASS shape
#define SHAPE_METHODS(METHOD)                                                                                \
    METHOD(fracture, MAKE_SHAPE(cairn_shape_fracture(BOX(1, shape), &OPTION(2, fracture_def), NULL, CAUSE)))
DEFINE_METHODS(shape_breakage_methods, SHAPE_METHODS);
#undef CLASS

#define CLASS body

// It breaks only once there is room for the handles.
static uint32_t break_body(Call *call, cairn_body *bodies, uint32_t capacity) {
    const uint32_t count = cairn_shape_describe(BOX(2, shape)).child_count;
    if (count <= capacity) cl_check_status(call, cairn_body_break(SELF, BOX(2, shape), bodies));
    return count;
}

static int give_breakable(Call *call) {
    Box *pieces = cl_new_box(call->lua, &cl_shape_class);
    const cairn_breakable_def def = cairn_body_breakable(SELF);
    pieces->contents = cairn_shape_retain(def.pieces), cl_check(call);
    def.generations ? cl_push(call, &cl_breakable_def_type, &def) : lua_pushnil(call->lua);
    if (def.pieces) lua_insert(call->lua, -2), lua_setfield(call->lua, -2, "pieces");
    return 1;
}

// One that cannot yet break starts from the defaults.
static int set_breakable(Call *call) {
    const cairn_breakable_def now = cairn_body_breakable(SELF);
    cl_check(call);
    DO(cairn_body_set_breakable(
        SELF,
        IS_GIVEN(2) ? &EDIT(2, breakable_def, now.generations ? now : cairn_breakable_defaults()) : NULL));
}

#define BODY_METHODS(METHOD)                                                                                 \
    METHOD(break_into, GIVE_LIST(body, break_body(call, ROOM)))                                              \
    METHOD(breakable, return give_breakable(call))                                                           \
    METHOD(set_breakable, return set_breakable(call))
DEFINE_METHODS(body_breakage_methods, BODY_METHODS);
