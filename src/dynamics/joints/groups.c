#include "dynamics/joints/groups.h"

#include "dynamics/joints/forms.h"

#include <string.h>

// Masses that differ by this ratio or more are too uneven for one sweep. If their group is not solved
// directly it is swept once for every RATIO_A_REPEAT of it.
#define UNEVEN_RATIO 16.0f
#define RATIO_A_REPEAT 4.0f
#define MAX_REPEATS 24.0f

// A joint is strained if sweeps alone would let its load open it by this many m or bend it by this many rad.
// It counts as such for STRAINED_TIME seconds more.
#define STRAINED_GAP 0.002f
#define STRAINED_ANGLE 0.002f
#define STRAINED_TIME 1.0f

// A pendant is a limp, even tree that hangs from one place, as a chain does. It swings into line with
// its load, so sweeps serve it better than the rest: its joints may open this many times as far, one in
// PENDANT_JOINTS may be strained, and that counts for only PENDANT_TIME seconds. The sweeps' error grows as
// the square of the length, so a longer one than LONGEST_PENDANT gets no such lenience.
#define PENDANT_LENIENCE 4.0f
#define PENDANT_TIME 0.05f
enum { PENDANT_JOINTS = 8, LONGEST_PENDANT = 32 };

// Marks that no row's number reaches.
#define FIRST_SEARCH (NONE - 1)
#define SECOND_SEARCH (NONE - 2)

// What a group is like.
typedef struct {
    Group group;
    float least_inverse_mass, greatest_inverse_mass;
    uint32_t rows;
    double work; // the sum over its rows of the square of how far back each is coupled
    bool steered;
    bool stiff;       // it has a loop, perhaps through the world, or a joint that is no mere pivot
    uint32_t anchors; // joints with a body that is not dynamic
} Survey;

static uint32_t dynamic_mover(const State *state, uint32_t body) {
    const Place place = place_of(state, body);
    return is_dynamic(place) ? place & PLACE_INDEX : NONE;
}

// Lists the movers that are joined to `first`, nearest first, and gives them `mark`. Returns how many.
static uint32_t spread_from(const State *state, Groups *groups, uint32_t first, uint32_t mark) {
    uint32_t *queue = groups->members.items + groups->members.count, *marks = groups->marks.items, count = 0;
    queue[count++] = first, marks[first] = mark;
    for (uint32_t i = 0; i < count; i++) {
        FOR_ACTIVE_JOINTS(active, state, state->awake.movers.items[queue[i]].body) {
            for (int side = 0; side < JOINT_SIDES; side++) {
                const uint32_t mover = dynamic_mover(state, state->awake.joints.items[active].bodies[side]);
                if (mover != NONE && marks[mover] != mark) queue[count++] = mover, marks[mover] = mark;
            }
        }
    }
    return count;
}

// `marks` holds each mover's first row.
static void survey_joint(const State *state, Groups *groups, uint32_t active, Survey *survey) {
    const ActiveJoint *joint = &state->awake.joints.items[active];
    const uint32_t rows = shape_of(joint->traits.form).rows;
    GroupJoint *listed = array_push(&groups->joints);
    *listed = (GroupJoint){active, 0, 0, STRAINED_TIME};
    uint32_t reach = survey->rows;
    for (int side = 0; side < shape_of(joint->traits.row_form).sides; side++) {
        const uint32_t index = dynamic_mover(state, joint->bodies[side]);
        survey->anchors += index == NONE;
        if (index == NONE) continue;
        const Mover *mover = &state->awake.movers.items[index];
        listed->force_give += mover->inverse_mass / STRAINED_GAP;
        listed->torque_give += 1 / (vec_least(mover->inertia) * STRAINED_ANGLE);
        groups->marks.items[index] = min_u32(groups->marks.items[index], survey->rows);
        reach = min_u32(reach, groups->marks.items[index]);
    }
    const double width = survey->rows - reach + rows / 2.0;
    survey->work += rows * width * width, survey->rows += rows;
    survey->stiff |= joint->traits.form >= PIVOT_FORMS;
    survey->steered |= joint->traits.steered;
    survey->group.joints++;
    groups->listed.items[active] = true;
}

// The order is the reverse of a search from the group's far end (Cuthill and McKee), which keeps coupled rows
// near.
static Survey survey_group(const State *state, Groups *groups, uint32_t mover) {
    uint32_t *members = groups->members.items + groups->members.count;
    const uint32_t count = spread_from(state, groups, mover, FIRST_SEARCH);
    (void)spread_from(state, groups, members[count - 1], SECOND_SEARCH);
    for (uint32_t i = 0; i < count / 2; i++) {
        const uint32_t early = members[i];
        members[i] = members[count - 1 - i], members[count - 1 - i] = early;
    }
    Survey survey = {.group = {.first_member = groups->members.count,
                               .members = count,
                               .first_joint = groups->joints.count},
                     .least_inverse_mass = FLT_MAX};
    for (uint32_t i = 0; i < count; i++) {
        const Mover *member = &state->awake.movers.items[members[i]];
        survey.least_inverse_mass = min_f(survey.least_inverse_mass, member->inverse_mass);
        survey.greatest_inverse_mass = max_f(survey.greatest_inverse_mass, member->inverse_mass);
        FOR_ACTIVE_JOINTS(active, state, member->body) {
            if (!groups->listed.items[active]) survey_joint(state, groups, active, &survey);
        }
    }
    survey.stiff |= survey.group.joints >= count + min_u32(survey.anchors, 1);
    return survey;
}

