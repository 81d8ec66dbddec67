// A recording is this header, and then every body's Bounds for each frame of each clip. It is a scratch file,
// in this machine's byte order.
#ifndef YARDSTICK_RECORDING_H
#define YARDSTICK_RECORDING_H

#include <stdint.h>

// Clips are spread over a simulation. The first frames of each are not timed, since they follow a jump.
enum { CLIPS = 4, CLIP_WARM_UP = 4, CLIP_FRAMES = 14 };

typedef struct {
    uint32_t bodies;
} RecordingHeader;

#endif
