uniform float level_time;

in vec2 v_at;
flat in vec4 v_color;
flat in float v_open;  // One that is shut, and a target's mark, are only a broken ring.

out vec4 o_color;

void main() {
    float radius = length(v_at), angle = atan(v_at.y, v_at.x), pixel = length(fwidth(v_at)) + 1e-5;
    float arm = sin(3.0 * angle + 11.0 * sqrt(radius) + 4.0 * level_time);
    vec3 bright = mix(v_color.rgb, vec3(1.0), 0.7);
    vec3 color = mix(0.22 * v_color.rgb + vec3(0.05, 0.03, 0.14), v_color.rgb, radius * radius);
    color = mix(color, mix(v_color.rgb, bright, radius), clamp((arm - 0.45) * radius / (9.0 * pixel) + 0.5, 0.0, 1.0));
    float edge = 0.86 + 0.03 * arm * v_open;
    float ring = clamp(0.5 - (abs(radius - edge) - 0.055) / pixel, 0.0, 1.0);
    ring *= max(v_open, step(-0.3, sin(8.0 * angle + level_time)));
    float whirl = v_open * clamp(0.5 - (radius - edge) / pixel, 0.0, 1.0);
    color = mix(color, mix(v_color.rgb, bright, v_open), ring > 0.0 ? max(ring, 1.0 - whirl) : 0.0);
    o_color = vec4(0.95 * color, max(ring, 0.94 * whirl) * v_color.a);
}
