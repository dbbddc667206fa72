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

#ifdef DETAILED
uniform float level_time;
uniform float plain;  // 1 for the plain grid in place of a model's own look

in vec4 tint;         // the material's colour times the vertex's
in vec2 image_uv;
in vec3 smooth_normal;
in vec4 mark;         // its layer, how fast it runs, how much paint covers the material, and the material's glow

out vec4 v_tint;
out vec2 v_image_uv;
out vec3 v_mark_uv;
flat out vec4 v_paint;  // and how much of it there is
#endif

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
    float side = two_sided * dot(normal, v_from_eye) > 0.0 ? -1.0 : 1.0;
    normal *= side;

    bool footing = normal.z >= least_footing;
    vec3 color = (footing ? top_color.rgb : p3d_Color.rgb) * p3d_ColorScale.rgb;
    vec3 debug_color = footing ? vec3(0.35, 0.85, 0.4) : top_color.a > 0.5 ? vec3(0.25, 0.55, 1.0) : vec3(0.95, 0.4, 0.35);
    color = mix(color, debug_color, debug_tint);
    v_pattern = footing && top_color.a > 0.5 ? vec4(1.0, 0.0, 0.0, 0.0) : pattern;
    v_uv = 0.5 * p3d_MultiTexCoord0;
    float glow = p3d_Color.a;
    vec3 lit_normal = normal;
#ifdef DETAILED
    // The colour is only known for each pixel, so just the light is passed on.
    float painted = max(max(mark.z, plain), debug_tint);
    v_paint = vec4(color, painted);
    v_tint = tint;
    v_image_uv = image_uv;
    v_mark_uv = vec3(v_uv - vec2(0.0, fract(0.5 * mark.y * level_time)), mark.x);
    color = vec3(1.0);
    glow = mix(mark.w, glow, painted);
    lit_normal = side * normalize(mat3(p3d_ModelMatrix) * smooth_normal);
#endif
    v_lit = color * mix(sunlit(lit_normal), vec3(1.0), glow);
    v_edges = edges;
    v_upward = clamp(normal.z * 4.0, 0.0, 1.0);
#ifdef SHADOWS
    v_shaded = color * mix(shaded(lit_normal), vec3(1.0), glow);
    // Every copy looks its shadows up in the home cell, so they can't change at the seam.
    vec3 lifted = home + (2.0 * normal + to_sun) * shadow_texel;
    v_in_shadow_map = (p3d_LightSource[0].shadowViewMatrix * (p3d_ViewMatrix * vec4(lifted, 1.0))).xyz;
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(home + COPY, 1.0);
}
