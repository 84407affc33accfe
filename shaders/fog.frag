#version 300 es
// Fog whose opacity is a model's uncertainty. Value noise adds texture, with zero amplitude where
// the uncertainty is 0 or 1.
precision highp float;

uniform sampler2D field;
uniform vec4 extent; // of the field: left, bottom, right, top
uniform vec3 colour;
in vec2 world;
out vec4 pixel;

float hash(vec2 cell) {
  return fract(sin(dot(cell, vec2(41.3, 289.1))) * 4375.85);
}

float noise(vec2 at) {
  vec2 cell = floor(at);
  vec2 t = smoothstep(0.0, 1.0, at - cell);
  vec2 sides = mix(vec2(hash(cell), hash(cell + vec2(0, 1))),
                   vec2(hash(cell + vec2(1, 0)), hash(cell + vec2(1, 1))), t.x);
  return mix(sides.x, sides.y, t.y);
}

void main() {
  vec2 at = (world - extent.xy) / (extent.zw - extent.xy);
  float density = texture(field, at).r;
  if (density == 0.0) discard;
  float wisps = 0.6 * noise(at * 9.0) + 0.4 * noise(at.yx * 23.0 + 7.0) - 0.5;
  float opacity = density + 1.6 * wisps * density * (1.0 - density);
  pixel = vec4(colour * (1.0 + 0.07 * wisps), 0.96 * opacity);
}
