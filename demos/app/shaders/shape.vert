layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 corner_normal; // and its triangle's material
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 tint;
uniform bool casting;
out vec3 at, local, normal;
flat out vec3 colour;
flat out int finish;

void main() {
    at = position + turned(rotation, corner), local = corner;
    normal = turned(rotation, corner_normal.xyz);
    colour = pow(tint.rgb, vec3(2.2)) * (int(corner_normal.w) % 2 == 1 ? 0.22 : 1.0);
    finish = int(tint.a * 255 + 0.5);
    gl_Position = (casting ? to_shadow : projection * view) * vec4(at, 1);
}
