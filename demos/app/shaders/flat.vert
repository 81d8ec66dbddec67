// A box or a letter over the picture.
layout(location = 0) in vec4 corners; // in points
layout(location = 1) in vec4 glyph;   // in the font's atlas; negative for a plain box
layout(location = 2) in vec4 tint;
out vec2 texel;
out vec4 colour;

void main() {
    vec2 side = vec2(gl_VertexID / 2, gl_VertexID % 2);
    texel = mix(glyph.xy, glyph.zw, side), colour = tint;
    gl_Position = vec4((mix(corners.xy, corners.zw, side) / screen.zw * 2 - 1) * vec2(1, -1), 0, 1);
}
