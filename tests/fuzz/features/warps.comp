#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer B { uvec2 o[]; };
void main()
{
    uint t = gl_GlobalInvocationID.x;
    uvec4 odd = subgroupBallot(t % 2 == 1) | gl_SubgroupLtMask;
    uvec2 v = subgroupInclusiveAdd(o[t]) + subgroupClusteredMax(t, 4) + subgroupShuffleXor(t, 1);
    v += subgroupBallotBitCount(odd) + subgroupBallotFindMSB(odd) + subgroupQuadSwapDiagonal(t);
    v += uint(subgroupExclusiveMul(float(t))) + subgroupBroadcastFirst(v);
    if (subgroupElect() || subgroupAllEqual(v) || subgroupBallotBitExtract(odd, t))
        v += uint(subgroupAnd(subgroupAny(subgroupInverseBallot(odd))));
    o[t] = v;
}
