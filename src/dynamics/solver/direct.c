// Each equation asks for  J X + give p = wanted,  with its impulse p within bounds. X changes by
// M^-1 J' p, so
//
//   (J M^-1 J' + give) p = wanted - J X
//
// An equation is coupled only to those that share a body with it, which come near it in the order. So each
// row of the matrix is kept only from its first coupling on, and its factors L D L' need no more room than
// that. Doubles keep the light bodies from being lost in the rounding.
//
// The bounds are met as in an active-set method: go toward the solution until an impulse reaches a bound,
// leave that one there, and solve for the rest again. Every such move lowers the energy, so it is safe to
// stop after any.
#include "dynamics/solver/direct.h"

// A row's mobility is the share of its response that is left once the earlier rows hold. One that closes a
// loop may have next to none, because it repeats or contradicts them, and only a vast impulse could change
// its rate. So it gives by DOUBT / mobility of its response, which costs nothing at rest since forces are
// carried. A kinematic body can push harder than any, and calls for more.
#define DOUBT 1e-7
#define DRIVEN_DOUBT 1e-5

// Its loop can then hold a stress that moves nothing, and would wind it up. So it sheds this / mobility of
// that stress in a kick, if that is more than LEAST_SHED. What remains is the least that bears the load, as
// if the joints were elastic.
#define SHEDDING 1e-5
#define LEAST_SHED 1e-3

// A row whose share in a loop's stress is less than this is outside the loop.
#define LEAST_SHARE 1e-6

// The push is only linear, and to close a taut chain's gaps at once it would fold the links. So every row
// gives by this share of its response, and moves only its neighbourhood.
#define PUSH_SOFTNESS 0.1

enum { MAX_ATTEMPTS = 16, SCREW_SIZE = 6 };

// An equation that can still change.
typedef struct {
    Equation *equation;
    uint32_t first; // the earliest unknown that it is coupled to
    double *row;    // of the matrix, from `first` on
    uint32_t slots[JOINT_SIDES];
    double on[JOINT_SIDES][SCREW_SIZE];
    double alone;          // its response with no other row holding, and no locks
    double impulse, share; // so far, less what has been shed; and its share in the stress of the latest loop
    double inverse_pivot;
} Unknown;

typedef struct {
    Equation *equations;
    uint32_t count, unknown_count;
    const Response *responses;
    Screw *motion;
    Unknown *unknowns;
    double *steps;     // by unknown
    uint32_t *numbers; // by equation: the first unknown from there on
    double *matrix;
    double softness, doubt;
} Problem;

size_t cn_direct_scratch_size(uint32_t count, uint64_t entries) {
    return count * (sizeof(Unknown) + 3 * sizeof(double)) + entries * sizeof(double);
}

