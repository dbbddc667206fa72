// Dark lettering on a sign's paper.
uniform sampler2D p3d_Texture0;

in vec4 v_color;
in vec2 v_uv;

out vec4 o_color;

void main() {
    // Blending comes before tone mapping, which would thin the strokes. This is the coverage that undoes that.
    vec3 tones = finished(vec3(0.94, 0.16, mix(0.94, 0.16, v_color.a * texture(p3d_Texture0, v_uv, -0.5).a)));
    o_color = vec4(finished(v_color.rgb), (tones.x - tones.z) / (tones.x - tones.y));
}
