// The records that a world is made of. They link to each other by index and hold no address but a shape's or
// a path's.
#ifndef CAIRN_DYNAMICS_RECORDS_H
#define CAIRN_DYNAMICS_RECORDS_H

#include "cairn/body.h"
#include "collision/contact/collide.h"

// What a handle is checked against.
typedef struct {
    uint32_t generation; // odd while in use
    uint32_t next;       // in a list of those that are not
} Slot;

// ---- Bodies

typedef struct {
    Slot slot;
    union {
        Pose pose;       // of a static body
        cairn_mass mass; // of a dynamic one
    };
    uint64_t user;
    uint32_t first_collider, first_joint, first_exemption; // the newest
    uint32_t latent;        // of a static body, or NONE if that would hold the defaults
    float given_mass;       // to be spread by the colliders' densities; or 0
    bool has_given_inertia; // `mass` is the user's, whatever the colliders are
} Body;

// What a static body keeps for when it is made to move.
typedef struct {
    Slot slot;
    cairn_mass mass;
    cairn_damping damping;
    float gravity_scale;
    uint32_t locks;
    bool can_sleep, fast;
} Latent;

// Two bodies that ignore each other.
typedef struct {
    Slot slot;
    uint32_t bodies[2], next[2]; // older, on each
} Exemption;

// Where a body's moving state is, and what the hot loops need to know of it without looking there.
typedef uint32_t Place;
enum {
    PLACE_INDEX = (1 << 24) - 1, // among the awake movers, or the sleepers
    PLACE_STATIC = 1 << 24,
    PLACE_ASLEEP = 1 << 25,
    PLACE_KINEMATIC = 1 << 26,
    PLACE_DISTURBED = 1 << 27, // changed by a call, so that its pairs and joints need another look
    PLACE_REMADE = 1 << 28,    // disturbed so that its manifolds mean nothing any more
    PLACE_DISABLED = 1 << 29,  // it is in no tree, and by the next step is a sleeper with no island
    PLACE_LISTED = 1 << 30,    // only within a call that takes a list of bodies
    PLACE_MARKS = PLACE_DISTURBED | PLACE_REMADE | PLACE_DISABLED
};

static inline bool is_awake(Place place) { return !(place & (PLACE_STATIC | PLACE_ASLEEP)); }
static inline bool is_dynamic(Place place) { return !(place & (PLACE_STATIC | PLACE_KINEMATIC)); }
static inline bool is_awake_dynamic(Place place) { return is_awake(place) && is_dynamic(place); }
static inline cairn_body_kind kind_of_place(Place place) {
    return place & PLACE_STATIC      ? CAIRN_BODY_STATIC
           : place & PLACE_KINEMATIC ? CAIRN_BODY_KINEMATIC
                                     : CAIRN_BODY_DYNAMIC;
}

// No two constraints of a colour share a dynamic body. Those that find none free get OVERFLOW_COLOUR.
enum { COLOURS = 32, OVERFLOW_COLOUR = COLOURS };
typedef enum { CONTACT_COLOURS, JOINT_COLOURS } Palette;

typedef enum { NO_OVERFLOW, OVERFLOWED, TO_BE_DISABLED } Overflow;

// The moving state of a dynamic or kinematic body.
typedef struct {
    Pose pose;
    Vec3 centre; // of mass, in the body's frame
    uint32_t body;
    float inverse_mass;
    float gravity_scale;
    Vec3 velocity, spin, force, torque;
    Quat orientation; // of the principal axes. It is what is integrated, and the pose's rotation follows it.
    Vec3 inertia;     // about those axes; y is the middle one
    Quat principal;   // the axes, in the body's frame
    cairn_damping damping;
    uint32_t locks;
    float tension;        // N m; force times arm, summed over its joints
    float core_reach;     // m from the centre to the farthest point that turning moves
    float reach;          // m from the centre to the farthest point
    float inner_radius;   // the least of its shapes'
    float leeway;         // m that it can move before a collider may leave its box; negative if unknown
    float rest_time;      // s
    uint32_t colours[2];  // by palette, a bit for each in use
    SharedCount watched;  // not zero if this step's contacts may not hold it, so that it is to be swept
    SharedCount conveyed; // not zero if it is on a belt in this step, and so must not rest
    bool can_sleep, fast;
    bool strayed;     // in the latest step, from the path that its pairs were found for
    uint8_t overflow; // an Overflow
    Pose previous;
    Vec3 acceleration, spin_acceleration; // over the latest step
    // What a step seldom needs.
    Vec3 lasting_force, lasting_torque; // the part that acts until the call ends, and not for one step
    Vec3 bend;       // if it strayed: from its straight path to the corner where it was deflected
    float bend_time; // the share of the step at which it was
    uint32_t target; // or NONE
    uint32_t move;   // the place of its latest event among the moves
} Mover;

// Movers are too large for a CPU to see by itself which comes next, so a loop fetches the one this far ahead.
enum { MOVERS_AHEAD = 24 };

