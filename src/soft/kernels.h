// The passes of a substep that run on lanes, and what they work on.
#ifndef CAIRN_SOFT_KERNELS_H
#define CAIRN_SOFT_KERNELS_H

#include "core/array.h"
#include "core/maths.h"

enum { BLOCK = 16 }; // elements or particles that are stored side by side

#define FASTEST_PARTICLE 1000.0f // m/s

// Two rows of four floats. Forces change only `move`, which is small, so that rounding loses none of them.
typedef struct {
    Vec3 place;   // as the substep began
    float weight; // 1 / mass
    Vec3 move;    // within the substep. Between steps it is the velocity.
    float unused;
} Particle;

// Elements name a particle by the place of its first float, which a CPU can use as it is.
enum { PARTICLE_FLOATS = sizeof(Particle) / sizeof(float) };

// What each substep adds to a particle's move, in blocks. The air takes away  even u + axis (axis . u)  of
// its motion u through it, with the second term negated for a rope. Bending is there if it is solved for
// several substeps at once.
enum { URGE_AXIS, URGE_EVEN = 3, URGE_BENDING, URGE_NUMBERS = 7 };

// Each kind of element has its corners' particles, and these numbers.
enum { LINK_LENGTH, LINK_NUMBERS };
// The gradients along the two threads, of the second and third corners' weights in a point. A quad is two
// triangles on its first two corners, and has these twice.
enum { TRIANGLE_U1, TRIANGLE_U2, TRIANGLE_V1, TRIANGLE_V2, TRIANGLE_INVERSE_AREA, TRIANGLE_NUMBERS };
// The weights of the corners after the first, in a sum that is zero when it is flat; that sum's length at
// rest; and the length or area that it stands for.
enum { HINGE_WEIGHTS, HINGE_REST = 3, HINGE_SIZE, HINGE_NUMBERS };
// Three gradients; and two sums over all four, with masses as shares of the whole, that bound its stiffness.
enum { SOLID_GRADIENTS, SOLID_VOLUME = 9, SOLID_SHEARING, SOLID_SWELLING, SOLID_NUMBERS };

// Elements of one kind, by colour: no two of a colour share a particle. Each colour is whole blocks, and its
// padding is zeros on a spare particle.
typedef struct {
    uint32_t corners, width;
    IndexArray particles;   // [block][corner][BLOCK]
    ARRAY(float) numbers;   // [block][width][BLOCK]
    IndexArray colour_ends; // in blocks
    float stiffness;        // the mean of (angular frequency)^2, for a body of 1 kg whose modulus is 1
} Elements;

// What a particle watches for, in blocks. Its walls hold until its distance from a place, and the travel of
// the rigid bodies, add up to a limit. The rest is the wall that it is against, if it has just one and that
// is not dynamic: a plane as the step began, how far that runs in a substep, and its friction.
enum {
    WATCH_FROM,
    WATCH_LIMIT = 3,
    WATCH_NORMAL,
    WATCH_OFFSET = 7,
    WATCH_RUN,
    WATCH_FRICTION = 11,
    WATCH_NUMBERS
};

#define OTHER_WALLS (-1.0f) // as a friction: it has walls of another kind

static inline float *watch_of(float *watches, uint32_t particle) {
    return watches + (size_t)(particle / BLOCK) * WATCH_NUMBERS * BLOCK + particle % BLOCK;
}

#define PARTING_SPEED 1.0f // m/s at which an overlap is undone

// All the points within a radius of a box, whose sides may have no length or no end: so also a ball, a
// capsule or a plane.
typedef struct {
    Mat3 axes;
    Vec3 origin, low, high;
    float radius;
    float friction; // or OTHER_WALLS, unless it stands still
} Slab;

// What a block of particles finds as a step begins, among a few slabs.
typedef struct {
    const Slab *slabs;
    uint32_t count, substeps;
    float radius, nearness, stride, h;
} Lookaround;

// One soft body's constants for a substep of length h. A softness is 1 / (modulus h^2).
typedef struct {
    Particle *particles;
    float *urges;
    bool in_air, bends_ahead, is_rope;
    float exposure; // times a speed through the air, the share of it that a substep would take
    float lift;
    float h;
    Vec3 fall, wind; // g h^2, and the wind's velocity times h
    float stretch_softness, shear_softness, bend_softness;
    float mu, lambda; // Lame's moduli, times h^2
    float weight;     // of the whole body
} Sweep;

// `begin` and `end` count blocks.
typedef void ElementKernel(const Sweep *sweep, const Elements *elements, uint32_t begin, uint32_t end);

typedef struct {
    // Before a step's first substep. Its elements are a face of each particle.
    ElementKernel *aim_breezes;
    // Sets `bent` to where the particles will be after so many moves; and takes that share of what then moved
    // them.
    void (*look_ahead)(const Sweep *sweep, Particle *bent, float moves, uint32_t begin, uint32_t end);
    void (*keep_bending)(const Sweep *sweep, const Particle *bent, float share, uint32_t begin, uint32_t end);
    // Takes the last substep's move, if there was one, and guesses this one's.
    void (*advance)(const Sweep *sweep, bool is_first, uint32_t begin, uint32_t end);
    // Keeps a block off its plain walls, after so many substeps. Returns a bit for each particle that it
    // leaves alone.
    uint32_t (*walls)(Particle *particles, const float *watches, float travel, float taken, float h);
    // Sets a block's watches and gives the slab that each is against, or -1. Returns a bit for each that it
    // cannot settle.
    uint32_t (*look_around)(const Lookaround *around, const Particle *particles, float *watches,
                            int32_t against[BLOCK]);
    ElementKernel *links, *triangles, *quads, *rope_hinges, *sheet_hinges, *solids;
} SoftKernels;

#endif
