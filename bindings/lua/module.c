// The module: its classes, each with the methods of every topic, and its ways in from C.
#include "cairn/lua.h"

#include "api/world.h"

// ---- Classes

#define DECLARE_LIST(name) extern const luaL_Reg cl_##name[];
#define NAME_LIST(name) cl_##name,
#define GATHER(class, LISTS)                                                                                 \
    LISTS(DECLARE_LIST) static const luaL_Reg *const class##_lists[] = {LISTS(NAME_LIST) NULL}

#if defined(HAS_IO)
#define IO_LISTS(PART) PART(file_functions)
#else
#define IO_LISTS(PART)
#endif

// clang-format off
#define MODULE_LISTS(PART) \
    PART(world_functions) PART(shape_functions) PART(path_functions) PART(contact_functions) \
    PART(history_functions) PART(vehicle_functions) PART(ragdoll_functions) IO_LISTS(PART)
#define WORLD_LISTS(PART) \
    PART(world_methods) PART(step_methods) PART(world_body_methods) PART(world_joint_methods) \
    PART(world_query_methods) PART(world_contact_methods) PART(event_methods) PART(draw_methods) \
    PART(world_history_methods) PART(world_character_methods) PART(world_vehicle_methods) \
    PART(world_ragdoll_methods) PART(world_water_methods) PART(world_air_methods) \
    PART(world_breakage_methods) PART(world_soft_methods)
#define BODY_LISTS(PART) \
    PART(body_methods) PART(body_contact_methods) PART(body_character_methods) \
    PART(body_breakage_methods)
#define SHAPE_LISTS(PART) \
    PART(shape_methods) PART(shape_query_methods) PART(shape_history_methods) \
    PART(shape_breakage_methods)
// clang-format on

GATHER(module, MODULE_LISTS);
GATHER(world, WORLD_LISTS);
GATHER(body, BODY_LISTS);
GATHER(shape, SHAPE_LISTS);

