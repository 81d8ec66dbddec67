// A libFuzzer target. It mends the sizes and the checksum of whatever it is given, so that the loader's own
// checks must stop it, and then puts whatever loads through all that a game would do.
#include "support/forging.h"
#include "support/tally.h"

#include <stdlib.h>

enum { MOST = 512, BYTES_A_BYTE = 256, SPARE_BYTES = 1 << 20 };

uint32_t fuzz_loads; // that were accepted

static void draw_nothing(void *context, cairn_point from, cairn_point to, cairn_colour colour) {
    (void)context, (void)from, (void)to, (void)colour;
}

static void read_world(const cairn_world *world) {
    static cairn_contact contacts[MOST];
    cairn_joint joints[MOST];
    cairn_hit hit;
    cairn_drawer drawer = cairn_drawer_defaults();
    drawer.what = CAIRN_DRAW_CONTACTS | CAIRN_DRAW_ISLANDS | CAIRN_DRAW_COLOURS | CAIRN_DRAW_SLEEP,
    drawer.line = draw_nothing;
    cairn_world_draw(world, &drawer), cairn_world_hash(world), cairn_world_contacts(world, contacts, MOST);
    cairn_world_cast_ray(world, (cairn_point){-3, 9, 0.1}, (cairn_vec3){6, -20, 0}, NULL, &hit);
    for (uint32_t i = cairn_world_joints(world, joints, MOST) % MOST; i--;)
        cairn_joint_state_of(world, joints[i]);
}

static void play(cairn_world *world) {
    cairn_body bodies[MOST];
    const uint32_t count = cairn_world_bodies(world, bodies, MOST) % MOST;
    cairn_world_set_substeps(world, 2);
    for (uint32_t turn = 0; turn < 4; turn++) {
        read_world(world);
        cairn_world_step(world);
        for (uint32_t i = turn; i < count; i += 3)
            turn == 0   ? cairn_body_wake(world, bodies[i])
            : turn == 1 ? cairn_body_set_kind(world, bodies[i], (int)i % 3)
                        : cairn_body_destroy(world, bodies[i]);
        if (turn == 1) cairn_world_set_sleep(world, false);
    }
}

static bool load_world(cairn_world *world, const uint8_t *data, size_t size, const cairn_load_def *def) {
    const bool loaded = cairn_world_load(world, data, size, def, NULL) == CAIRN_OK;
    if (cairn_world_counters(world).peak_bytes > BYTES_A_BYTE * size + SPARE_BYTES) abort();
    if (!loaded && (cairn_world_counters(world).bodies || !*cairn_world_last_error(world).message)) abort();
    return loaded;
}

// The shape lands on itself, and a ball on that.
static bool load_shape(cairn_world *world, const uint8_t *data, size_t size, const cairn_load_def *def) {
    cairn_shape *shape = cairn_shape_load(data, size, def, NULL, NULL),
                *ball = cairn_shape_sphere(0.5f, NULL, NULL);
    for (int i = 0; i < 3 && shape; i++) {
        cairn_body_def body = cairn_body_defaults();
        body.shape = i < 2 ? shape : ball, body.kind = i ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC,
        body.position.y = 0.4 * i;
        cairn_body_create(world, &body, NULL);
    }
    cairn_shape_release(shape), cairn_shape_release(ball);
    return shape != NULL;
}

#if defined(WITH_LIBFUZZER)
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

// Most of libFuzzer's own changes shift all that follows, which is refused at once.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    if (seed % 4 == 0 || size <= LASTING_AT + 4) return LLVMFuzzerMutate(data, size, most);
    const uint64_t lots = seed * UINT64_C(0x9E3779B97F4A7C15);
    mutate(data, size, lots ^ lots >> 29);
    return size;
}
#endif

int LLVMFuzzerTestOneInput(const uint8_t *given, size_t size) {
    uint8_t *data = memcpy(malloc(size + 1), given, size);
    if (size >= LASTING_AT + 4) {
        const uint32_t both = (uint32_t)size - LASTING_AT - 4,
                       lasting = word_at(data, LASTING_SIZE_AT) % (both + 1);
        set_word(data, LASTING_SIZE_AT, lasting), set_word(data, CACHE_SIZE_AT, both - lasting),
            seal(data, size);
    }
    Tally tally = {0};
    cairn_world *world = cairn_world_create(NULL, NULL);
    cairn_load_def def = cairn_load_defaults();
    def.partial = true;
    add_tally(world, &tally, "score");
    if ((size > CONTENT_AT && data[CONTENT_AT] == 2 ? load_shape : load_world)(world, data, size, &def))
        fuzz_loads++, play(world);
    cairn_world_destroy(world), cairn_shape_release(tally.trophy), free(data);
    return 0;
}
