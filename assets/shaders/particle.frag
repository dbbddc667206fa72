flat in vec4 v_color;
flat in int v_shape;
in vec2 v_at;

out vec4 o_color;

float to_segment(vec2 at, vec2 start, vec2 end) {
    vec2 way = end - start;
    return length(at - start - way * clamp(dot(at - start, way) / dot(way, way), 0.0, 1.0));
}

void main() {
    vec2 at = v_at;
    float radius = length(at), edge = radius - 0.95;  // the signed distance to the shape
    vec3 color = v_color.rgb;
    if (v_shape == PUFF) {
        color *= mix(vec3(1.0), vec3(0.88, 0.88, 0.95), step(1.0, length(at - vec2(-0.2, 0.3))));
    } else if (v_shape == SPARK) {
        edge = 0.5 * (pow(abs(at.x), 0.6) + pow(abs(at.y), 0.6) - 1.0);
    } else if (v_shape == BUBBLE) {
        edge = min(abs(radius - 0.85) - 0.1, length(at - vec2(-0.3, 0.3)) - 0.17);
    } else if (v_shape == RIPPLE) {
        edge = min(abs(radius - 0.92) - 0.06 * v_color.a, abs(radius - 0.62) - 0.03 * v_color.a);
    } else if (v_shape == SNORE) {
        float bars = to_segment(vec2(at.x, abs(at.y)), vec2(-0.5, 0.6), vec2(0.5, 0.6));
        edge = min(bars, to_segment(at, vec2(-0.5, -0.6), vec2(0.5, 0.6))) - 0.24;
    } else if (v_shape == NOTE) {
        float stem = min(to_segment(at, vec2(0.1, -0.5), vec2(0.1, 0.75)), to_segment(at, vec2(0.1, 0.75), vec2(0.6, 0.4)));
        edge = min(stem - 0.19, length(at - vec2(-0.2, -0.5)) - 0.46);
    }
    if (v_shape == SNORE || v_shape == NOTE) color = mix(color, vec3(0.2, 0.14, 0.22), step(-0.09, edge));
    float cover = clamp(0.5 - edge / (fwidth(edge) + 1e-5), 0.0, 1.0);
    o_color = vec4(0.95 * color, cover * v_color.a);
}
