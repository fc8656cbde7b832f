#version 450
layout(local_size_x = 8) in;
layout(binding = 0) uniform sampler2D planes[2];
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform texture3D volume;
layout(binding = 3) uniform sampler state;
layout(binding = 4, r32ui) uniform uimage2D counts;
layout(binding = 5, rgba16f) uniform image2DMS samples;
layout(binding = 6) uniform samplerBuffer line;
layout(binding = 7) buffer B { vec4 o[]; };
void main()
{
    int t = int(gl_GlobalInvocationID.x);
    vec3 at = vec3(t, 3 - t, 1) / 5;
    const ivec2 corners[4] = {ivec2(0), ivec2(1), ivec2(-1, 2), ivec2(3, 0)};
    vec4 sum = textureLodOffset(planes[t & 1], at.xy, at.z, ivec2(1, -2));
    sum += textureGrad(layers, at, at.xy, at.yz) + textureProjLod(planes[0], at, 0);
    sum += textureLod(sampler3D(volume, state), at, 0) + texelFetch(line, t & 3);
    sum += textureGather(planes[1], at.xy, 2) + textureGatherOffsets(layers, at, corners);
    sum.xyz += textureSize(layers, 0) + textureQueryLevels(planes[0]) + imageSamples(samples);
    sum += imageLoad(samples, ivec2(1), 0);
    imageAtomicAdd(counts, ivec2(t & 3, 1), 1u);
    o[t] = sum;
}