// m/s that none of its points exceeds.
static inline float surface_speed(const Mover *mover) {
    return vec_length(mover->velocity) + vec_length(mover->spin) * mover->reach;
}

// With no pose, motion or mass yet.
static inline Mover mover_with(uint32_t body, const Latent *traits) {
    return (Mover){.body = body,
                   .gravity_scale = traits->gravity_scale,
                   .principal = quat_identity(),
                   .damping = traits->damping,
                   .locks = traits->locks,
                   .can_sleep = traits->can_sleep,
                   .fast = traits->fast,
                   .target = NONE};
}

static inline Latent traits_of(const Body *body, const Mover *mover) {
    return (Latent){.mass = body->mass,
                    mover->damping,
                    mover->gravity_scale,
                    mover->locks,
                    mover->can_sleep,
                    mover->fast};
}

// A pose that a kinematic body is being driven to.
typedef struct {
    Pose pose;
    uint32_t body;
    bool in_one_step, reached;
} Target;

// 1 on each axis whose bit, among the lowest three, is not set; else 0.
static inline Vec3 free_axes(uint32_t locks) {
    return vec((float)!(locks & 1), (float)!(locks & 2), (float)!(locks & 4));
}
static inline Vec3 free_spin_axes(uint32_t locks) { return free_axes(locks >> 3); }

// How far an awake body goes, in m. Turning counts by the most that it moves any point.
typedef struct {
    Vec3 travel; // expected of the coming step
    float swing;
    Vec3 shift; // in the latest step
    float swung;
    float turn; // rad, expected of the coming step
} Motion;

typedef struct {
    Slot slot;
    cairn_shape *shape;
    uint32_t body;
    bool at_origin; // its transform is the identity
    uint8_t flags;
    cairn_material material;
    Transform transform;
    float density;
    uint32_t next; // older, on the same body
    union {
        cairn_filter filter;
        struct { // once it is destroyed, for the events that end its contacts
            cairn_body body;
            uint64_t user;
        } last;
    };
    uint64_t user;
    uint64_t epoch; // in which it was made
} Collider;

enum { ALL_FLAGS = 2 * CAIRN_MEET_DYNAMIC_ONLY - 1 };

static inline bool is_sensor(const Collider *collider) { return collider->flags & CAIRN_SENSOR; }

// Whether it wants to hear of colliders that it cannot push.
static inline bool is_watchful(const Collider *collider) {
    return collider->flags & (CAIRN_SENSOR | CAIRN_REPORT_CONTACTS);
}

// ---- Contacts

// Two colliders whose boxes overlap. The first is static or kinematic, or else the larger.
typedef struct {
    uint32_t colliders[2], bodies[2];
    float slack;       // m of relative motion for which the latest result stands
    uint32_t step;     // the low bits of the count of steps for which it is up to date
    uint32_t manifold; // the first, or NONE
    uint8_t flags;     // of both colliders
    bool unsolved;     // it has a sensor or no dynamic body, and so never a manifold
    bool touching;     // it has reported a beginning and no end
    bool flipped : 1;  // that report named the second collider first
    bool watched : 1;  // it is in the list of pairs that have asked for something
    bool waived : 1;   // the contact callback has dropped or moved one of its contacts
} Pair;

// The gap of a point that a manifold does not have.
#define NO_POINT 1e9f

// Up to four points with one normal, in rows of four floats for the lanes. Vectors are in world axes.
typedef struct {
    Vec3 normal;
    float friction;
    Vec3 offset; // an arm from b's centre, plus this, is the arm from a's
    float restitution;
    Vec3 shear;  // the carried friction force on b
    float twist; // and torque about the normal
    float forces[MAX_POINTS], gaps[MAX_POINTS];
    float slop, rolling_arm; // m
    float impulse;           // N s along the normal, over the latest step
    float clearance;         // m; the least gap at the start or the end of that step, whichever is wider
    float belt[2];           // m/s at which friction would have b run, along the two tangents
    float static_friction;
    float listens; // 1 if it reports impacts. Otherwise 0.
    struct {
        Vec3 vector;
        union {
            float violent;        // of the first arm: 1 if a body may turn far within the step. Otherwise 0.
            uint32_t material_id; // of the next two: a's and b's
        };
    } arms[MAX_POINTS], rolling_torque;
} Manifold;

// A manifold's place in the graph of constraints.
typedef struct {
    uint32_t bodies[2];
    uint32_t pair, next; // NONE if the game supplied it; the pair's next manifold
    uint8_t colour;
    bool single; // it has one point
} Link;

// The fastest that a manifold closed within a step, and where.
typedef struct {
    Vec3 arm; // from a's centre
    float speed;
} Blow;

// A contact that the game has supplied.
typedef struct {
    cairn_body bodies[2];
    cairn_patch patch;
    cairn_contact_material material;
    Manifold manifold; // made as its step begins
    uint32_t index;    // among the awake manifolds during that step, or NONE
} Supplied;

#endif
