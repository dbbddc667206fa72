// The character where simplepbr is off, its ghost, and its silhouette.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelMatrixInverseTranspose;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 p3d_ColorScale;
uniform vec4 wash;  // a colour, and how much of the figure's own it replaces
uniform float pull; // metres toward the eye, so that the ground at its feet doesn't count as hiding it

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 top_color;

out vec3 v_color;
out float v_alpha;

void main() {
    vec3 world = (p3d_ModelMatrix * p3d_Vertex).xyz;
    vec3 normal = normalize(mat3(p3d_ModelMatrixInverseTranspose) * p3d_Normal);
    v_color = mix(top_color.rgb * mix(sunlit(normal), vec3(1.0), 0.3), wash.rgb, wash.a);
    v_alpha = p3d_ColorScale.a;
    gl_Position = p3d_ViewProjectionMatrix * vec4(world + normalize(eye - world) * pull, 1.0);
}
