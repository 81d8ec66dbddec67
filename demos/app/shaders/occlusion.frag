// How much of the sky each pixel sees, from the depths around it (after McGuire's Alchemy). The spiral of samples
// is turned differently in each pixel of a 4 by 4 tile, which the next pass averages.
const int SAMPLES = 12;
uniform sampler2D depths;
out vec2 pixel; // that, and its distance

vec3 seen_at(ivec2 p) {
    p = clamp(p, ivec2(0), ivec2(screen.xy) - 1);
    float distance = projection[3][2] / (texelFetch(depths, p, 0).r * 2 - 1 + projection[2][2]);
    return distance * vec3(((vec2(p) + 0.5) / screen.xy * 2 - 1) / vec2(projection[0][0], projection[1][1]), -1);
}

// Toward whichever neighbour is on the same surface.
vec3 slope(ivec2 p, vec3 at, ivec2 way) {
    vec3 ahead = seen_at(p + way) - at, behind = at - seen_at(p - way);
    return dot(behind, behind) == 0 || (dot(ahead, ahead) > 0 && abs(ahead.z) < abs(behind.z)) ? ahead : behind;
}

void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec3 at = seen_at(p), n = normalize(cross(slope(p, at, ivec2(1, 0)), slope(p, at, ivec2(0, 1))));
    float radius = 0.035 * sun.w, reach = min(radius * projection[1][1] * screen.y / 2 / -at.z, screen.y / 8);
    float turn = float((p.x % 4 * 4 + p.y % 4) * 7 % 16) / 16, hidden = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float share = (i + turn + 0.3) / SAMPLES, angle = 2.39996 * i + 6.28319 * turn;
        vec3 v = seen_at(p + ivec2(round((1.5 + reach * share * share) * vec2(cos(angle), sin(angle))))) - at;
        hidden += max(dot(v, n) / (length(v) + 0.02 * radius) - 0.12, 0) * (1 - smoothstep(0.5 * radius, 1.6 * radius, length(v)));
    }
    pixel = vec2(max(1 - 2.2 * hidden / SAMPLES, 0.15), -at.z / sun.w);
}