#define ONE_LIST(class)                                                                                      \
    DECLARE_LIST(class##_methods) static const luaL_Reg *const class##_lists[] = {cl_##class##_methods, NULL}
#define HANDLE_CLASS(name, slot)                                                                             \
    const Class cl_##name##_class = {#name, name##_lists, .handle_slot = (slot)};                            \
    const Type cl_##name##_type = {sizeof(name##_value), cl_read_handle_value, cl_push_handle_value,         \
                                   .class = &cl_##name##_class}
#define PLAIN_HANDLE_CLASS(name, slot)                                                                       \
    ONE_LIST(name);                                                                                          \
    HANDLE_CLASS(name, slot)

HANDLE_CLASS(body, BODY_SLOT);
PLAIN_HANDLE_CLASS(collider, COLLIDER_SLOT);
PLAIN_HANDLE_CLASS(joint, JOINT_SLOT);
PLAIN_HANDLE_CLASS(soft, SOFT_SLOT);
PLAIN_HANDLE_CLASS(character, CHARACTER_SLOT);
PLAIN_HANDLE_CLASS(vehicle, VEHICLE_SLOT);
PLAIN_HANDLE_CLASS(ragdoll, RAGDOLL_SLOT);
PLAIN_HANDLE_CLASS(water, WATER_SLOT);
PLAIN_HANDLE_CLASS(airfoil, AIRFOIL_SLOT);
PLAIN_HANDLE_CLASS(thruster, THRUSTER_SLOT);

static void release_world(void *world) { cairn_world_destroy(world); }
static void release_shape(void *shape) { cairn_shape_release(shape); }
static void release_path(void *path) { cairn_path_release(path); }
static void release_snapshot(void *snapshot) { cairn_snapshot_destroy(snapshot); }

static int collect_world(lua_State *lua) {
    World *world = cl_test_object(lua, 1, &cl_world_class);
    if (world && world->is_lent && world->box.contents) cl_detach_world(world), world->box.contents = NULL;
    if (world) cl_empty_box(&world->box);
    return 0;
}

ONE_LIST(path);
ONE_LIST(snapshot);

const Class cl_module_class = {"cairn", .methods = module_lists};
const Class cl_world_class = {"world",       world_lists,      0, release_world, collect_world,
                              sizeof(World), WORLD_VALUE_COUNT};
const Class cl_shape_class = {"shape", shape_lists, .release = release_shape};
const Class cl_path_class = {"path", path_lists, .release = release_path};
const Class cl_snapshot_class = {"snapshot", snapshot_lists, .release = release_snapshot};

const Type cl_shape_type = {sizeof(shape_value), cl_read_box, cl_push_box, .class = &cl_shape_class};
const Type cl_borrowed_shape_type = {sizeof(shape_value), cl_read_box, cl_push_box, .class = &cl_shape_class};
const Type cl_path_type = {sizeof(path_value), cl_read_box, cl_push_box, .class = &cl_path_class};

// ---- Opening

static void set_constant(lua_State *lua, const char *name, lua_Integer value) {
    lua_pushinteger(lua, value), lua_setfield(lua, -2, name);
}

static void add_constants(lua_State *lua) {
    static const char *const bones[CAIRN_HUMANOID_BONES] = {
        "pelvis",        "belly",       "chest",      "head",      "left_upper_arm",
        "left_forearm",  "left_thigh",  "left_shin",  "left_foot", "right_upper_arm",
        "right_forearm", "right_thigh", "right_shin", "right_foot"};
    set_constant(lua, "hole", CAIRN_HOLE + 1);
    set_constant(lua, "present_length", CAIRN_PRESENT_LENGTH);
    lua_newtable(lua);
    for (int i = 0; i < CAIRN_HUMANOID_BONES; i++) set_constant(lua, bones[i], i + 1);
    lua_setfield(lua, -2, "bones");
}

int luaopen_cairn(lua_State *lua) {
    static const Class *const classes[] = {
        &cl_world_class,   &cl_shape_class,    &cl_path_class,  &cl_snapshot_class, &cl_bytes_class,
        &cl_body_class,    &cl_collider_class, &cl_joint_class, &cl_soft_class,     &cl_character_class,
        &cl_vehicle_class, &cl_ragdoll_class,  &cl_water_class, &cl_airfoil_class,  &cl_thruster_class};
    luaL_checkversion(lua);
    cl_add_scratch(lua);
    for (size_t i = 0; i < sizeof classes / sizeof(const Class *); i++) cl_add_class(lua, classes[i]);
#if defined(HAS_IO)
    cl_add_class(lua, &cl_scene_class), cl_add_class(lua, &cl_geometry_class);
#endif
    lua_newtable(lua);
    for (const luaL_Reg *const *list = module_lists; *list; list++) luaL_setfuncs(lua, *list, 0);
    add_constants(lua);
    return 1;
}

// ---- The game's worlds. The registry keeps each one's box under its address, until Lua closes.

void cairn_lua_lend_world(lua_State *lua, cairn_world *world) {
    luaL_checkstack(lua, 4, NULL);
    if (!world) luaL_error(lua, "the world to lend is null");
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, world) != LUA_TNIL) return;
    lua_pop(lua, 1);
    World *lent = (World *)cl_new_box(lua, &cl_world_class);
    lent->lent_thread = lua_newthread(lua), lua_setiuservalue(lua, -2, HOOK_THREAD_SLOT);
    lua_pushvalue(lua, -1), lua_rawsetp(lua, LUA_REGISTRYINDEX, world);
    lent->is_lent = true, lent->box.contents = world;
}

bool cairn_lua_take_error(lua_State *lua, const cairn_world *world) {
    if (!lua_checkstack(lua, 4)) return false;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, world);
    World *lent = cl_test_object(lua, -1, &cl_world_class);
    const bool has_failed = lent && lent->has_failed;
    if (has_failed) cl_take_hook_error(lua, lua_gettop(lua), lent);
    lua_remove(lua, has_failed ? -2 : -1);
    return has_failed;
}
