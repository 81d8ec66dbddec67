// Alpha is the share of the light that a crevice can shut out; for glass it is the opacity.
const int METAL = 1, TILED = 2, TERRAIN = 3, GLASS = 4; // as in look.h
uniform sampler2DShadow shadow_map;
uniform vec4 pattern; // a box's half extents, and 1 for a shape that is marked to show it turn
in vec3 at, local, normal;
flat in vec3 colour;
flat in int finish;
out vec4 pixel;

float sunlit(vec3 n) {
    vec3 p = (to_shadow * vec4(at + n * 2.2 * toward_sun.w, 1)).xyz * 0.5 + 0.5;
    float sum = 0, texel = 1.0 / textureSize(shadow_map, 0).x;
    for (int i = 0; i < 9; i++) sum += texture(shadow_map, vec3(p.xy + vec2(i % 3 - 1, i / 3 - 1) * texel, min(p.z - 2e-5, 1)));
    return mix(sum / 9, 1, smoothstep(0.42, 0.5, max(abs(p.x - 0.5), abs(p.y - 0.5))));
}

// From -1 to 1: a square wave of period 2, averaged over the pixel.
vec3 squares(vec3 p) {
    vec3 w = fwidth(p) + 1e-4;
    return 2 * (abs(fract((p - w / 2) / 2) - 0.5) - abs(fract((p + w / 2) / 2) - 0.5)) / w;
}

// 1 along a box's edges, fading away once they would be thinner than a pixel.
float near_edge() {
    vec3 inside = pattern.xyz - abs(local);
    float middle = inside.x + inside.y + inside.z - min(min(inside.x, inside.y), inside.z) - max(max(inside.x, inside.y), inside.z);
    float width = min(0.07 * min(min(pattern.x, pattern.y), pattern.z) + 0.002, 0.03), blur = length(fwidth(local)) * 0.6;
    return pattern.x > 0 ? (1 - smoothstep(width - blur, width + blur, middle)) * min(width / blur, 1) : 0;
}

vec3 surface(vec3 n) {
    vec3 tiles = mix(squares(at + eye.xyz), vec3(1), step(0.7, abs(n)));
    vec3 quarters = clamp(local / (fwidth(local) + 1e-7), -1, 1);
    vec3 albedo = colour * (1 - 0.4 * near_edge());
    if (finish == TERRAIN) albedo = mix(vec3(0.30, 0.25, 0.20), colour, smoothstep(0.72, 0.93, n.y));
    if (finish == TILED || finish == TERRAIN) return albedo * (1 + 0.07 * tiles.x * tiles.y * tiles.z);
    return finish == METAL ? albedo : mix(albedo, mix(albedo, vec3(0.8), 0.3), pattern.w * (0.5 + 0.5 * quarters.x * quarters.z));
}

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal), v = normalize(-at), l = toward_sun.xyz, albedo = surface(n);
    bool metal = finish == METAL;
    float grazing = pow(1 - max(dot(n, v), 0), 5), gloss = metal ? 160 : finish == TILED || finish == TERRAIN ? 4 : 40;
    vec3 ground = vec3(0.30, 0.27, 0.24), mirrored = reflect(-v, n);
    vec3 around = mix(ground * 0.6, sky_toward(mirrored) * 1.2, smoothstep(-0.12, 0.08, mirrored.y));
    vec3 ambient = albedo * mix(ground, sky.rgb, n.y * 0.5 + 0.5) * (metal ? 0.3 : 1.0);
    ambient += around * (metal ? mix(albedo, vec3(1), grazing) * 0.75 : vec3(gloss > 4 ? 0.015 + 0.2 * grazing : 0.0));
    vec3 shine = (metal ? albedo : vec3(0.03)) * pow(max(dot(n, normalize(l + v)), 0), gloss) * (gloss + 8) / (metal ? 40 : 12);
    vec3 direct = sun.rgb * max(dot(n, l), 0) * sunlit(n) * (albedo * (metal ? 0.3 : 1.0) + shine);
    float haze = smoothstep(1.3 * sun.w, 7 * sun.w, length(at));
    float crevice = mix(0.45, 1, dot(ambient, vec3(1)) / (dot(ambient + direct, vec3(1)) + 1e-6)) * (1 - haze);
    pixel = vec4(for_screen(mix(ambient + direct, sky_toward(-v), haze)), finish == GLASS ? 0.13 + 0.15 * grazing + 0.5 * near_edge() : crevice);
}
