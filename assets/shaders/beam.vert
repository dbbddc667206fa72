// A column of light: one upright card, which turns its face to the eye.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 p3d_ColorScale;

in vec4 p3d_Vertex;  // its foot
in vec3 paint;
in vec2 size;        // its radius and height
in vec2 corner;

flat out vec4 v_color;
flat out vec2 v_size;
out vec2 v_at;

void main() {
    vec3 foot = (p3d_ModelMatrix * p3d_Vertex).xyz + COPY;
    vec2 way = foot.xy - eye.xy;
    float away = length(way) + 1e-4;
    // A tall one widens with distance and shows through fog, so that it can be steered by from afar.
    float tall = step(10.0, size.y);
    v_size = vec2(size.x + 0.011 * away * tall, size.y);
    v_at = vec2(2.0 * corner.x - 1.0, corner.y);
    float seen = clamp(4.0 - 4.0 * away * fog.x, 0.0, 1.0) * smoothstep(0.6, 1.8, away / size.x);
    v_color = p3d_ColorScale * vec4(paint, seen * mix(1.0, 0.35 + 0.65 * smoothstep(3.0, 20.0, away), tall));
    vec3 world = foot + vec3(vec2(way.y, -way.x) / away * v_at.x * v_size.x, v_at.y * size.y);
    gl_Position = p3d_ViewProjectionMatrix * vec4(world, 1.0);
}
