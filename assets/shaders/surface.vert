uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 p3d_ColorScale;
uniform float least_footing;  // the Z of the steepest ground's normal
uniform float two_sided;
uniform float debug_tint;
uniform float plain;          // 1 for the plain grid in place of materials and a model's own look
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

in vec4 tint;         // the material's colour times the vertex's
in vec2 image_uv;
in vec3 smooth_normal;
in vec4 mark;         // its layer, how fast it runs, how much paint covers the material, and the material's glow

out vec4 v_tint;
out vec2 v_image_uv;
out vec3 v_mark_uv;
flat out vec4 v_paint;  // and how much of it there is
#endif

// With GRAIN 1 a material's picture is wrapped round the solid. With 2 it is cast along three axes, and blended.
// With 3 it is cast along one.
#ifdef GRAIN
const float BLANK_LAYER = 0.0, GRID_LAYER = 1.0, NO_SPILL = 9.0;

in vec3 grain;   // the place on the picture in metres, and the depth under the top in lengths of what spills over it
in vec4 layers;  // the picture's layer and 1 over its width: for walls, and then for footing

out vec3 v_grain;
flat out float v_layer;
#if GRAIN == 1
flat out vec3 v_spill;  // the top's colour over the wall's
#elif GRAIN == 2
out vec3 v_blend;       // twice the share of the picture that is cast along each axis
#endif
#endif

#ifndef NO_PATTERN
out vec2 v_uv;
flat out vec4 v_pattern;
#endif
out vec3 v_from_eye;
out vec3 v_lit;
out vec4 v_edges;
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
    vec2 uv = 0.5 * p3d_MultiTexCoord0;
    float bare = 1.0;  // 0 where a material takes the grid's place
#ifdef GRAIN
    vec2 layer = footing ? layers.zw : layers.xy;
    bool grained = layer.x > GRID_LAYER && plain < 0.5;
    bare = float(!grained);
#ifdef NO_PATTERN
    v_layer = plain < 0.5 ? layer.x : GRID_LAYER;
#else
    v_layer = grained ? layer.x : BLANK_LAYER;
#endif
#if GRAIN == 1
    v_grain = vec3(grained ? grain.xy * layer.y : uv, footing || plain + debug_tint > 0.0 ? NO_SPILL : grain.z);
    v_spill = 0.95 * top_color.rgb / max(p3d_Color.rgb, 0.02);
#elif GRAIN == 3
    v_grain = vec3(grained ? grain.xy * layer.y : uv, 0.0);
#else
    // A wall's picture is kept level, so it is cast from above only where the surface is nearly flat.
    // The least shares are dropped, so that most faces have only one axis. `lone_axes` in wrapping.py does the same.
    vec3 facing = pow(abs(p3d_Normal) * vec3(1.0, 1.0, abs(p3d_Normal.z) > 0.7 ? 1.0 : 0.55) + 1e-3, vec3(6.0));
    facing = max(facing - 0.2 * (facing.x + facing.y + facing.z), 0.0);
    v_blend = grained ? 2.0 * facing / (facing.x + facing.y + facing.z) : vec3(0.0, 0.0, 2.0);
    v_grain = grained ? p3d_Vertex.xyz * layer.y : vec3(uv, 0.0);
#endif
#endif
#ifndef NO_PATTERN
    v_uv = uv;
    v_pattern = (footing && top_color.a > 0.5 ? vec4(1.0, 0.0, 0.0, 0.0) : pattern) * vec4(bare, 1.0, 1.0, 1.0);
#endif
    float glow = p3d_Color.a;
    vec3 lit_normal = normal;
#ifdef DETAILED
    // The colour is only known for each pixel, so just the light is passed on.
    float painted = max(max(mark.z, plain), debug_tint);
    v_paint = vec4(color, painted);
    v_tint = tint;
    v_image_uv = image_uv;
    v_mark_uv = vec3(uv - vec2(0.0, fract(0.5 * mark.y * level_time)), mark.x);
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
