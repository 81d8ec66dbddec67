in vec2 across;
out vec4 pixel;

void main() {
    vec3 direction = normalize(transpose(mat3(view)) * vec3(across.x / projection[0][0], across.y / projection[1][1], -1));
    pixel = vec4(for_screen(sky_toward(direction)), 0);
}
