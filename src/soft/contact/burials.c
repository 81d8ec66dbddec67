// A rope that is pinned at a crate's centre must pass through the crate. Were it pushed out, the two would
// fight for ever.
#include "soft/contact/contact.h"

// Times the pin's depth, so that it may leave a cube by a corner.
#define WAY_OUT 2.0f

typedef struct {
    const SoftGroup *group;
    const Soft *soft;
    uint32_t carrier;
    Vec3 place;
    Burial burial;
} Sounding;

static bool sound(void *context, uint32_t index) {
    Sounding *sounding = context;
    const Obstacle *obstacle = &sounding->soft->work->obstacles.items[index];
    if (obstacle->carrier != sounding->carrier || obstacle->kind == TRIANGLE) return true;
    const float depth = -cn_measure_point(sounding->group, obstacle, sounding->place, 0).distance,
                reach = WAY_OUT * depth + sounding->soft->settings.radius;
    if (depth > 0 && reach > sounding->burial.reach)
        sounding->burial.reach = reach, sounding->burial.body = obstacle->body;
    return true;
}

bool cn_find_burials(const SoftGroup *group, const Soft *soft) {
    Workspace *work = soft->work;
    if (!array_renew(&group->softs->memory, &work->burials, soft->pins.count)) return false;
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        const Hold *hold = &work->holds.items[i];
        Sounding sounding = {group,
                             soft,
                             hold->carrier,
                             vec_add(hold->centre, hold->arm),
                             {.rest = work->fabric.pattern.rest.items[soft->pins.items[i].particle]}};
        cn_visit_obstacles(work, (Bounds){sounding.place, sounding.place}, sound, &sounding);
        if (sounding.burial.reach > 0) *array_push(&work->burials) = sounding.burial;
    }
    return true;
}

bool cn_is_buried(const Soft *soft, uint32_t particle, cairn_body body) {
    const Workspace *work = soft->work;
    for (uint32_t i = 0; i < work->burials.count; i++) {
        const Burial *burial = &work->burials.items[i];
        if ((!body.id || body.id == burial->body.id) &&
            vec_length_squared(vec_sub(work->fabric.pattern.rest.items[particle], burial->rest)) <
                burial->reach * burial->reach)
            return true;
    }
    return false;
}
