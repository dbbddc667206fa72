// Dark lettering on a sign's paper.
uniform sampler2D p3d_Texture0;

in vec4 v_color;
in vec2 v_uv;

out vec4 o_color;

void main() {
    o_color = vec4(v_color.rgb, v_color.a * texture(p3d_Texture0, v_uv, -0.5).a);
}
