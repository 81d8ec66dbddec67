// The game's own allocator: one that keeps to a budget. Running out is an error that the game can recover
// from.
#include <cairn/cairn.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    size_t used, limit;
} Budget;

static void *allocate(void *context, size_t size, size_t alignment) {
    Budget *budget = context;
    if (budget->used + size > budget->limit) return NULL;
    void *block = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
    if (block) budget->used += size;
    return block;
}

static void release(void *context, void *block, size_t size) {
    ((Budget *)context)->used -= size;
    free(block);
}

int main(void) {
    Budget budget = {0, 1 << 20};
    const cairn_allocator allocator = {allocate, release, &budget};
    cairn_world_def settings = cairn_world_defaults();
    settings.allocator = &allocator;
    cairn_world *world = cairn_world_create(&settings, NULL);

    cairn_error error;
    cairn_body_def def = cairn_body_defaults();
    def.shape = cairn_shape_sphere(0.5f, &allocator, NULL);
    while (cairn_body_create(world, &def, &error).id) def.position.x += 2;
    cairn_shape_release(def.shape);
    printf("after %u bodies: %s\n", cairn_world_counters(world).bodies, error.message);

    while (cairn_world_step(world) == CAIRN_OUT_OF_MEMORY) budget.limit += 1 << 20; // nothing has moved
    printf("stepped within %zu MB\n", budget.limit >> 20);
    cairn_world_destroy(world);
    printf("%zu bytes are left\n", budget.used);
    return 0;
}
