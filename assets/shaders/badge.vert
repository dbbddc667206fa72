// A card that shows a switch's emblem and state.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 state;  // whether it is on, the share and the seconds of its time that are left, and when it went on
uniform float level_time;

in vec4 p3d_Vertex;  // its middle
in vec3 rightward;   // as long as its radius
in vec4 upward;      // and how it is shown: 0 on a solid, 1 facing the eye, 2 like that but only during a countdown
in vec3 paint;
in vec2 emblem;      // its symbol and its rim
in vec2 corner;

out vec2 v_at;
flat out vec4 v_color;
flat out ivec2 v_emblem;
flat out float v_age;

const float MARGIN = 1.6;  // The card reaches this many radii, for a padlock's shackle and the flash of going on.

void main() {
    vec3 middle = (p3d_ModelMatrix * p3d_Vertex).xyz + COPY;
    vec3 right = mat3(p3d_ModelMatrix) * rightward, up = mat3(p3d_ModelMatrix) * upward.xyz;
    float away = distance(middle, eye), opacity = 1.0 - fog_share(away, middle.z);
    if (upward.w > 0.5) {
        // A dial grows with distance, to stay legible, and fades as the player goes through it.
        float radius = upward.w > 1.5 ? float(state.y > 0.0) * clamp(0.035 * away, rightward.x, 1.5) : rightward.x;
        mat3 axes = transpose(mat3(p3d_ViewMatrix));
        right = axes[0] * radius;
        up = axes[1] * radius;
        opacity *= smoothstep(3.0, 7.0, away / rightward.x);
    }
    v_at = (2.0 * corner - 1.0) * MARGIN;
    v_color = vec4(paint, opacity);
    v_emblem = ivec2(emblem);
    v_age = state.x > 0.5 ? abs(level_time - state.w) : 9.0;
    gl_Position = p3d_ViewProjectionMatrix * vec4(middle + right * v_at.x + up * v_at.y, 1.0);
}
