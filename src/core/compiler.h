// The few things that compilers spell differently.
#ifndef CAIRN_CORE_COMPILER_H
#define CAIRN_CORE_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER)
#include <intrin.h>
#define FORCE_INLINE static __forceinline
#define PRINTF_LIKE(format_index)
#define PRINTF_LIST(format_index)
#define UNROLL
#define PREFETCH(address) ((void)(address))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define PRINTF_LIST(format_index) __attribute__((format(printf, format_index, 0))) // with a va_list
#define PREFETCH(address) __builtin_prefetch(address)
#if defined(__OPTIMIZE__) && !defined(SMALL_CODE)
#define FORCE_INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16") // before a short loop whose arrays should live in registers
#else                                   // code that is there to check, and should be quick to compile
#define FORCE_INLINE static inline
#define UNROLL
#endif
#endif

enum { CACHE_LINE = 64 }; // bytes

FORCE_INLINE void prefetch_record(const void *record, size_t size) {
    for (size_t at = 0; at < size; at += CACHE_LINE) PREFETCH((const char *)record + at);
    PREFETCH((const char *)record + size - 1);
}

// The address need not lie in the same object.
FORCE_INLINE void prefetch_past(const void *address, size_t bytes) {
    PREFETCH((const void *)((uintptr_t)address + bytes)); // NOLINT(performance-no-int-to-ptr)
}

// For a line that is about to be written. If it were fetched to be read, another core that holds it would
// have to be asked twice. Every x86-64 CPU knows this instruction or ignores it, but compilers emit it only
// if told so.
FORCE_INLINE void prefetch_to_write(const void *address, size_t bytes_past) {
#if defined(__x86_64__) && !defined(_MSC_VER)
    __asm__("prefetchw (%0)" : : "r"((uintptr_t)address + bytes_past));
#else
    prefetch_past(address, bytes_past);
#endif
}

// The index that links to nothing.
#define NONE UINT32_MAX

// The position of the lowest or highest set bit; `bits` is not zero.
static inline uint32_t lowest_bit(uint64_t bits) {
#if defined(_MSC_VER)
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
#else
    return (uint32_t)__builtin_ctzll(bits);
#endif
}

static inline uint32_t highest_bit(uint64_t bits) {
#if defined(_MSC_VER)
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return index;
#else
    return 63u - (uint32_t)__builtin_clzll(bits);
#endif
}

static inline uint32_t min_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline uint32_t max_u32(uint32_t a, uint32_t b) { return a > b ? a : b; }
static inline uint32_t divide_up(uint32_t count, uint32_t size) { return (count + size - 1) / size; }

#endif
