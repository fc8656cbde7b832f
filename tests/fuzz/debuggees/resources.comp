#version 450
layout(local_size_x = 3, local_size_y = 2) in;
layout(binding = 0, rg16f) uniform image2D p;
layout(binding = 1, row_major) buffer B { mat2x3 m; double n; uint a[]; };
layout(binding = 2) buffer C { vec2 v; } s[2];
void main()
{
    ivec2 t = ivec2(gl_LocalInvocationID);
    bool u = t.x > 0;
    atomicAdd(a[1], uint(m[1][t.x] + s[t.y].v.x));
    imageStore(p, t, imageLoad(p, t.yx) + float(u));
}
