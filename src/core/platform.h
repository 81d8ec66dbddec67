// What the library asks of the machine: the time, its cores, its instruction sets.
#ifndef CAIRN_CORE_PLATFORM_H
#define CAIRN_CORE_PLATFORM_H

#include <stdint.h>

// Seconds on a clock that never goes back.
double cn_seconds(void);

// The cores that this process may use; at least 1.
uint32_t cn_core_count(void);

// The most lanes that both this CPU and its operating system support: 4, 8 or 16.
uint32_t cn_native_lanes(void);

#endif
