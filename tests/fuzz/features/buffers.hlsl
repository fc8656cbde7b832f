struct Item { float2x3 m; uint id; };
cbuffer Settings { uint count; row_major float3x3 turn; };
AppendStructuredBuffer<Item> kept;
RWByteAddressBuffer raw;
Texture2D<float2> picture;
SamplerState linear_clamp;
static uint seen = 1;
groupshared uint total;

[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex)
{
    Item item = (Item)0;
    total = 0;
    GroupMemoryBarrierWithGroupSync();
    item.m = mul(float2x3(picture.SampleLevel(linear_clamp, t / 4.0, 0), 1, 2, 3, 4), turn);
    item.id = t > 0 ? raw.Load4(16 * t - 16).y : WaveActiveSum(seen++);
    InterlockedMax(total, item.id);
    kept.Append(item);
}
