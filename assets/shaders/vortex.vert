// A teleporter's whirl, which faces the eye, or the mark at its target, which lies on the ground.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 p3d_ColorScale;

in vec4 p3d_Vertex;
in vec3 paint;
in vec2 size;  // its radius, and 1 if it lies flat
in vec2 corner;

out vec2 v_at;
flat out vec4 v_color;
flat out float v_open;

void main() {
    vec3 middle = (p3d_ModelMatrix * p3d_Vertex).xyz + COPY;
    mat3 axes = size.y > 0.5 ? mat3(1.0) : transpose(mat3(p3d_ViewMatrix));
    float away = distance(middle, eye);
    v_at = 2.0 * corner - 1.0;
    v_open = p3d_ColorScale.a * (1.0 - size.y);
    v_color = vec4(paint, (1.0 - fog_share(away, middle.z)) * smoothstep(0.7, 1.6, away / size.x));
    gl_Position = p3d_ViewProjectionMatrix * vec4(middle + (axes[0] * v_at.x + axes[1] * v_at.y) * size.x, 1.0);
}
