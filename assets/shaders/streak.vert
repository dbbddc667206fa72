// A streak of wind. All its corners have the middle of its way as their position, and it turns its face to the eye.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform float level_time;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;           // the way that it blows
in vec2 p3d_MultiTexCoord0;   // across and along the streak, from 0 to 1
in vec4 edges;                // its phase, its trips in a second, the length of its way, and its own length

out vec2 v_uv;
out float v_wave;
out float v_opacity;

void main() {
    float share = fract(edges.x + edges.y * level_time);
    vec3 way = mat3(p3d_ModelMatrix) * p3d_Normal;
    vec3 world = (p3d_ModelMatrix * p3d_Vertex).xyz + COPY;
    float travelled = (share - 0.5) * edges.z + (p3d_MultiTexCoord0.y - 0.5) * edges.w;
    v_wave = 2.0 * travelled + 40.0 * edges.x;
    world += way * travelled;
    float away = distance(world, eye);
    vec3 across = cross(way, world - eye);
    world += across / (length(across) + 1e-6) * (p3d_MultiTexCoord0.x - 0.5) * (0.26 + 0.012 * away);
    v_uv = p3d_MultiTexCoord0;
    v_opacity = min(1.0, 5.0 * share * (1.0 - share)) * (1.0 - fog_share(away, world.z));
    // They keep out of the player's face. With distance they thin out, each in its turn, or they would clot.
    v_opacity *= clamp(away - 1.5, 0.0, 1.0) * clamp((mix(45.0, 14.0, sqrt(fract(17.0 * edges.x))) - away) / 5.0, 0.0, 1.0);
    gl_Position = p3d_ViewProjectionMatrix * vec4(world, 1.0);
}
