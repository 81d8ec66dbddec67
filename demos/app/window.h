// An OpenGL 3.3 context: in a window by GLFW, or with no display by EGL.
#ifndef CAIRN_DEMOS_WINDOW_H
#define CAIRN_DEMOS_WINDOW_H

#include "app/common.h"

typedef struct {
    struct GLFWwindow *glfw; // null if it is headless
    void *display, *context; // EGL's
    int width, height;       // in pixels
    double latest;           // s
    Input input;
    bool closing;
} Window;

// It must not move once it is open. After a failure it still needs closing.
bool window_open(Window *window, const AppDef *def, cairn_error *error);
void window_close(Window *window);

void window_poll(Window *window);
void window_show(Window *window, GLuint picture);
void window_set_title(Window *window, const char *title);

#endif