static inline double dot(const double a[SCREW_SIZE], const double b[SCREW_SIZE]) {
    return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

static void widen(const Screw *screw, double wide[SCREW_SIZE]) {
    for (int i = 0; i < 3; i++)
        wide[i] = (double)screw->linear.raw[i], wide[3 + i] = (double)screw->angular.raw[i];
}

// M^-1 impulse
static void respond(const Response *response, const double impulse[SCREW_SIZE], double effect[SCREW_SIZE]) {
    const Point diagonal = precise(response->diagonal), products = precise(response->products);
    for (int i = 0; i < 3; i++) effect[i] = (double)response->inverse_masses.raw[i] * impulse[i];
    effect[3] = diagonal.x * impulse[3] + products.x * impulse[4] + products.y * impulse[5];
    effect[4] = products.x * impulse[3] + diagonal.y * impulse[4] + products.z * impulse[5];
    effect[5] = products.y * impulse[3] + products.z * impulse[4] + diagonal.z * impulse[5];
}

// Fills in an unknown's row of the matrix, and returns its right-hand side.
static double assemble(const Problem *problem, uint32_t index) {
    Unknown *unknown = &problem->unknowns[index];
    const Equation *equation = unknown->equation;
    unknown->alone = unknown->share = 0;
    unknown->impulse = (double)equation->given + (double)equation->change;
    double shortfall = (double)equation->wanted;
    for (uint32_t j = unknown->first; j <= index; j++) unknown->row[j - unknown->first] = 0;
    UNROLL for (int side = 0; side < JOINT_SIDES; side++) unknown->slots[side] = equation->slots[side];
    UNROLL for (int side = 0; side < JOINT_SIDES; side++) {
        const uint32_t slot = equation->slots[side];
        if (slot == FIXED_SLOT) continue;
        double motion[SCREW_SIZE], effect[SCREW_SIZE];
        widen(&equation->on[side], unknown->on[side]);
        widen(&problem->motion[slot], motion);
        shortfall -= dot(unknown->on[side], motion);
        const Response *response = &problem->responses[slot];
        respond(response, unknown->on[side], effect);
        unknown->alone += (double)(vec_length_squared(equation->on[side].linear) * response->lock_give +
                                   vec_length_squared(equation->on[side].angular) * response->spin_lock_give);
        for (uint32_t j = unknown->first; j <= index; j++) {
            const Unknown *other = &problem->unknowns[j];
            UNROLL for (int its = 0; its < JOINT_SIDES; its++) if (other->slots[its] == slot)
                unknown->row[j - unknown->first] += dot(other->on[its], effect);
        }
    }
    double *diagonal = &unknown->row[index - unknown->first];
    const double give = (double)equation->give + problem->softness * *diagonal;
    *diagonal += give, unknown->alone += *diagonal;
    return shortfall - give * (double)equation->change;
}

// Sheds a share of the stress in the loop that a row closes, and returns by how much that lowers the row's
// impulse. The stress is in the proportions n that solve L' n = e, and its size is that of the impulses'
// projection on them.
static double shed_stress(const Problem *problem, uint32_t index, double shed) {
    Unknown *unknowns = problem->unknowns;
    double along = 0, size = 0;
    uint32_t lowest = index;
    unknowns[index].share = 1;
    for (uint32_t i = index + 1; i-- > lowest;) {
        const Unknown *unknown = &unknowns[i];
        if (fabs(unknown->share) < LEAST_SHARE) continue;
        along += unknown->alone * unknown->share * unknown->impulse;
        size += unknown->alone * unknown->share * unknown->share;
        for (uint32_t j = unknown->first; j < i; j++)
            unknowns[j].share -= unknown->row[j - unknown->first] * unknown->share;
        lowest = min_u32(lowest, unknown->first);
    }
    const double stress = shed * along / size;
    for (uint32_t i = lowest; i <= index; i++)
        unknowns[i].impulse -= stress * unknowns[i].share, unknowns[i].share = 0;
    return stress;
}

static void loosen(const Problem *problem, uint32_t index, double *pivot, double *right_side) {
    const Unknown *unknown = &problem->unknowns[index];
    const double mobility = *pivot > unknown->alone * DBL_EPSILON ? *pivot / unknown->alone : DBL_EPSILON;
    const double give = unknown->alone * (mobility > problem->doubt ? problem->doubt / mobility : 1);
    const double shed = (mobility > SHEDDING ? SHEDDING / mobility : 1) * give / (*pivot + give);
    *pivot += give;
    *right_side -= give * (double)unknown->equation->change;
    if (shed > LEAST_SHED) *right_side -= *pivot * shed_stress(problem, index, shed);
}

// One row of L D L', and of the solution of L y = b.
static void factor(const Problem *problem, uint32_t index, double right_side) {
    Unknown *unknown = &problem->unknowns[index];
    const uint32_t first = unknown->first;
    double *row = unknown->row, pivot = row[index - first];
    for (uint32_t j = first + 1; j < index; j++) {
        const Unknown *earlier = &problem->unknowns[j];
        double entry = row[j - first];
        for (uint32_t k = max_u32(first, earlier->first); k < j; k++)
            entry -= row[k - first] * earlier->row[k - earlier->first];
        row[j - first] = entry;
    }
    for (uint32_t j = first; j < index; j++) {
        const double share = row[j - first] * problem->unknowns[j].inverse_pivot;
        pivot -= share * row[j - first], right_side -= share * problem->steps[j];
        row[j - first] = share;
    }
    if (unknown->equation->closes_loop) loosen(problem, index, &pivot, &right_side);
    unknown->inverse_pivot = pivot > (double)FLT_MIN ? 1 / pivot : 0;
    problem->steps[index] = right_side;
}

static void find_steps(Problem *problem) {
    double *row = problem->matrix;
    uint32_t count = 0;
    for (uint32_t i = 0; i < problem->count; i++) {
        Equation *equation = &problem->equations[i];
        problem->numbers[i] = count;
        if (!(equation->least < equation->most)) continue;
        Unknown *unknown = &problem->unknowns[count];
        unknown->equation = equation, unknown->row = row;
        unknown->first = problem->numbers[i - equation->reach];
        row += count + 1 - unknown->first;
        factor(problem, count, assemble(problem, count));
        count++;
    }
    problem->unknown_count = count;
    for (uint32_t i = 0; i < count; i++) problem->steps[i] *= problem->unknowns[i].inverse_pivot;
    for (uint32_t i = count; i--;) {
        const Unknown *unknown = &problem->unknowns[i];
        for (uint32_t j = unknown->first; j < i; j++)
            problem->steps[j] -= unknown->row[j - unknown->first] * problem->steps[i];
    }
}

// The share of its step that an impulse can take, up to all of it.
static double share_allowed(const Equation *equation, double step) {
    const double room = (double)(step < 0 ? equation->least : equation->most) - (double)equation->change;
    if (fabs(step) <= fabs(room) && step * room >= 0) return 1;
    return room / step > 0 ? room / step : 0;
}

static void give_impulse(const Problem *problem, Equation *equation, float impulse) {
    equation->change += impulse;
    for (int side = 0; side < JOINT_SIDES; side++) {
        if (equation->slots[side] == FIXED_SLOT) continue;
        const Response *response = &problem->responses[equation->slots[side]];
        const Sym3 w = {response->diagonal.x, response->diagonal.y, response->diagonal.z,
                        response->products.x, response->products.y, response->products.z};
        Screw *motion = &problem->motion[equation->slots[side]];
        motion->linear =
            vec_madd(motion->linear, vec_mul(response->inverse_masses, equation->on[side].linear), impulse);
        motion->angular = vec_madd(motion->angular, sym_apply(&w, equation->on[side].angular), impulse);
    }
}

// Returns whether the steps were taken in full. If not, the impulses that reached their bounds are left out
// from now on, and if it is `hasty` all that were on their way to one.
static bool take_steps(const Problem *problem, bool hasty) {
    double share = 1;
    for (uint32_t i = 0; i < problem->unknown_count; i++) {
        if (!(fabs(problem->steps[i]) < (double)FLT_MAX)) return true; // the bodies have run away
        const double allowed = share_allowed(problem->unknowns[i].equation, problem->steps[i]);
        share = allowed < share ? allowed : share;
    }
    for (uint32_t i = 0; i < problem->unknown_count; i++) {
        Equation *equation = problem->unknowns[i].equation;
        const double allowed = share_allowed(equation, problem->steps[i]);
        give_impulse(problem, equation, (float)(share * problem->steps[i]));
        if (allowed < 1 && (hasty || allowed <= share)) equation->least = equation->most = 0;
    }
    return share == 1;
}

void cn_solve_directly(const Pass *pass, const DirectGroup *group, bool pushing, void *scratch) {
    const uint32_t count = group->count;
    Equation *equations = pass->equations + group->first;
    Unknown *unknowns = scratch;
    double *steps = (double *)(unknowns + count);
    Problem problem = {.equations = equations,
                       .count = count,
                       .responses = pass->bodies.response,
                       .motion = pushing ? pass->bodies.moved : pass->bodies.velocity,
                       .unknowns = unknowns,
                       .steps = steps,
                       .numbers = (uint32_t *)(steps + count),
                       .matrix = steps + 2 * count,
                       .softness = pushing ? PUSH_SOFTNESS : 0,
                       .doubt = group->driven ? DRIVEN_DOUBT : DOUBT};
    for (uint32_t i = 0; i < count; i++) equations[i].change = 0;
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        find_steps(&problem);
        if (take_steps(&problem, attempt >= MAX_ATTEMPTS / 2)) break;
    }
    for (uint32_t i = 0; i < count; i++)
        equations[i].least = equations[i].most = 0; // until it is posted again
}
