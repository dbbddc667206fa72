in vec2 v_uv;
in float v_wave;
in float v_opacity;

out vec4 o_color;

void main() {
    // A thin line that snakes along its way, and is widest near its head. A darker rim shows against a pale sky.
    float width = 0.17 * sqrt(v_uv.y) * min(1.0, 8.0 * (1.0 - v_uv.y));
    float inside = width - abs(2.0 * v_uv.x - 1.0 - 0.7 * sin(v_wave));
    vec3 color = mix(vec3(0.5, 0.72, 0.88), vec3(0.93), smoothstep(0.02, 0.08, inside));
    float opacity = 0.7 * v_opacity * smoothstep(0.0, 0.04, inside);
    o_color = vec4(color, opacity);
}
