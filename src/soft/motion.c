// What acts on a body as a whole: the gas within it, and its damping.
#include "core/precise.h"
#include "soft/group.h"

#include <string.h>

#define PIN_MASS 1e4 // times the body's, in the fit of a rigid motion

// The buffer may have any alignment.
static void add_to(char *sums, size_t offset, Vec3 part) {
    Vec3 sum;
    memcpy(&sum, sums + offset, sizeof sum);
    sum = vec_add(sum, part);
    memcpy(sums + offset, &sum, sizeof sum);
}

void cn_sum_areas(const Soft *soft, float interpolation, void *sums, size_t stride, const uint32_t *numbers) {
    const IndexArray *triangles = &soft->work->fabric.triangles;
    for (uint32_t i = 0; i < particle_count(soft); i++)
        memset((char *)sums + (numbers ? numbers[i] : i) * stride, 0, sizeof(Vec3));
    for (const uint32_t *corners = triangles->items; corners < triangles->items + triangles->count;
         corners += 3) {
        Vec3 at[3];
        UNROLL for (int k = 0; k < 3; k++) at[k] = place_between(soft, corners[k], interpolation);
        const bool is_segment = corners[1] == corners[2];
        const Vec3 edge = vec_sub(at[1], at[0]),
                   part = is_segment ? edge : vec_scale(vec_cross(edge, vec_sub(at[2], at[0])), 1.0f / 3);
        UNROLL for (int k = 0; k < 3; k++) if (k < 2 || !is_segment)
            add_to(sums, (numbers ? numbers[corners[k]] : corners[k]) * stride, part);
    }
}

float cn_enclosed_volume(const Soft *soft) {
    const Fabric *fabric = &soft->work->fabric;
    double volume = 0;
    for (uint32_t i = 0; is_closed(kind_of(soft)) && i < fabric->faces.count; i++) {
        Vec3 at[3];
        face_corners(soft, &fabric->faces.items[i], at);
        volume += (double)vec_dot(vec_cross(vec_sub(at[1], at[0]), vec_sub(at[2], at[0])), at[0]);
    }
    return (float)(volume / 6);
}

// The gas pushes each particle along the volume's gradient. Its pressure is that at the end of the substep,
// to the first order.
void cn_press_gas(const SoftGroup *group, Soft *soft) {
    Vec3 *areas = soft->work->areas.items;
    double volume = 0, growth = 0, response = 0;
    cn_sum_areas(soft, 1, areas, sizeof *areas, NULL);
    for (uint32_t i = 0; i < particle_count(soft); i++) {
        const Particle *particle = &soft->particles.items[i];
        volume += (double)vec_dot(areas[i], particle->place) / 6;
        growth += (double)vec_dot(areas[i], particle->move) / 2;
        response += (double)(particle->weight * vec_length_squared(areas[i])) / 4;
    }
    const float rest = soft->work->fabric.volume, expected = (float)(volume + growth);
    const float shove = pressure_at(soft, expected) * group->h * group->h;
    const float eased = shove / (1 + shove * (float)response / max_f(expected, rest) / 2);
    for (uint32_t i = 0; i < particle_count(soft); i++)
        shove_particle(&soft->particles.items[i], vec_scale(areas[i], eased / 2));
}

// ---- Damping

// Sums over a body's mass.
typedef struct {
    double mass;
    Point centre, velocity, momentum, squares, products;
} MassSums;

static inline void count_in(MassSums *sums, const Particle *particle, double mass) {
    const Point place = precise(particle->place), own = precise(particle->move),
                part = precise_scale(place, mass);
    sums->mass += mass, sums->centre = precise_add(sums->centre, part);
    sums->velocity = precise_add(sums->velocity, precise_scale(own, mass));
    sums->momentum = precise_add(sums->momentum, precise_cross(part, own));
    sums->squares = precise_add(sums->squares, (Point){part.x * place.x, part.y * place.y, part.z * place.z});
    sums->products =
        precise_add(sums->products, (Point){part.y * place.z, part.z * place.x, part.x * place.y});
}

// A straight rope has no inertia about its length, so a little is added all round.
RigidMotion cn_rigid_motion_of(const Soft *soft, const SoftGroup *group) {
    MassSums sums = {0};
    for (uint32_t i = 0; i < particle_count(soft); i++)
        count_in(&sums, &soft->particles.items[i], (double)soft->work->fabric.shares.items[i]);
    for (uint32_t i = 0; group && i < soft->pins.count; i++) {
        const uint32_t carrier = soft->work->holds.items[i].carrier;
        if (carrier != NONE && !group->carriers[carrier].is_dynamic)
            count_in(&sums, &soft->particles.items[soft->pins.items[i].particle], PIN_MASS);
    }
    const Point centre = precise_scale(sums.centre, 1 / sums.mass),
                velocity = precise_scale(sums.velocity, 1 / sums.mass),
                momentum = precise_scale(sums.momentum, 1 / sums.mass),
                squares = precise_scale(sums.squares, 1 / sums.mass),
                products = precise_scale(sums.products, 1 / sums.mass);
    const Point c = centre, s = precise_sub(squares, (Point){c.x * c.x, c.y * c.y, c.z * c.z}),
                p = precise_sub((Point){c.y * c.z, c.z * c.x, c.x * c.y}, products);
    const double trace = (1 + 1e-5 / sums.mass) * (s.x + s.y + s.z) + 1e-20;
    const Point x = {trace - s.x, p.z, p.y}, y = {p.z, trace - s.y, p.x}, z = {p.y, p.x, trace - s.z};
    const Point own = precise_scale(precise_sub(momentum, precise_cross(centre, velocity)),
                                    1 / precise_dot(x, precise_cross(y, z)));
    const Vec3 spin =
        precise_round((Point){precise_dot(own, precise_cross(y, z)), precise_dot(own, precise_cross(z, x)),
                              precise_dot(own, precise_cross(x, y))});
    return (RigidMotion){precise_round(centre), precise_round(velocity),
                         vec_is_finite(spin) ? spin : vec_zero()};
}

// A sweep pulls along edges as they will be, and not as they are, so it does not quite keep angular momentum.
// In a taut shell the error is the same in every substep, and would spin it up.
void cn_restore_spin(Soft *soft, Vec3 spin) {
    const RigidMotion whole = cn_rigid_motion_of(soft, NULL);
    const Vec3 lost = vec_sub(spin, whole.spin);
    for (Particle *particle = soft->particles.items; particle < soft->particles.items + particle_count(soft);
         particle++)
        particle->move = vec_add(particle->move, vec_cross(lost, vec_sub(particle->place, whole.centre)));
}

void cn_damp(const SoftGroup *group, Soft *soft) {
    const float toll = soft->settings.damping * group->h * (float)group->substeps,
                share = 1 - 1 / (1 + toll * (1 + toll / 2));
    if (toll == 0) return;
    const RigidMotion whole = cn_rigid_motion_of(soft, group);
    for (Particle *particle = soft->particles.items; particle < soft->particles.items + particle_count(soft);
         particle++) {
        const Vec3 rigid =
            vec_add(whole.velocity, vec_cross(whole.spin, vec_sub(particle->place, whole.centre)));
        particle->move = vec_madd(particle->move, vec_sub(rigid, particle->move), share);
    }
}
