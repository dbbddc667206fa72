in vec2 v_corner;
in vec4 v_color;

out vec4 o_color;

const vec3 INK = vec3(0.17, 0.15, 0.26);  // The outline shows it against any background.

void main() {
    float away = length(v_corner), pixel = fwidth(away);
    vec3 color = mix(v_color.rgb * 0.92, INK, smoothstep(0.62 - pixel / 2.0, 0.62 + pixel / 2.0, away));
    o_color = vec4(color, v_color.a * (1.0 - smoothstep(1.0 - pixel, 1.0, away)));
}
