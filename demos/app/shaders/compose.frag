uniform sampler2D colours, occlusion;
out vec4 pixel;

void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    float distance = texelFetch(occlusion, p, 0).y;
    vec2 sum = vec2(0);
    for (int i = 0; i < 16; i++) {
        vec2 other = texelFetch(occlusion, clamp(p + ivec2(i % 4 - 2, i / 4 - 2), ivec2(0), ivec2(screen.xy) - 1), 0).xy;
        sum += vec2(other.x, 1) / (0.01 + abs(other.y - distance) / distance);
    }
    vec4 colour = texelFetch(colours, p, 0);
    pixel = vec4(colour.rgb * mix(1, pow(sum.x / sum.y, 0.75), colour.a), 1);
}
