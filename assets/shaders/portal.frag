uniform float clock;

in vec4 v_color;
in vec2 v_uv;

out vec4 o_color;

void main() {
    vec2 at = v_uv - 0.5;
    float out_from_middle = mix(length(at) * 1.6, max(abs(at.x), abs(at.y)) * 2.0, 0.6);
    float rings = smoothstep(0.3, 0.7, abs(fract(out_from_middle * 3.0 + clock * 0.5) * 2.0 - 1.0));
    o_color = vec4(mix(vec3(1.0), v_color.rgb, min(1.0, 0.15 + out_from_middle * (0.65 + 0.3 * rings))), 1.0);
}
