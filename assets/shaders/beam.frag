uniform float clock;

flat in vec4 v_color;
flat in vec2 v_size;
in vec2 v_at;

out vec4 o_color;

void main() {
    float height = v_at.y * v_size.y, side = 1.0 - v_at.x * v_at.x, top = 1.0 - v_at.y;
    float pulse = 0.86 + 0.14 * sin(0.9 * height - 3.0 * clock);
    float core = 1.0 - smoothstep(0.0, 0.3, abs(v_at.x));
    float light = (0.72 * side * side + 0.28 * core) * pulse * v_color.a;
    // Motes rise in four lanes, each at its own speed.
    float lane = floor(2.0 * v_at.x), rise = height / v_size.x * 0.6 - (0.5 + 0.13 * mod(3.0 * lane, 5.0)) * clock;
    vec2 off = vec2(fract(2.0 * v_at.x) - 0.5 - 0.25 * sin(7.0 * floor(rise) + lane), (fract(rise) - 0.5) * 3.3);
    float mote = (1.0 - smoothstep(0.07, 0.13, length(off))) * min(1.0, 3.0 * v_color.a);
    float opacity = max(light, 0.9 * mote) * top * min(1.0, 3.0 * top) * min(1.0, height / (0.05 * v_size.y));
    o_color = vec4(mix(v_color.rgb, vec3(1.0), 0.55 * max(core, mote)), opacity);
}
