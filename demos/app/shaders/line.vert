// A line is a rectangle on the screen, and a point is a line of no length.
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 tint; // and its width in points
uniform float opacity;
out vec4 colour;

// Brought along the line to just in front of the eye, if it is behind.
vec4 in_front(vec4 end, vec4 other) {
    float near = 0.02 * sun.w;
    return end.w < near && other.w > near ? mix(end, other, (near - end.w) / (other.w - end.w)) : end;
}

void main() {
    vec4 a = projection * view * vec4(from, 1), b = projection * view * vec4(to, 1);
    vec4 ends[2] = vec4[](in_front(a, b), in_front(b, a));
    vec2 along = (ends[1].xy / ends[1].w - ends[0].xy / ends[0].w) * screen.xy;
    along = length(along) > 1e-3 ? normalize(along) : vec2(1, 0);
    vec2 side = vec2(gl_VertexID / 2, gl_VertexID % 2) * 2 - 1;
    gl_Position = ends[gl_VertexID / 2];
    gl_Position.xy += (along * side.x + vec2(-along.y, along.x) * side.y) * tint.a * 255 / 2 / screen.zw * gl_Position.w;
    gl_Position.z += 0.004 * projection[3][2]; // a little nearer, so that a line on a surface shows
    colour = vec4(tint.rgb, opacity);
}
