#include "app/window.h"

#include <epoxy/egl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

_Static_assert(KEY_COUNT == GLFW_KEY_LAST + 1 && KEY_ESCAPE == GLFW_KEY_ESCAPE && KEY_F12 == GLFW_KEY_F12 &&
                   KEY_SHIFT == GLFW_KEY_LEFT_SHIFT,
               "keys have GLFW's numbers");

#define LONGEST_FRAME 0.25 // s; after a longer stall the rest is dropped
#define NO_OPENGL "OpenGL 3.3 is not available"

// ---- With a display

static Input *input_of(GLFWwindow *glfw) { return &((Window *)glfwGetWindowUserPointer(glfw))->input; }

static void take_button(GLFWwindow *glfw, int button, int action, int modifiers) {
    (void)modifiers;
    Input *input = input_of(glfw);
    if (button < 0) return;
    input->held[button] = action != GLFW_RELEASE;
    if (action != GLFW_RELEASE && input->presses[button] < UINT8_MAX) input->presses[button]++;
}

static void take_key(GLFWwindow *glfw, int key, int code, int action, int modifiers) {
    (void)code;
    take_button(glfw, key == GLFW_KEY_RIGHT_SHIFT ? KEY_SHIFT : key, action, modifiers);
}

static void take_mouse(GLFWwindow *glfw, double x, double y) {
    Input *input = input_of(glfw);
    input->moved_x += (float)x - input->mouse_x, input->moved_y += (float)y - input->mouse_y;
    input->mouse_x = (float)x, input->mouse_y = (float)y;
}

static void take_scroll(GLFWwindow *glfw, double across, double up) {
    (void)across, input_of(glfw)->scrolled += (float)up;
}

static bool fail_glfw(cairn_error *error, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return fail(error, what, cause ? cause : "GLFW gave no reason");
}

static bool open_on_display(Window *window, const AppDef *def, cairn_error *error) {
    if (!glfwInit()) return fail_glfw(error, "there is no display");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    GLFWwindow *glfw = window->glfw = glfwCreateWindow(def->width, def->height, def->title, NULL, NULL);
    if (!glfw) {
        fail_glfw(error, NO_OPENGL);
        glfwTerminate();
        return false;
    }
    glfwMakeContextCurrent(glfw);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(glfw, window);
    glfwSetKeyCallback(glfw, take_key);
    glfwSetMouseButtonCallback(glfw, take_button);
    glfwSetCursorPosCallback(glfw, take_mouse);
    glfwSetScrollCallback(glfw, take_scroll);
    window->latest = glfwGetTime();
    window_poll(window);
    return true;
}

// ---- With none

// Mesa's own platform, or else the first device, which is how other drivers offer it.
static EGLDisplay find_display(void) {
    EGLDeviceEXT device;
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        if (display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL)) return display;
    }
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(1, &device, &count) || count == 0)
        return EGL_NO_DISPLAY;
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    return display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

static bool open_headless(Window *window, cairn_error *error) {
    static const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION,
                                    3,
                                    EGL_CONTEXT_MINOR_VERSION,
                                    3,
                                    EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                    EGL_NONE};
    setenv("EGL_LOG_LEVEL", "fatal", false); // Mesa would add its own lines to a failure's one
    if (!epoxy_has_egl()) return fail(error, NO_OPENGL, "drawing with no display needs libEGL");
    window->display = find_display();
    if (!window->display) return fail(error, NO_OPENGL, "EGL has no driver that draws with no display");
    if (eglBindAPI(EGL_OPENGL_API))
        window->context = eglCreateContext(window->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    return (window->context &&
            eglMakeCurrent(window->display, EGL_NO_SURFACE, EGL_NO_SURFACE, window->context)) ||
           fail(error, NO_OPENGL, "EGL's driver refused that version");
}

// ---- Either

bool window_open(Window *window, const AppDef *def, cairn_error *error) {
    *window = (Window){.width = def->width,
                       .height = def->height,
                       .input = {.width = (float)def->width, .height = (float)def->height, .mouse_x = -1}};
    return def->headless ? open_headless(window, error) : open_on_display(window, def, error);
}

void window_close(Window *window) {
    if (window->glfw) glfwTerminate();
    if (!window->display) return;
    eglMakeCurrent(window->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (window->context) eglDestroyContext(window->display, window->context);
    eglTerminate(window->display);
}

void window_poll(Window *window) {
    Input *input = &window->input;
    int width, height, pixels_across, pixels_down;
    if (!window->glfw) return;
    for (int key = 0; key < KEY_COUNT; key++) input->presses[key] = 0;
    input->moved_x = input->moved_y = input->scrolled = 0;
    glfwPollEvents();
    while (glfwGetWindowAttrib(window->glfw, GLFW_ICONIFIED) && !glfwWindowShouldClose(window->glfw))
        glfwWaitEvents();
    glfwGetWindowSize(window->glfw, &width, &height);
    glfwGetFramebufferSize(window->glfw, &pixels_across, &pixels_down);
    if (width > 0 && height > 0 && pixels_across > 0 && pixels_down > 0)
        input->width = (float)width, input->height = (float)height, window->width = pixels_across,
        window->height = pixels_down;
    const double now = glfwGetTime();
    input->seconds = now - window->latest < LONGEST_FRAME ? now - window->latest : LONGEST_FRAME;
    window->latest = now;
    window->closing |= glfwWindowShouldClose(window->glfw) != 0;
}

void window_show(Window *window, GLuint picture) {
    if (!window->glfw) return;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, window->width, window->height, 0, 0, window->width, window->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glfwSwapBuffers(window->glfw);
}

void window_set_title(Window *window, const char *title) {
    if (window->glfw) glfwSetWindowTitle(window->glfw, title);
}
