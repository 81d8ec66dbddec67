// Water. Its waves are found on the world's threads, where no script can run, so a script describes them.
#include "api/world.h"

#include <math.h>

#define TURN 6.283185307179586 // rad

CAIRN_TYPE(water_def);
CAIRN_TYPE(immersion);
DECLARE_TYPE(swell, Swell);

DEF(water_def, cairn_water_defaults(), FIELD(water_def, surface, point), FIELD(water_def, up, vec3),
    FIELD(water_def, bounds, bounds), FIELD(water_def, mask, u64), FIELD(water_def, density, float),
    FIELD(water_def, current, vec3), FIELD(water_def, drag, float), FIELD(water_def, skin_friction, float),
    FIELD(water_def, damping, float), FIELD(water_def, wave_height, float),
    FIELD(water_def, wave_length, float));
STRUCT(immersion, FIELD(immersion, volume, float), FIELD(immersion, centre, point));

// ---- Waves

static void normalise(const Call *call, const char *name, cairn_vec3 *v) {
    const float length = sqrtf(v->x * v->x + v->y * v->y + v->z * v->z);
    if (!(length > 0 && isfinite(length))) cl_fail(call, "a wave's %s must be finite, and not zero", name);
    *v = (cairn_vec3){v->x / length, v->y / length, v->z / length};
}

static void finish_swell(const Call *call, void *value) {
    Swell *swell = value;
    if (!(swell->length > 0) || !isfinite(swell->length + swell->height + swell->speed + swell->phase))
        cl_fail(call, "a wave's length must be above zero, and all its numbers finite");
    normalise(call, "direction", &swell->direction), normalise(call, "up", &swell->up);
}

CHECKED_DEF(swell, ((Swell){.length = 8, .speed = 3.5f, .direction.x = 1, .up.y = 1}), finish_swell,
            FIELD(swell, height, float), FIELD(swell, length, float), FIELD(swell, speed, float),
            FIELD(swell, phase, float), FIELD(swell, direction, vec3), FIELD(swell, up, vec3));

// Its Taylor series, folded into a quarter turn, is good to 1e-7. Unlike libm's it has the same bits
// everywhere.
static double sine_of_turns(double turns) {
    const double near = turns - floor(turns + 0.5);
    const double x = TURN * (fabs(near) > 0.25 ? copysign(0.5, near) - near : near), square = x * x;
    double series = 1;
    for (int power = 11; power > 1; power -= 2) series = 1 - series * square / (power * (power - 1));
    return x * series;
}

// In a deep-water wave each drop goes round a circle: forward at the crest, and up ahead of it.
static cairn_wave sum_swells(void *context, cairn_water water, cairn_point point, double time) {
    const World *world = context;
    cairn_wave sum = {0};
    (void)water;
    for (const Swell *swell = world->swells; swell < world->swells + world->swell_count; swell++) {
        const cairn_vec3 d = swell->direction, up = swell->up;
        const double along = point.x * (double)d.x + point.y * (double)d.y + point.z * (double)d.z;
        const double turns =
            (along - (double)swell->speed * time) / (double)swell->length + (double)swell->phase / TURN;
        const float sine = (float)sine_of_turns(turns), cosine = (float)sine_of_turns(turns + 0.25);
        const float orbit = swell->height * (float)TURN * swell->speed / swell->length; // m/s
        sum.height += swell->height * sine;
        sum.velocity.x += orbit * (sine * d.x - cosine * up.x);
        sum.velocity.y += orbit * (sine * d.y - cosine * up.y);
        sum.velocity.z += orbit * (sine * d.z - cosine * up.z);
    }
    return sum;
}

static int set_waves(Call *call) {
    World *world = cl_own_world(call);
    const Swell *swells = cl_read_list(call, 2, &cl_swell_type);
    const uint32_t count = cl_length(swells);
    if (count > MAX_SWELLS)
        cl_fail(call, "there are %u waves, but there may be at most %d", count, MAX_SWELLS);
    cl_check_status(
        call, cairn_world_set_waves(WORLD, count ? (cairn_waves){sum_swells, world} : (cairn_waves){0}));
    world->swell_count = cl_copy_items(world->swells, MAX_SWELLS, sizeof *swells, swells, count);
    return 0;
}

// ---- Methods

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(create_water, GIVE(water, cairn_water_create(WORLD, &OPTION(2, water_def), CAUSE)))               \
    METHOD(waters, GIVE_LIST(water, cairn_world_waters(WORLD, ROOM)))                                        \
    METHOD(water_time, GIVE(double, cairn_world_water_time(WORLD)))                                          \
    METHOD(set_waves, return set_waves(call))                                                                \
    METHOD(waves, GIVE_LIST(swell, cl_copy_items(ROOM, sizeof *items, cl_own_world(call)->swells,            \
                                                 cl_own_world(call)->swell_count)))
DEFINE_METHODS(world_water_methods, WORLD_METHODS);
#undef CLASS

#define CLASS water
#define METHODS(METHOD)                                                                                      \
    METHOD(destroy, DO(cairn_water_destroy(SELF)))                                                           \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_water_exists(SELF)))                                      \
    METHOD(def, GIVE(water_def, cairn_water_def_of(SELF)))                                                   \
    METHOD(set, DO(cairn_water_set(SELF, &EDIT(2, water_def, cairn_water_def_of(SELF)))))                    \
    METHOD(depth, GIVE(float, cairn_water_depth(SELF, ARG(2, point))))                                       \
    METHOD(measure, GIVE_FILLED(immersion, cairn_water_measure(SELF, ARG(2, body), RESULT)))
DEFINE_METHODS(water_methods, METHODS);
