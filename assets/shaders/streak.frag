in vec2 v_uv;
in float v_opacity;

out vec4 o_color;

void main() {
    // It is widest near its head. A darker rim lets it be seen against a pale sky.
    float width = sqrt(v_uv.y) * min(1.0, 8.0 * (1.0 - v_uv.y));
    float inside = width - abs(2.0 * v_uv.x - 1.0);
    vec3 color = mix(vec3(0.42, 0.68, 0.86), vec3(0.93), smoothstep(0.15, 0.5, inside));
    o_color = vec4(finished(color), 0.85 * v_opacity * smoothstep(0.0, 0.2, inside));
}
