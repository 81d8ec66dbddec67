// What the user did since the last frame.
#ifndef CAIRN_DEMOS_INPUT_H
#define CAIRN_DEMOS_INPUT_H

#include <stdbool.h>
#include <stdint.h>

// A letter's key is its capital, and a digit's or a sign's is itself. The others have GLFW's numbers.
enum {
    MOUSE_LEFT = 0,
    MOUSE_RIGHT = 1,
    MOUSE_MIDDLE = 2,
    KEY_ESCAPE = 256,
    KEY_TAB = 258,
    KEY_RIGHT = 262,
    KEY_LEFT = 263,
    KEY_DOWN = 264,
    KEY_UP = 265,
    KEY_F12 = 301,
    KEY_SHIFT = 340,
    KEY_COUNT = 349
};

typedef struct {
    double seconds;
    float width, height;    // of the window, in points
    float mouse_x, mouse_y; // from its top left
    float moved_x, moved_y, scrolled;
    bool held[KEY_COUNT];       // keys and mouse buttons
    uint8_t presses[KEY_COUNT]; // a key that is held down repeats
} Input;

#endif
