uniform sampler2D tex;

in vec2 v_uv;

out vec4 o_color;

void main() {
    o_color = vec4(texture(tex, v_uv).rgb, 1.0);
}
