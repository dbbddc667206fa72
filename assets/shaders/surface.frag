uniform vec4 blob;        // the feet, seen from the eye, and 1 over the blob's radius squared
uniform float blob_depth; // how far under the feet it is drawn
uniform float outline_depth;  // A darker outline is also thinner.

in vec3 v_from_eye;
in vec3 v_lit;
in vec4 v_edges;
flat in float v_upward;
#ifndef NO_PATTERN
uniform sampler2D patterns;

in vec2 v_uv;
flat in vec4 v_pattern;
#endif
#ifdef GRAIN
uniform sampler2DArray grains;

in vec3 v_grain;
flat in float v_layer;
#if GRAIN == 1
flat in vec3 v_spill;
#elif GRAIN == 2
in vec3 v_blend;
#endif
#endif
#ifdef SHADOWS
in vec3 v_shaded;
in vec3 v_in_shadow_map;
#endif
#ifdef DETAILED
uniform sampler2D image;
uniform sampler2DArray marks;
uniform float outlines;  // 1 where edges are drawn on the material too. A texture has its own.

in vec4 v_tint;
in vec2 v_image_uv;
in vec3 v_mark_uv;
flat in vec4 v_paint;
#endif
#ifdef CUTOUT
uniform vec2 opacity_range;  // Only pixels within it are drawn. They are blended where it ends below 1.
#endif

out vec4 o_color;

#if defined(GRAIN) && GRAIN == 1
vec3 grain() {
    vec4 texel = texture(grains, vec3(v_grain.xy, v_layer));
    float under_hem = v_grain.z - texel.a;
    vec3 wall = texel.rgb * (under_hem < 0.22 ? 1.65 : 2.0);
    return mix(wall, v_spill, clamp(-30.0 * under_hem, 0.0, 1.0));
}
#elif defined(GRAIN) && GRAIN == 3
vec3 grain() {
    return 2.0 * texture(grains, vec3(v_grain.xy, v_layer)).rgb;
}
#elif defined(GRAIN)
vec3 grain() {
    return v_blend.x * texture(grains, vec3(v_grain.yz, v_layer)).rgb
        + v_blend.y * texture(grains, vec3(v_grain.xz, v_layer)).rgb
        + v_blend.z * texture(grains, vec3(v_grain.xy, v_layer)).rgb;
}
#endif

void main() {
#ifdef SHADOWS
    vec3 color = mix(v_shaded, v_lit, sun_share(v_in_shadow_map));
#else
    vec3 color = v_lit;
#endif
    float squared = dot(v_from_eye, v_from_eye), nearness = inversesqrt(squared);
    float tone = 1.0;
#ifndef NO_PATTERN
    vec4 pattern = (2.0 * texture(patterns, v_uv) - 1.0) * v_pattern;
    tone += dot(pattern, vec4(1.0));
#endif
#ifdef GRAIN
    color *= grain();
#endif

#if defined(GRAIN) && GRAIN > 1
    float outline = 1.0;  // Terrain and round solids have no edges.
#else
    vec2 nearer = min(v_edges.xy, v_edges.zw);
    float edge = min(nearer.x, nearer.y);
    float pixel = fwidth(edge) + 1e-5;
    float outline = 1.0 - outline_depth * clamp((0.026 - 0.033 * outline_depth - edge) / pixel + 1.1, 0.0, 1.0);
#endif

    float opacity = 1.0;
#ifdef DETAILED
    vec4 own = v_tint * texture(image, v_image_uv);
    vec4 mark = texture(marks, v_mark_uv);  // Its colour is already multiplied by its opacity.
    color *= mix(own.rgb, v_paint.rgb, v_paint.a) * (1.0 - mark.a) + mark.rgb;
    float painted = min(1.0, 2.0 * v_paint.a);
    tone = mix(1.0, tone, painted);
    outline = mix(1.0, outline, max(outlines, painted));
#ifdef CUTOUT
    if (own.a < opacity_range.x || own.a >= opacity_range.y) discard;
    if (opacity_range.y < 1.0) {
        opacity = own.a;
    }
#endif
#endif

#ifndef NO_PATTERN
    color.rb = mix(color.rb, color.g * vec2(1.04, 0.84), clamp(4.5 * pattern.y - 0.05, 0.0, 1.0));  // Holds are chalky.
#endif

    vec3 from_feet = v_from_eye - blob.xyz;
    float inside = clamp(3.0 - 3.0 * dot(from_feet.xy, from_feet.xy) * blob.w, 0.0, 1.0);
    tone *= 1.0 - (from_feet.z < 0.4 && from_feet.z > -blob_depth ? 0.36 * inside * v_upward : 0.0);

    float hidden = fog_share(squared * nearness, eye.z + v_from_eye.z);
    o_color = vec4(mix(color * tone * outline, sky_toward(v_from_eye.z * nearness), hidden), opacity);
}
