uniform sampler2D font;
in vec2 texel;
in vec4 colour;
out vec4 pixel;

void main() { pixel = vec4(colour.rgb, colour.a * (texel.x < 0 ? 1 : pow(texture(font, texel).r, 0.8))); }
