// A model from modelling.py: the goat, its ghost and its silhouette, its hooves in first person, and the creatures.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelMatrixInverseTranspose;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 wash;
uniform float pull; // metres toward the eye, so that the ground at its feet doesn't count as hiding it

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 paint;  // and 1 for the outline

flat out vec4 v_paint;
out vec3 v_normal;
out vec3 v_from_eye;
out float v_sun;
#ifdef FACE
out vec3 v_on_head;
#endif

void main() {
    vec3 world = (p3d_ModelMatrix * p3d_Vertex).xyz;
    v_normal = normalize(mat3(p3d_ModelMatrixInverseTranspose) * p3d_Normal);
    // The outline is about a pixel wide, but never so wide that it swallows a far model.
    world += v_normal * paint.a * min(0.0015 + 0.0028 * distance(world, eye), 0.018);
    v_from_eye = world - eye;
    v_paint = paint;
    v_sun = 1.0;
#ifdef SHADOWS
    // Its own shadow would be too coarse, so the map is read clear of it, toward the sun.
    vec3 at = (p3d_LightSource[0].shadowViewMatrix * (p3d_ViewMatrix * vec4(world + 1.1 * to_sun, 1.0))).xyz;
    v_sun = sun_share(at);
#endif
#ifdef FACE
    v_on_head = p3d_Vertex.xyz;
#endif
#ifdef AIM_CLEAR
    // Drawn nearer and smaller, the hooves look the same, but can't sink into a wall or a ledge as they reach.
    gl_Position = p3d_ViewProjectionMatrix * vec4(eye + 0.55 * v_from_eye, 1.0);
#else
    gl_Position = p3d_ViewProjectionMatrix * vec4(world - normalize(v_from_eye) * pull, 1.0);
#endif
    if (paint.a * wash.a == 1.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);  // A silhouette needs no outline.
}
