uniform sampler2D patterns;
uniform float level_time;

in vec3 v_from_eye;
in vec2 v_uv;
in vec4 v_edges;
flat in vec4 v_color;
flat in vec4 v_pattern;

out vec4 o_color;

void main() {
    // Only the stripes of danger drift.
    vec2 uv = v_uv + vec2(fract(0.12 * level_time) * v_pattern.a, 0.0);
    float lines = -dot(2.0 * texture(patterns, uv) - 1.0, v_pattern * vec4(14.0, 0.0, 0.0, 1.0));
    vec2 nearer = min(v_edges.xy, v_edges.zw);
    float edge = min(nearer.x, nearer.y);
    float rim = clamp((0.035 - edge) / (fwidth(edge) + 1e-5) + 1.5, 0.0, 1.0);
    float opacity = max(v_color.a * (1.0 + 1.6 * max(lines, 0.0)), 0.92 * rim);
    float hidden = fog_share(length(v_from_eye), eye.z + v_from_eye.z);
    o_color = vec4(0.95 * v_color.rgb * v_color.rgb, min(opacity, 0.92) * (1.0 - hidden));
}
