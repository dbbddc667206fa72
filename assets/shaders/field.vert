// A see-through volume: a deadly zone, or in the debug view a solid that isn't drawn.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;

in vec4 p3d_Vertex;
in vec4 p3d_Color;  // and the opacity
in vec4 pattern;
in vec2 p3d_MultiTexCoord0;
in vec4 edges;

out vec3 v_from_eye;
out vec2 v_uv;
out vec4 v_edges;
flat out vec4 v_color;
flat out vec4 v_pattern;

void main() {
    vec3 world = (p3d_ModelMatrix * p3d_Vertex).xyz + COPY;
    v_from_eye = world - eye;
    v_uv = 0.5 * p3d_MultiTexCoord0;
    v_edges = edges;
    v_color = p3d_Color;
    v_pattern = pattern;
    gl_Position = p3d_ViewProjectionMatrix * vec4(world, 1.0);
}
