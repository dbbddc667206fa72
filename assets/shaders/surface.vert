uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 p3d_ColorScale;
uniform float least_footing;  // the Z of the steepest ground's normal
uniform float two_sided;
uniform float debug_tint;
uniform float shadow_texel;   // in metres

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;   // and glow
in vec4 top_color;   // and whether it is climbable
in vec4 pattern;     // how much of each channel of the pattern texture
in vec2 p3d_MultiTexCoord0;
in vec4 edges;

out vec3 v_from_eye;
out vec3 v_lit;
out vec2 v_uv;
out vec4 v_edges;
flat out vec4 v_pattern;
flat out float v_upward;
#ifdef SHADOWS
out vec3 v_shaded;
out vec3 v_in_shadow_map;
#endif

void main() {
    vec3 home = (p3d_ModelMatrix * p3d_Vertex).xyz;
    vec3 normal = normalize(mat3(p3d_ModelMatrix) * p3d_Normal);
    v_from_eye = home + COPY - eye;
    if (two_sided * dot(normal, v_from_eye) > 0.0) normal = -normal;

    bool footing = normal.z >= least_footing;
    vec3 color = (footing ? top_color.rgb : p3d_Color.rgb) * p3d_ColorScale.rgb;
    vec3 tint = footing ? vec3(0.35, 0.85, 0.4) : top_color.a > 0.5 ? vec3(0.25, 0.55, 1.0) : vec3(0.95, 0.4, 0.35);
    color = mix(color, tint, debug_tint);
    v_pattern = footing && top_color.a > 0.5 ? vec4(1.0, 0.0, 0.0, 0.0) : pattern;
    v_lit = color * mix(sunlit(normal), vec3(1.0), p3d_Color.a);
    v_uv = 0.5 * p3d_MultiTexCoord0;
    v_edges = edges;
    v_upward = clamp(normal.z * 4.0, 0.0, 1.0);
#ifdef SHADOWS
    v_shaded = color * mix(shaded(normal), vec3(1.0), p3d_Color.a);
    // Every copy looks its shadows up in the home cell, so they can't change at the seam.
    vec3 lifted = home + (2.0 * normal + to_sun) * shadow_texel;
    v_in_shadow_map = (p3d_LightSource[0].shadowViewMatrix * (p3d_ViewMatrix * vec4(lifted, 1.0))).xyz;
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(home + COPY, 1.0);
}
