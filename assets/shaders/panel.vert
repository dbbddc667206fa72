// A rounded rectangle of the menus, on a unit square.
uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;

out vec2 v_at;

void main() {
    v_at = p3d_Vertex.xz - 0.5;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
