// Put before every 3D shader. Colours are worked out as they will appear on screen.

uniform vec3 eye;
uniform vec3 sky_color;
uniform vec3 horizon_color;
uniform vec3 depths_color;
uniform vec3 sun_color;
uniform vec3 shade_color;
uniform vec3 to_sun;
uniform float night;  // from 0 to 1, by how dark the sky is
uniform vec2 fog;  // 1 over the distance that hides everything, and the height where the mist begins

// `up` is the Z of a unit direction. Fog fades to just this colour, so the edge of the world can't be seen.
vec3 sky_toward(float up) {
    float level = 1.0 - abs(up);
    return mix(up > 0.0 ? sky_color : depths_color, horizon_color, level * level * level);
}

float fog_share(float away, float height) {
    float far = min(away * fog.x, 1.0);
    float low = clamp((fog.y - height) * (1.0 / 14.0), 0.0, 1.0);
    return 1.0 - (1.0 - far * far) * (1.0 - 0.5 * far) * (1.0 - low) * (1.0 - low);
}

// Light from the sky alone. Walls that face different ways differ, so that shapes read in the shade too.
vec3 shaded(vec3 normal) {
    return shade_color * (0.98 + 0.13 * normal.z + 0.09 * (normal.x * to_sun.y - normal.y * to_sun.x));
}

vec3 sunlit(vec3 normal) {
    float facing = clamp(dot(normal, to_sun) * 1.35, 0.0, 1.0);
    return mix(shaded(normal), sun_color, facing * (1.5 - 0.5 * facing));
}

// A repeating level is drawn once for each copy in view.
#ifdef REPEATS
uniform vec4 copies[REPEATS];
#define COPY copies[gl_InstanceID].xyz
#else
#define COPY vec3(0.0)
#endif

#ifdef SHADOWS
uniform struct p3d_LightSourceParameters {
    sampler2DShadow shadowMap;
    mat4 shadowViewMatrix;
} p3d_LightSource[1];

// How much of the sun reaches a point of the shadow map.
float sun_share(vec3 at) {
#if SHADOWS > 1
    float apart = 0.7 / float(textureSize(p3d_LightSource[0].shadowMap, 0).x);
    float share = 0.25 * (
        texture(p3d_LightSource[0].shadowMap, at + vec3(apart, 0.4 * apart, 0.0))
        + texture(p3d_LightSource[0].shadowMap, at + vec3(-apart, -0.4 * apart, 0.0))
        + texture(p3d_LightSource[0].shadowMap, at + vec3(-0.4 * apart, apart, 0.0))
        + texture(p3d_LightSource[0].shadowMap, at + vec3(0.4 * apart, -apart, 0.0)));
#else
    float share = texture(p3d_LightSource[0].shadowMap, at);
#endif
    vec3 off_centre = abs(2.0 * at - 1.0);
    return mix(share, 1.0, smoothstep(0.8, 1.0, max(off_centre.x, max(off_centre.y, off_centre.z))));
}
#endif
