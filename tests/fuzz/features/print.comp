#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 2) in;
layout(binding = 0) buffer B { int i; vec3 v; };
void main()
{
    debugPrintfEXT("%d %-+ #08.3x %5c %s %p %%", i, i, i, i, i);
    debugPrintfEXT("%*.*f %10.2v3hlf %lu", i, i, v.x, v, i);
    debugPrintfEXT("%e %G %a %v2hhd", v.x, v.y, v.z, ivec2(i));
}
