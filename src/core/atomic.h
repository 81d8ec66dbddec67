// The atomic operations that layers above use, so that only src/core names <stdatomic.h>.
#ifndef CAIRN_CORE_ATOMIC_H
#define CAIRN_CORE_ATOMIC_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// A number that threads share. It orders nothing else: the end of a parallel loop does that.
typedef _Atomic uint32_t SharedCount;

static inline uint32_t shared_get(const SharedCount *count) {
    return atomic_load_explicit(count, memory_order_relaxed);
}
static inline void shared_set(SharedCount *count, uint32_t value) {
    atomic_store_explicit(count, value, memory_order_relaxed);
}

// Returns the value before.
static inline uint32_t shared_add(SharedCount *count, uint32_t amount) {
    return atomic_fetch_add_explicit(count, amount, memory_order_relaxed);
}

// Sets it only if it is `expected`, and returns whether it did.
static inline bool shared_replace(SharedCount *count, uint32_t expected, uint32_t value) {
    return atomic_compare_exchange_strong_explicit(count, &expected, value, memory_order_relaxed,
                                                   memory_order_relaxed);
}

// Makes it at least `value`.
static inline void shared_raise(SharedCount *count, uint32_t value) {
    for (uint32_t seen = shared_get(count); seen < value && !shared_replace(count, seen, value);)
        seen = shared_get(count);
}

// Drops one reference. True for the last, whose holder then sees every other holder's writes.
static inline bool shared_drop(SharedCount *references) {
    return atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}

// A lock for a few instructions on a rare path.
static inline void spin_lock(SharedCount *lock) {
    while (atomic_exchange_explicit(lock, 1, memory_order_acquire)) {
    }
}

static inline void spin_unlock(SharedCount *lock) { atomic_store_explicit(lock, 0, memory_order_release); }

#endif