static void add_group(Groups *groups, Survey survey) {
    GroupJoint *joints = groups->joints.items + survey.group.first_joint;
    const float ratio = survey.greatest_inverse_mass / survey.least_inverse_mass;
    const bool uneven = ratio >= UNEVEN_RATIO, lone = survey.group.joints == 1; // which one visit solves
    for (uint32_t i = 0; i < survey.group.joints; i++)
        groups->repeats.items[joints[i].active] =
            uneven && !lone ? (uint8_t)min_f(ratio / RATIO_A_REPEAT, MAX_REPEATS) : 1;
    if (lone) joints->torque_give = 0;
    survey.group.heavy = survey.greatest_inverse_mass / UNEVEN_RATIO;
    // Sweeps that fall short would set a spring or a motor hunting, and redundant joints rattling.
    const bool redundant = survey.rows > 6 * survey.group.members;
    survey.group.always = uneven || (!lone && (survey.steered || redundant));
    // A limp tree that hangs from nothing, as a ragdoll does, cannot bear a load for long.
    if (is_narrow(survey.work, survey.rows) && (survey.group.always || survey.stiff || survey.anchors)) {
        survey.group.tolerated =
            survey.stiff || survey.group.joints > LONGEST_PENDANT ? 0 : survey.group.joints / PENDANT_JOINTS;
        for (uint32_t i = 0; i < survey.group.joints && survey.group.tolerated; i++)
            joints[i].force_give /= PENDANT_LENIENCE, joints[i].memory = PENDANT_TIME;
        *array_push(&groups->list) = survey.group;
        groups->members.count += survey.group.members;
    } else {
        groups->joints.count = survey.group.first_joint;
    }
}

static bool find_groups(const State *state, Groups *groups, Memory *memory) {
    const Awake *awake = &state->awake;
    const uint32_t joints = awake->joints.count, movers = joints ? awake->movers.count : 0;
    groups->list.count = groups->members.count = groups->joints.count = 0;
    if (!array_reserve(memory, &groups->list, joints) || !array_reserve(memory, &groups->members, movers) ||
        !array_reserve(memory, &groups->joints, joints) || !array_reserve(memory, &groups->repeats, joints) ||
        !array_reserve(memory, &groups->marks, movers) || !array_reserve(memory, &groups->listed, joints))
        return false;
    groups->topology = awake->joint_topology;
    if (joints == 0) return true;
    memset(groups->marks.items, 0xFF, movers * sizeof *groups->marks.items);
    memset(groups->listed.items, false, joints);
    for (uint32_t i = 0; i < joints; i++)
        if (!groups->listed.items[i])
            add_group(groups, survey_group(state, groups, joint_mover(state, &awake->joints.items[i])));
    memset(groups->marks.items, 0xFF, movers * sizeof *groups->marks.items);
    for (uint32_t i = 0; i < groups->list.count; i++)
        for (uint32_t k = 0; k < groups->list.items[i].members; k++)
            groups->marks.items[groups->members.items[groups->list.items[i].first_member + k]] = i;
    return true;
}

static bool is_strained(const Awake *awake, const Groups *groups, const Group *group) {
    uint32_t strained = 0;
    for (uint32_t i = 0; i < group->joints && strained <= group->tolerated; i++)
        strained +=
            awake->joints.items[groups->joints.items[group->first_joint + i].active].load.strained > 0;
    return strained > group->tolerated;
}

// A contact is made before it closes, so a group is ready for a heavy body by the time that it lands.
static void expect_heavy_bodies(const State *state, Groups *groups) {
    const Awake *awake = &state->awake;
    for (const Link *link = awake->links.items; link < awake->links.items + awake->links.count; link++) {
        const uint32_t movers[2] = {dynamic_mover(state, link->bodies[0]),
                                    dynamic_mover(state, link->bodies[1])};
        for (int side = 0; side < 2 && movers[0] != NONE && movers[1] != NONE; side++) {
            const uint32_t index = groups->marks.items[movers[side]];
            if (index != NONE &&
                awake->movers.items[movers[1 - side]].inverse_mass <= groups->list.items[index].heavy)
                groups->list.items[index].direct = true;
        }
    }
}

bool cn_choose_groups(State *state, Groups *groups, Memory *memory) {
    Awake *awake = &state->awake;
    if (groups->topology != awake->joint_topology && !find_groups(state, groups, memory)) return false;
    Group *const list = groups->list.items;
    bool all_direct = true;
    for (uint32_t i = 0; i < groups->list.count; i++) {
        list[i].was_direct = list[i].direct;
        all_direct &= list[i].direct = list[i].always || is_strained(awake, groups, &list[i]);
    }
    if (!all_direct) expect_heavy_bodies(state, groups);
    for (uint32_t i = 0; i < groups->list.count; i++) awake->topology += list[i].direct != list[i].was_direct;
    return true;
}

void cn_note_strains(Awake *awake, const Groups *groups) {
    const float dt = (float)awake->settings.step_length, h = dt / (float)awake->settings.substeps;
    for (const GroupJoint *joint = groups->joints.items; joint < groups->joints.items + groups->joints.count;
         joint++) {
        JointLoad *load = &awake->joints.items[joint->active].load;
        const float strain =
            max_f(vec_length(load->force) * joint->force_give, vec_length(load->torque) * joint->torque_give);
        load->strained = strain * h * h > 1 ? joint->memory : clamp_f(load->strained - dt, 0, joint->memory);
    }
}

void cn_release_groups(Memory *memory, Groups *groups) {
    array_release(memory, &groups->list);
    array_release(memory, &groups->members);
    array_release(memory, &groups->joints);
    array_release(memory, &groups->repeats);
    array_release(memory, &groups->marks);
    array_release(memory, &groups->listed);
}
