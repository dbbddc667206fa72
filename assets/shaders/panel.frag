uniform vec4 p3d_ColorScale;
uniform vec3 outline;  // width, height and corner radius, in pixels

in vec2 v_at;

out vec4 o_color;

void main() {
    vec2 past = abs(v_at * outline.xy) - 0.5 * outline.xy + outline.z;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - outline.z;
    o_color = vec4(p3d_ColorScale.rgb, p3d_ColorScale.a * clamp(0.5 - outside, 0.0, 1.0));
}
