in vec4 v_color;
#if defined(SHADOWS) && !defined(LIGHT)
in vec3 v_shaded;
in vec3 v_in_shadow_map;
#endif

out vec4 o_color;

void main() {
#if defined(LIGHT)
    o_color = vec4(0.85 * v_color.rgb, v_color.a);
#elif defined(SHADOWS)
    o_color = vec4(mix(v_shaded, v_color.rgb, sun_share(v_in_shadow_map)), 1.0);
#else
    o_color = vec4(v_color.rgb, 1.0);
#endif
}
