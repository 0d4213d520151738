#version 450
// legalize removes the other members of gl_PerVertex.
void main() { gl_Position = vec4(1); }
