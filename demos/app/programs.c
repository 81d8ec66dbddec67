#include "app/programs.h"

// The build turns each file in shaders/ into an array, named with an underscore for its dot.
extern const char common_glsl[], shape_vert[], shadow_frag[], shape_frag[], screen_vert[], sky_frag[],
    line_vert[], line_frag[], occlusion_frag[], compose_frag[], flat_vert[], flat_frag[];

#define REFUSED "OpenGL refused a shader"

static bool attach(GLuint program, GLenum kind, const char *source, cairn_error *error) {
    const GLuint shader = glCreateShader(kind);
    char log[256];
    GLint compiled;
    glShaderSource(shader, 2, (const char *[]){common_glsl, source}, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || fail(error, REFUSED, log);
}

bool link_programs(GLuint programs[PROGRAMS], cairn_error *error) {
    static const char *const samplers[SAMPLED_UNITS] = {"shadow_map", "depths", "colours", "occlusion",
                                                        "font"};
    static const char *const sources[PROGRAMS][2] = {
        {shape_vert, shadow_frag}, {shape_vert, shape_frag},      {screen_vert, sky_frag},
        {line_vert, line_frag},    {screen_vert, occlusion_frag}, {screen_vert, compose_frag},
        {flat_vert, flat_frag}};
    for (int i = 0; i < PROGRAMS; i++) {
        const GLuint program = programs[i] = glCreateProgram();
        char log[256];
        GLint linked;
        if (!attach(program, GL_VERTEX_SHADER, sources[i][0], error) ||
            !attach(program, GL_FRAGMENT_SHADER, sources[i][1], error))
            return false;
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        if (!linked) return fail(error, REFUSED, log);
        glUseProgram(program);
        glUniform1i(glGetUniformLocation(program, "casting"), i == SHADOW_PROGRAM);
        for (int unit = 0; unit < SAMPLED_UNITS; unit++)
            glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
    }
    return true;
}
