#version 450
#extension GL_EXT_null_initializer : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int COUNT = 2;
layout(push_constant) uniform P { float scale; };
layout(binding = 0, row_major) buffer B { mat3 m[2]; bool flag; dvec2 d; f16vec2 h; uint o[]; };
shared uint tile[COUNT * 2 + 1] = {};
vec3 bias = vec3(1, 2, 3);
const float weights[3] = {1, 2, 4};

float pick(vec3 v, int i, out int exponent) { return i < 3 ? frexp(v[i], exponent) : 0; }

void main()
{
    int exponent = 0, i = int(o[1]);
    uint carry, high;
    if (gl_GlobalInvocationID != uvec3(0))
        return;
    m[0] = inverse(transpose(m[1])) * outerProduct(bias, m[0][1]) * scale;
    bias[i % 3] = flag && i > 0 ? pick(refract(bias, m[1] * bias, 0.5), i, exponent) : weights[i % 3];
    umulExtended(uaddCarry(o[0], tile[COUNT], carry), o.length(), high, o[2]);
    o[3] = bitfieldInsert(carry, high, i, 3) + packSnorm4x8(bias.xyzz) + findMSB(exponent % i);
    d = mod(d, ldexp(1.0lf, i)) + unpackHalf2x16(packFloat2x16(smoothstep(h, h.yx, h * h)));
}
