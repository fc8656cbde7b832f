#version 450
// Little but calls of built-ins, of each shape, so that an edit often turns one into another.
layout(binding = 0) buffer B { vec3 f; ivec3 n; mat2 m; };
void main()
{
    f = mix(reflect(sign(f), f.yzx), f, f) * length(f) * determinant(m);
    n = clamp(findLSB(n), n.yzx, ivec3(isnan(f)));
}
