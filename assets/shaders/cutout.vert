// The shadow of a see-through material.
uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;
in vec4 tint;
in vec2 image_uv;

out vec2 v_image_uv;
out float v_opacity;

void main() {
    v_image_uv = image_uv;
    v_opacity = tint.a;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
