// Unlit and see-through: beams, portals, lines and lettering.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 p3d_ColorScale;
uniform vec2 visible;  // it has faded out when this near, and when this far

in vec4 p3d_Vertex;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;

out vec4 v_color;
out vec2 v_uv;

void main() {
    vec3 world = (p3d_ModelMatrix * p3d_Vertex).xyz + COPY;
    float away = distance(world, eye);
    v_color = p3d_Color * p3d_ColorScale;
    v_color.a *= clamp(4.0 - 4.0 * away / min(visible.y, 1.0 / fog.x), 0.0, 1.0);
    v_color.a *= clamp(distance(world.xy, eye.xy) / visible.x - 1.0, 0.0, 1.0);
    v_uv = p3d_MultiTexCoord0;
    gl_Position = p3d_ViewProjectionMatrix * vec4(world, 1.0);
}
