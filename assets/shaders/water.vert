uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform float level_time;
uniform vec4 shore_area;  // the corner of the shore's map, and 1 over its size
uniform float submerged;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec3 paint;
in vec4 drift;  // its place on the face, and the current's velocity there

out vec3 v_from_eye;
out vec4 v_uv;  // in the waves and in the shore's map
flat out vec3 v_normal;
flat out vec3 v_color;
flat out vec4 v_shares;  // of the waves' channels

const float WAVE_SPAN = 11.0;

void main() {
    v_from_eye = (p3d_ModelMatrix * p3d_Vertex).xyz + COPY - eye;
    v_normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    v_color = paint;
    // A current carries the waves, and draws them out along its way.
    float speed = length(drift.zw);
    vec2 way = drift.zw / (speed + 1e-5), at = drift.xy - (drift.zw + vec2(0.1, 0.06)) * level_time;
    at -= way * dot(at, way) * 0.72 * min(speed, 1.0);
    v_uv = vec4(at / WAVE_SPAN, (p3d_Vertex.xy - shore_area.xy) * shore_area.zw);
    v_shares = 0.707 * cos(0.7 * level_time + vec4(0.0, 0.785, 1.571, 2.356));
    // From outside, only the near faces are drawn.
    bool skipped = submerged < 0.5 && dot(v_from_eye, v_normal) > 0.0;
    gl_Position = skipped ? vec4(2.0, 2.0, 2.0, 1.0) : p3d_ViewProjectionMatrix * vec4(v_from_eye + eye, 1.0);
}
