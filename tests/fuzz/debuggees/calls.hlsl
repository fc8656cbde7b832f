RWStructuredBuffer<float> a;
uint n;
groupshared float s[2][3];

float f(float x)
{
    float y = x * 2;
    return y;
}

[numthreads(3, 2, 1)]
void main(uint3 id : SV_DispatchThreadID, uint t : SV_GroupIndex)
{
    float v, u;
    if (t & 1)
        v = f(f(t));
    else
        v = 100;
    for (uint i = 0; i <= n; i++)
        s[t / 3][t % 3] = v;
    GroupMemoryBarrierWithGroupSync();
    a[t] = s[0][1];
}
