#include "app/renderer.h"

#include "cairn/cglm.h"

enum { SAMPLES = 4, SHADOW_TEXELS = 4096 };

// In distances from the eye to the focus.
#define NEAR_PLANE 0.01f
#define FAR_PLANE 60.0f
#define SHADOW_REACH 1.4f

#define TILE_PERIOD 2.0 // m
#define X_RAY_OPACITY 0.45f

// As in common.glsl.
typedef struct {
    mat4 projection, view, to_shadow;
    vec4 toward_sun, sun, sky, eye, screen;
} Frame;

// ---- Targets

static void attach_texture(const Renderer *renderer, Unit unit, GLenum format, int width, int height) {
    const bool depth = format == GL_DEPTH_COMPONENT24;
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, renderer->textures[unit]);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, depth ? GL_DEPTH_COMPONENT : GL_RGBA,
                 GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glFramebufferTexture2D(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           renderer->textures[unit], 0);
}

static void attach_buffer(const Renderer *renderer, GLuint buffer, GLenum format, int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, renderer->width, renderer->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, format == GL_RGBA8 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_ATTACHMENT,
                              GL_RENDERBUFFER, buffer);
}

static void aim_at(const Renderer *renderer, Target target) {
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->targets[target]);
}

bool renderer_resize(Renderer *renderer, int width, int height) {
    if (width == renderer->width && height == renderer->height) return true;
    renderer->width = width, renderer->height = height;
    aim_at(renderer, SAMPLED_TARGET);
    attach_buffer(renderer, renderer->sampled_colours, GL_RGBA8, SAMPLES);
    attach_buffer(renderer, renderer->sampled_depths, GL_DEPTH_COMPONENT24, SAMPLES);
    aim_at(renderer, RESOLVED_TARGET);
    attach_texture(renderer, COLOUR_UNIT, GL_RGBA8, width, height);
    attach_texture(renderer, DEPTH_UNIT, GL_DEPTH_COMPONENT24, width, height);
    aim_at(renderer, OCCLUSION_TARGET);
    attach_texture(renderer, OCCLUSION_UNIT, GL_RG16F, width, height);
    aim_at(renderer, PICTURE_TARGET);
    attach_buffer(renderer, renderer->picture, GL_RGBA8, 0);
    bool complete = glGetError() == GL_NO_ERROR;
    for (Target target = 0; target < TARGETS; target++) {
        aim_at(renderer, target);
        complete &= glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    }
    return complete;
}

static void make_arrays(Renderer *renderer) {
    glGenBuffers(1, &renderer->stream);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->stream);
    glGenVertexArrays(1, &renderer->empty_array);
    glGenVertexArrays(1, &renderer->line_array);
    glBindVertexArray(renderer->line_array);
    set_attribute(0, 3, GL_FLOAT, sizeof(Line), offsetof(Line, from), true);
    set_attribute(1, 3, GL_FLOAT, sizeof(Line), offsetof(Line, to), true);
    set_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Line), offsetof(Line, tint), true);
    glGenVertexArrays(1, &renderer->flat_array);
    glBindVertexArray(renderer->flat_array);
    set_attribute(0, 4, GL_FLOAT, sizeof(Flat), offsetof(Flat, corners), true);
    set_attribute(1, 4, GL_FLOAT, sizeof(Flat), offsetof(Flat, glyph), true);
    set_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Flat), offsetof(Flat, tint), true);
}

bool renderer_start(Renderer *renderer, cairn_error *error) {
    if (!link_programs(renderer->programs, error)) return false;
    glGenFramebuffers(TARGETS, renderer->targets);
    glGenTextures(FONT_UNIT, renderer->textures);
    glGenRenderbuffers(1, &renderer->sampled_colours);
    glGenRenderbuffers(1, &renderer->sampled_depths);
    glGenRenderbuffers(1, &renderer->picture);
    glGenBuffers(1, &renderer->frame);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->frame);
    make_arrays(renderer);
    aim_at(renderer, SHADOW_TARGET);
    attach_texture(renderer, SHADOW_UNIT, GL_DEPTH_COMPONENT24, SHADOW_TEXELS, SHADOW_TEXELS);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glDepthFunc(GL_LEQUAL);
    return true;
}

// ---- Where things are seen from

// The map is a square about the focus. It moves by whole texels, so that shadows do not crawl as the camera
// does.
static void place_shadows(Frame *frame, const Camera *camera, cairn_point eye) {
    const float reach = SHADOW_REACH * camera->distance,
                texel = frame->toward_sun[3] = 2 * reach / SHADOW_TEXELS;
    mat4 turn, box;
    vec3 focus;
    glm_look_anyup(GLM_VEC3_ZERO, (vec3){-frame->toward_sun[0], -frame->toward_sun[1], -frame->toward_sun[2]},
                   turn);
    cairn_vec3_to_glm(vector_between(eye, camera->focus), focus);
    glm_mat4_mulv3(turn, focus, 0, focus);
    for (int axis = 0; axis < 2; axis++) {
        const double along = camera->focus.x * (double)turn[0][axis] +
                             camera->focus.y * (double)turn[1][axis] +
                             camera->focus.z * (double)turn[2][axis];
        focus[axis] -= (float)fmod(along, (double)texel);
    }
    glm_ortho(focus[0] - reach, focus[0] + reach, focus[1] - reach, focus[1] + reach, -focus[2] - 2 * reach,
              -focus[2] + 3 * reach, box);
    glm_mat4_mul(box, turn, frame->to_shadow);
}

