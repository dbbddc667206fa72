uniform sampler2D p3d_Texture0;

in vec4 v_color;
in vec2 v_uv;

out vec4 o_color;

void main() {
    // Blending before tone mapping makes a bright colour swamp what is behind it, so none is let be too bright.
    o_color = vec4(finished(v_color.rgb * 0.9), v_color.a * texture(p3d_Texture0, v_uv).a);
}
