in vec3 v_color;
in float v_alpha;

out vec4 o_color;

void main() {
    o_color = vec4(finished(v_color), v_alpha);
}
