uniform sampler2D image;
uniform vec2 opacity_range;

in vec2 v_image_uv;
in float v_opacity;

out vec4 o_color;

void main() {
    if (v_opacity * texture(image, v_image_uv).a < opacity_range.x) discard;
    o_color = vec4(1.0);
}
