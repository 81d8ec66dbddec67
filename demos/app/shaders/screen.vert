// One triangle that covers the screen, at the far plane.
out vec2 across; // from -1 to 1

void main() {
    across = vec2(gl_VertexID % 2, gl_VertexID / 2) * 4 - 1;
    gl_Position = vec4(across, 1, 1);
}
