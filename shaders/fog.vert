#version 300 es
// One triangle that covers the viewport, which displays the world region `view`.
uniform vec4 view; // left, bottom, right, top
out vec2 world;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  world = mix(view.xy, view.zw, corner);
  gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
