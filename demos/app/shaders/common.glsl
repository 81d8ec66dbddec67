#version 330 core
// What every shader starts with. Positions are taken from the eye, in the world's axes.
layout(std140) uniform Frame {
    mat4 projection, view, to_shadow;
    vec4 toward_sun; // and the width of a texel of the shadow map
    vec4 sun;        // and the distance to the camera's focus
    vec4 sky;
    vec4 eye;        // within a cell of the tiles' pattern
    vec4 screen;     // its size in pixels, and in points
};

vec3 turned(vec4 q, vec3 v) { return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// Below the horizon it is the colour of haze.
vec3 sky_toward(vec3 direction) {
    return mix(mix(sky.rgb, vec3(1.0), 0.62), sky.rgb * vec3(0.55, 0.75, 1.0), pow(clamp(direction.y * 1.6, 0, 1), 0.6));
}

// A filmic curve (Narkowicz's fit to ACES), and then the screen's gamma.
vec3 for_screen(vec3 light) {
    light *= 0.7;
    return pow(clamp(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 0, 1), vec3(1 / 2.2));
}