static void describe_frame(const Renderer *renderer, const Camera *camera, const Light *light,
                           const Input *input) {
    const cairn_point eye = camera_eye(camera);
    Frame frame = {.sun = {light->sun.x, light->sun.y, light->sun.z, camera->distance},
                   .sky = {light->sky.x, light->sky.y, light->sky.z},
                   .eye = {(float)fmod(eye.x, TILE_PERIOD), (float)fmod(eye.y, TILE_PERIOD),
                           (float)fmod(eye.z, TILE_PERIOD)},
                   .screen = {(float)renderer->width, (float)renderer->height, input->width, input->height}};
    vec3 ahead;
    cairn_vec3_to_glm(vector_between(eye, camera->focus), ahead);
    cairn_vec3_to_glm(light->toward_sun, frame.toward_sun);
    glm_vec3_normalize(frame.toward_sun);
    glm_look(GLM_VEC3_ZERO, ahead, GLM_YUP, frame.view);
    glm_perspective(FIELD_OF_VIEW + camera->widening, input->width / input->height,
                    NEAR_PLANE * camera->distance, FAR_PLANE * camera->distance, frame.projection);
    place_shadows(&frame, camera, eye);
    glBufferData(GL_UNIFORM_BUFFER, sizeof frame, &frame, GL_STREAM_DRAW);
}

// ---- Passes, each of which returns its draw calls

static GLuint use(const Renderer *renderer, Program program) {
    glUseProgram(renderer->programs[program]);
    return renderer->programs[program];
}

static uint32_t cover_screen(const Renderer *renderer, Program program) {
    use(renderer, program);
    glBindVertexArray(renderer->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return 1;
}

static uint32_t draw_rectangles(const Renderer *renderer, GLuint array, const List *list, size_t size) {
    if (list->count == 0) return 0;
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->stream);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(list->count * size), list->items, GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)list->count);
    return 1;
}

static uint32_t draw_lines(const Renderer *renderer, const List *lines, GLenum test, float opacity) {
    glUniform1f(glGetUniformLocation(use(renderer, LINE_PROGRAM), "opacity"), opacity);
    glDepthFunc(test);
    const uint32_t calls = draw_rectangles(renderer, renderer->line_array, lines, sizeof(Line));
    glDepthFunc(GL_LEQUAL);
    return calls;
}

// What is nearer the sun than the map reaches is flattened onto it.
static uint32_t cast_shadows(const Renderer *renderer, const Batches *batches) {
    aim_at(renderer, SHADOW_TARGET);
    glViewport(0, 0, SHADOW_TEXELS, SHADOW_TEXELS);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_CLAMP);
    const uint32_t calls = batches_draw(batches, use(renderer, SHADOW_PROGRAM), SOLID);
    glDisable(GL_DEPTH_CLAMP);
    return calls;
}

static uint32_t draw_scene(const Renderer *renderer, const Contents *contents) {
    aim_at(renderer, SAMPLED_TARGET);
    glViewport(0, 0, renderer->width, renderer->height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    uint32_t calls = batches_draw(&contents->batches, use(renderer, SHAPE_PROGRAM), SOLID);
    calls += cover_screen(renderer, SKY_PROGRAM);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    calls += batches_draw(&contents->batches, use(renderer, SHAPE_PROGRAM), CLEAR);
    calls += draw_lines(renderer, &contents->lines[X_RAY_LINES], GL_GREATER, X_RAY_OPACITY);
    for (int kind = 0; kind < LINE_KINDS; kind++)
        calls += draw_lines(renderer, &contents->lines[kind], GL_LEQUAL, 1);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    return calls;
}

static uint32_t finish_picture(const Renderer *renderer, const List *flats) {
    const int width = renderer->width, height = renderer->height;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, renderer->targets[RESOLVED_TARGET]);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT,
                      GL_NEAREST);
    aim_at(renderer, OCCLUSION_TARGET);
    uint32_t calls = cover_screen(renderer, OCCLUSION_PROGRAM);
    aim_at(renderer, PICTURE_TARGET);
    calls += cover_screen(renderer, COMPOSE_PROGRAM);
    glEnable(GL_BLEND);
    use(renderer, FLAT_PROGRAM);
    calls += draw_rectangles(renderer, renderer->flat_array, flats, sizeof(Flat));
    glDisable(GL_BLEND);
    return calls;
}

uint32_t renderer_draw(const Renderer *renderer, const Contents *contents, const Camera *camera,
                       const Light *light, const Input *input) {
    describe_frame(renderer, camera, light, input);
    glEnable(GL_DEPTH_TEST);
    uint32_t calls = cast_shadows(renderer, &contents->batches);
    calls += draw_scene(renderer, contents);
    glDisable(GL_DEPTH_TEST);
    return calls + finish_picture(renderer, &contents->flats);
}
