// Water that is only scenery: the sea, or with FALLING a waterfall.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform float level_time;

in vec4 p3d_Vertex;
in vec4 p3d_Color;  // and how much of it is foam
in vec4 root;       // the place on the picture

out vec3 v_from_eye;
out vec3 v_place;       // and the foam
flat out vec3 v_color;
flat out vec3 v_shares; // of the picture's three channels, which fade into one another as waves do

const float TAU = 6.2831853;

void main() {
    v_from_eye = (p3d_ModelMatrix * p3d_Vertex).xyz + COPY - eye;
#ifdef FALLING
    v_place = vec3(root.x, root.y - fract(0.55 * level_time), p3d_Color.a);
#else
    v_place = vec3(root.xy + fract(level_time / 120.0), 0.0);
#endif
    v_color = p3d_Color.rgb;
    v_shares = (1.0 + cos(TAU * (0.2 * level_time + vec3(0.0, 1.0, 2.0) / 3.0))) / 3.0;
    gl_Position = p3d_ViewProjectionMatrix * vec4(eye + v_from_eye, 1.0);
}
