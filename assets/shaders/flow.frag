uniform sampler2DArray grains;

in vec3 v_from_eye;
in vec3 v_place;
flat in vec3 v_color;
flat in vec3 v_shares;

out vec4 o_color;

const float PICTURE_LAYER = 2.0;

void main() {
    float crest = dot(texture(grains, vec3(v_place.xy, PICTURE_LAYER)).rgb, v_shares) + 0.3 * v_place.z;
    vec3 color = v_color * (crest < 0.44 ? 0.93 : 1.0) + 0.07 * step(0.58, crest);
    color = mix(color, vec3(0.97), clamp(30.0 * (crest - 0.68), 0.0, 0.9)) * mix(sun_color, vec3(1.0), 0.3);
    float away = length(v_from_eye);
    o_color = vec4(mix(color, sky_toward(v_from_eye.z / away), fog_share(away, eye.z + v_from_eye.z)), 1.0);
}
