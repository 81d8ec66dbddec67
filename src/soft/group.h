// Soft bodies that take their substeps together, and the rigid bodies that they may meet.
#ifndef CAIRN_SOFT_GROUP_H
#define CAIRN_SOFT_GROUP_H

#include "core/levers.h"
#include "core/team.h"
#include "soft/soft.h"

// A rigid body, as the soft ones see it in each of their own substeps. A group's first is all that is static.
typedef struct Carrier {
    cairn_coupled_body body;
    cairn_body handle;
    Point centre; // as the step began
    Quat turn;    // since then
    float reach;  // m from there to the farthest that it may touch
    bool moves, is_dynamic;
    Impulse start;       // how far it had moved and turned, as this rigid substep began
    Impulse held, given; // over the last rigid substep, and in this one so far
    Impulse carried;     // the force that the rigid solver goes on with
} Carrier;

typedef struct SoftGroup {
    Softs *softs;
    const SoftKernels *kernels;
    Soft **members;
    Carrier *carriers;
    struct Touch *touches;
    uint32_t member_count, carrier_count, touch_count, touch_capacity;
    uint32_t first_carrier, first_touch; // until the arrays have stopped growing
    uint32_t particle_count;
    bool is_coupled;
    uint32_t inner, substeps; // in one of the rigid solver's, and in the step
    uint32_t taken;           // of those
    float h;
    float travel;    // m; the most that any carrier's surface has gone
    float stride;    // m; the same in this substep alone
    Vec3 drift;      // the mean move of its particles, when touches were last listed
    uint32_t listed; // `taken` then, or NONE
    Vec3 gravity, wind;
    float air_density;
} SoftGroup;

#define FOR_MEMBERS(soft, group)                                                                             \
    for (Soft *const *at_ = (group)->members, *soft;                                                         \
         at_ < (group)->members + (group)->member_count && (soft = *at_); at_++) /* NOLINT */

// ---- carriers.c

// The number of a body's carrier in the newest group, which gets one if need be. NONE if memory ran out.
uint32_t cn_find_carrier(SoftGroup *group, cairn_body body);

bool cn_couple_group(SoftGroup *group);

// The most that any of their surfaces goes in a substep, as they move now.
float cn_stride_of_carriers(const SoftGroup *group);

// Before and after each of the group's substeps.
void cn_aim_carriers(SoftGroup *group);
void cn_move_carriers(SoftGroup *group);

void cn_keep_credits(const SoftGroup *group);

// How far a point of a carrier goes in this substep.
static inline Vec3 carried_move(const Carrier *carrier, Vec3 arm, float h) {
    if (!carrier->moves) return vec_zero();
    return vec_scale(vec_add(vec_import(carrier->body.velocity),
                             vec_cross(vec_import(carrier->body.angular_velocity), arm)),
                     h);
}

// The same since the step began, to the first order.
static inline Vec3 carried_so_far(const Carrier *carrier, Vec3 arm) {
    if (!carrier->moves) return vec_zero();
    return vec_add(vec_import(carrier->body.moved), vec_cross(vec_import(carrier->body.turned), arm));
}

static inline float response_of(const Carrier *carrier, Vec3 arm, Vec3 direction) {
    return carrier->is_dynamic ? lever_at(&carrier->body, arm, direction).response : 0;
}

static inline void give_to_carrier(Carrier *carrier, Impulse impulse) {
    give_impulse(&carrier->body, impulse.linear, impulse.angular);
    carrier->given = (Impulse){vec_add(carrier->given.linear, impulse.linear),
                               vec_add(carrier->given.angular, impulse.angular)};
}

// A shove is an impulse times h, so that a weight makes it a move.
static inline void shove_carrier(Carrier *carrier, Vec3 arm, Vec3 shove, float h) {
    if (carrier->is_dynamic)
        give_to_carrier(carrier, (Impulse){vec_scale(shove, 1 / h), vec_cross(arm, vec_scale(shove, 1 / h))});
}

static inline void shove_particle(Particle *particle, Vec3 shove) {
    particle->move = vec_madd(particle->move, shove, particle->weight);
}

// ---- solve.c

void cn_begin_group(SoftGroup *group);

// `index` is what `taken` will be, which a member that comes late may not read.
void cn_take_substep(SoftGroup *group, Member *member, uint32_t index);

// ---- motion.c: what is done to a whole body

// Twice the area about each particle, along its normal; or for a rope its length, along that. `sums` are
// `stride` bytes apart, at each particle's number or else at that of `numbers`.
void cn_sum_areas(const Soft *soft, float interpolation, void *sums, size_t stride, const uint32_t *numbers);

typedef struct {
    Vec3 centre, velocity, spin;
} RigidMotion;

// The one with the same momenta. With a group, it is also one that the pins allow, unless their bodies are
// dynamic.
RigidMotion cn_rigid_motion_of(const Soft *soft, const SoftGroup *group);

float cn_enclosed_volume(const Soft *soft);
void cn_press_gas(const SoftGroup *group, Soft *soft);
void cn_restore_spin(Soft *soft, Vec3 spin);
void cn_damp(const SoftGroup *group, Soft *soft);

// The pressure in a shell of this volume.
static inline float pressure_at(const Soft *soft, float volume) {
    const float rest = soft->work->fabric.volume;
    return soft->settings.pressure * rest / max_f(volume, 0.05f * rest);
}

// ---- pins.c and tethers.c

// A pin within a step.
typedef struct Hold {
    uint32_t carrier; // NONE if its body is gone or disabled
    Vec3 centre, arm; // its carrier's, and from there to its point, as the step began
    Vec3 lag;         // from that point to its particle then, which closes over the step
    Vec3 at, lever;   // where it would hold its particle if its carrier stopped now; and the arm now
    Vec3 shoves;      // that it has taken
    Vec3 move;        // its particle's, and its weight, before the elements are swept
    float weight;
} Hold;

// The nearest pin along the body. A pinned particle's is the nearest on another rigid body.
typedef struct Tether {
    uint32_t pin; // or NONE
    float length;
} Tether;

bool cn_plan_holds(SoftGroup *group, Soft *soft);
bool cn_plan_tethers(Memory *memory, Soft *soft);
void cn_aim_holds(const SoftGroup *group, Soft *soft);
void cn_pull_tethers(const SoftGroup *group, Soft *soft);
void cn_hold_pins(const SoftGroup *group, Soft *soft);

// While the elements are swept, a pinned particle is made heavy, so that it gives no more than a wall would.
// It then gets its own mass back, with the momentum that it has taken.
void cn_steady_pins(const SoftGroup *group, Soft *soft);
void cn_ease_pins(Soft *soft);

void cn_finish_pins(const SoftGroup *group, Soft *soft);

// INFINITY if it has no tethers.
static inline float tether_slack(const Soft *soft) {
    const cairn_soft_settings *settings = &soft->settings;
    if (kind_of(soft) == CAIRN_SOFT_VOLUME || soft->pins.count == 0) return INFINITY;
    return settings->max_stretch >= 0 ? settings->max_stretch : settings->stretch == INFINITY ? 0 : INFINITY;
}

#endif
