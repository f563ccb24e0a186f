/* Written by tools/coefficients/fit.py. Lowest power first. */
#ifndef LB_IMPL_COEFFICIENTS_H
#define LB_IMPL_COEFFICIENTS_H

/* clang-format off */

/* erfinv(x) / x in x^2: the Maclaurin series, rounded. */
static const float lb_erfinv_series[] = {
    0x1.c5bf8ap-1f,
    0x1.db29fcp-3f,
    0x1.053c2cp-3f,
    0x1.62847cp-4f,
    0x1.0a1318p-4f,
    0x1.a7c85cp-5f,
    0x1.5eeb1ep-5f,
    0x1.2aba98p-5f,
    0x1.0398aap-5f,
    0x1.ca6f48p-6f,
    0x1.99f708p-6f,
    0x1.7270a4p-6f,
    0x1.519f1ap-6f,
    0x1.35f4c2p-6f,
    0x1.1e5536p-6f,
    0x1.09efdap-6f,
    0x1.f0508p-7f,
    0x1.d10dc6p-7f,
    0x1.b55dcep-7f,
    0x1.9cae2cp-7f,
    0x1.8689eap-7f,
    0x1.729284p-7f,
    0x1.607acap-7f,
    0x1.500316p-7f,
};

/* (ln(1 + m) - m + m^2 / 2) / m^3.
 * Relative error 2^-23.5 on [-0.2929, 0.4142]. */
static const float lb_log1p_tail[] = {
    0x1.555554p-2f,
    -0x1.000002p-2f,
    0x1.999d5ap-3f,
    -0x1.55591p-3f,
    0x1.23cffep-3f,
    -0x1.fd55a2p-4f,
    0x1.df31bp-4f,
    -0x1.d3d314p-4f,
    0x1.1914ep-4f,
};

/* 8 (asin(x) - x) / x^3 - 1 in x^2.
 * Relative error 2^-23.6 on [0, 0.25]. */
static const float lb_asin_tail[] = {
    0x1.555554p-2f,
    0x1.333414p-1f,
    0x1.6d62f8p-2f,
    0x1.fce862p-3f,
    0x1.1bf728p-3f,
    0x1.11934cp-2f,
};

/* asin(x) / x in sqrt(1 - x^2).
 * Relative error 2^-43.5 on [0, 1.0]. */
static const double lb_asin_ratio_top[] = {
    0x1.921fb54442aeep+0,
    0x1.61230c7a4477cp+1,
    0x1.859f1371579a4p+0,
    0x1.22d02bfd3b05ep-2,
    0x1.906431c379b79p-7,
};
static const double lb_asin_ratio_bottom[] = {
    0x1.p+0,
    0x1.324d2000b5a36p+1,
    0x1.fe091b2054facp+0,
    0x1.5aa9c52f3bd12p-1,
    0x1.551094322fe18p-4,
    0x1.20dc20f06cf6ap-9,
};

/* ln((1 + s) / (1 - s)) / s in s^2.
 * Relative error 2^-45.1 on [0, 0.02944]. */
static const double lb_log_ratio[] = {
    0x1.fffffffffff12p+0,
    0x1.5555555671952p-1,
    0x1.9999962b6360dp-2,
    0x1.2494385b6bfc3p-2,
    0x1.c620dc0cd8116p-3,
    0x1.9193de765d73cp-3,
};

/* ndtri(p) / (p - 1/2) in p (1 - p).
 * Relative error 2^-41.6 on [0.0079, 0.25]. */
static const double lb_ndtri_centre_top[] = {
    0x1.d81c310dfa95bp+2,
    0x1.ad37632eeb69fp+13,
    0x1.3434b39f5341bp+22,
    0x1.1c5bfca0f7d8fp+29,
    0x1.91bfa2b01dd8cp+34,
    0x1.ce27b20967313p+38,
    0x1.ac27ab0fb3b05p+41,
    0x1.23bd2bbefdb54p+43,
    0x1.cb57ccb6f6145p+42,
    0x1.7b6bcefbda1dcp+39,
};
static const double lb_ndtri_centre_bottom[] = {
    0x1.p+0,
    0x1.183641f3990f2p+11,
    0x1.d03363b7315dbp+19,
    0x1.eb862cb2d390bp+26,
    0x1.926472a3774cdp+32,
    0x1.123fa7ca9207bp+37,
    0x1.39075e6c939a1p+40,
    0x1.19cf9f497a1f4p+42,
    0x1.539ab7a755eacp+42,
    0x1.6040a1fd9ba3bp+40,
};

/* -ndtri(p) in sqrt(-ln p) - 2.125.
 * Relative error 2^-44.0 on [0, 8.04]. */
static const double lb_ndtri_tail_top[] = {
    0x1.25728026be1f6p+1,
    0x1.0cd6ff48da95p+2,
    0x1.68305a7ce26dp+1,
    0x1.c64a95839b1b1p-1,
    0x1.1bcf2b34e2f34p-3,
    0x1.49a00d453db6ep-7,
    0x1.0da4b46ea067cp-12,
};
static const double lb_ndtri_tail_bottom[] = {
    0x1.p+0,
    0x1.20f0cb8011979p+0,
    0x1.d8feeda17f57bp-2,
    0x1.58e55cfda39a9p-4,
    0x1.b8f2450207c3fp-8,
    0x1.7d4c86f609e51p-13,
    0x1.215b34aaaaa23p-33,
};

/* -ndtri(t) in d = t - centre, for each quarter of a binade from 2^-7 to 1/2.
 * The rows are the centre, the heads of the first two coefficients, and then
 * all that is left of each. The last column is for 1/2 itself. */
static const float lb_ndtri_pieces[][32] = {
    {0x1.2p-7f, 0x1.6p-7f, 0x1.ap-7f, 0x1.ep-7f, 0x1.2p-6f, 0x1.6p-6f, 0x1.ap-6f, 0x1.ep-6f,
     0x1.2p-5f, 0x1.6p-5f, 0x1.ap-5f, 0x1.ep-5f, 0x1.2p-4f, 0x1.6p-4f, 0x1.ap-4f, 0x1.ep-4f,
     0x1.2p-3f, 0x1.6p-3f, 0x1.ap-3f, 0x1.ep-3f, 0x1.2p-2f, 0x1.6p-2f, 0x1.ap-2f, 0x1.p-1f,
     0x1.p-1f},
    {0x1.2febe8p+1f, 0x1.26518p+1f, 0x1.1e21d4p+1f, 0x1.16f8d4p+1f, 0x1.0da39p+1f, 0x1.0312ep+1f,
     0x1.f40d06p+0f, 0x1.e4279ap+0f, 0x1.cf551ap+0f, 0x1.b79c44p+0f, 0x1.a327c2p+0f, 0x1.91128p+0f,
     0x1.79352cp+0f, 0x1.5dbf88p+0f, 0x1.45cf94p+0f, 0x1.306d14p+0f, 0x1.13d81p+0f, 0x1.e4c094p-1f,
     0x1.a938b8p-1f, 0x1.72f38cp-1f, 0x1.288402p-1f, 0x1.9be77p-2f, 0x1.e5ca38p-3f, 0x0.p+0f,
     0x0.p+0f},
    {-0x1.500ac6p+5f, -0x1.1a0078p+5f, -0x1.e7dedap+4f, -0x1.af32dcp+4f, -0x1.70d242p+4f,
     -0x1.3703fap+4f, -0x1.0e3a3ap+4f, -0x1.dfa564p+3f, -0x1.9c9ef8p+3f, -0x1.5e699p+3f,
     -0x1.32761ap+3f, -0x1.11ac14p+3f, -0x1.db0752p+2f, -0x1.97ec4p+2f, -0x1.68937p+2f,
     -0x1.45579ap+2f, -0x1.1eac3ep+2f, -0x1.f648d4p+1f, -0x1.c4fa4cp+1f, -0x1.a124a2p+1f,
     -0x1.7b6daap+1f, -0x1.5be282p+1f, -0x1.4a00bap+1f, -0x1.40d932p+1f, -0x1.40d932p+1f},
    {0x1.4038dcp-26f, 0x1.ed0096p-24f, -0x1.d3af2p-24f, -0x1.23ac6cp-25f, 0x1.e7d42ap-25f,
     0x1.c0884p-24f, -0x1.e5db48p-27f, -0x1.24a5b2p-25f, -0x1.f4e214p-25f, -0x1.e71518p-25f,
     -0x1.9066e6p-26f, 0x1.a05c52p-25f, -0x1.6801c8p-27f, 0x1.0dfa24p-25f, 0x1.93b5a2p-32f,
     -0x1.aca646p-25f, -0x1.2d432p-25f, 0x1.f0cbb4p-30f, 0x1.93752cp-26f, 0x1.3a5344p-26f,
     0x1.83cc2ap-26f, 0x1.daf724p-27f, 0x1.86ffcp-30f, 0x0.p+0f, 0x0.p+0f},
    {-0x1.6ea708p-20f, -0x1.a89712p-28f, 0x1.ed98bep-25f, -0x1.69fbeap-23f, -0x1.4dea84p-21f,
     0x1.0e3c7ap-21f, -0x1.043fbp-23f, -0x1.71055p-28f, 0x1.8370c2p-22f, -0x1.44ed2cp-22f,
     -0x1.dc96fcp-22f, -0x1.2376b2p-22f, 0x1.c47e64p-23f, 0x1.9d556ap-24f, 0x1.da8ba2p-24f,
     -0x1.db420ep-25f, 0x1.d70bd6p-23f, 0x1.1662b6p-24f, -0x1.543dacp-25f, -0x1.375b9cp-24f,
     0x1.410756p-25f, 0x1.13c5ecp-24f, 0x1.996becp-24f, 0x1.abad8ap-31f, 0x1.abad8ap-31f},
    {0x1.05d77cp+11f, 0x1.65246ep+10f, 0x1.03cc4cp+10f, 0x1.8bbc66p+9f, 0x1.17d634p+9f,
     0x1.7e6416p+8f, 0x1.1696a8p+8f, 0x1.a8e636p+7f, 0x1.2cec48p+7f, 0x1.9bd436p+6f, 0x1.2c579ep+6f,
     0x1.ca5b7p+5f, 0x1.44b2c8p+5f, 0x1.bc04ep+4f, 0x1.432ef4p+4f, 0x1.ebae2p+3f, 0x1.59e7a2p+3f,
     0x1.d287a4p+2f, 0x1.4cd5c6p+2f, 0x1.ec7792p+1f, 0x1.45af48p+1f, 0x1.7c53bp+0f, 0x1.939f02p-1f,
     0x1.2ee7fap-21f, 0x1.2ee7fap-21f},
    {-0x1.28265ap+17f, -0x1.4a0c28p+16f, -0x1.95d584p+15f, -0x1.0b9ca2p+15f, -0x1.3afb5p+14f,
     -0x1.5fae2ap+13f, -0x1.b11fcp+12f, -0x1.1e02fp+12f, -0x1.5144e4p+11f, -0x1.796102p+10f,
     -0x1.d1a784p+9f, -0x1.340462p+9f, -0x1.6c0fbcp+8f, -0x1.98833p+7f, -0x1.f97194p+6f,
     -0x1.4f434cp+6f, -0x1.8e10a6p+5f, -0x1.c2020ep+4f, -0x1.193928p+4f, -0x1.7a6484p+3f,
     -0x1.d030c6p+2f, -0x1.1b7068p+2f, -0x1.96b73p+1f, -0x1.4ffa7p+1f, -0x1.4ffa7p+1f},
    {0x1.7fbb32p+23f, 0x1.5d9b08p+22f, 0x1.6b7b7ep+21f, 0x1.9f2f48p+20f, 0x1.96e114p+19f,
     0x1.7352aep+18f, 0x1.82a0fp+17f, 0x1.ba32a4p+16f, 0x1.b21872p+15f, 0x1.8cf08ap+14f,
     0x1.9e0088p+13f, 0x1.da3674p+12f, 0x1.d26e82p+11f, 0x1.ab713cp+10f, 0x1.bea0d4p+9f,
     0x1.002d92p+9f, 0x1.f8cf88p+7f, 0x1.cf23eap+6f, 0x1.e3a14cp+5f, 0x1.147bcap+5f, 0x1.0ca5bcp+4f,
     0x1.d2822ap+2f, 0x1.9a1ad2p+1f, 0x1.d21e06p-8f, 0x1.d21e06p-8f},
    {-0x1.0edee2p+30f, -0x1.91db4cp+28f, -0x1.607b52p+27f, -0x1.5c3e7p+26f, -0x1.1e9888p+25f,
     -0x1.a9de98p+23f, -0x1.76105ep+22f, -0x1.7205ap+21f, -0x1.31011p+20f, -0x1.c612cp+18f,
     -0x1.8f7ba4p+17f, -0x1.8bbb76p+16f, -0x1.46ccccp+15f, -0x1.e793a8p+13f, -0x1.adc302p+12f,
     -0x1.aa6f2p+11f, -0x1.60ec56p+10f, -0x1.07ff96p+9f, -0x1.d2b8aap+7f, -0x1.d0c8cp+6f,
     -0x1.844178p+5f, -0x1.2c74eap+4f, -0x1.27313ap+3f, -0x1.63888p+2f, -0x1.63888p+2f},
    {0x1.8b53a6p+36f, 0x1.df8cap+34f, 0x1.63bce8p+33f, 0x1.30793ap+32f, 0x1.a1a4aep+30f,
     0x1.fb6382p+28f, 0x1.78e2a8p+27f, 0x1.42f358p+26f, 0x1.bbb048p+24f, 0x1.0dfdfcp+23f,
     0x1.91b67ep+21f, 0x1.58b188p+20f, 0x1.da715p+18f, 0x1.214c02p+17f, 0x1.af325ap+15f,
     0x1.7291a4p+14f, 0x1.ff2a9ep+12f, 0x1.386348p+11f, 0x1.d26e66p+9f, 0x1.914b18p+8f,
     0x1.14a558p+7f, 0x1.4cc002p+5f, 0x1.c691a8p+3f, 0x1.85187p+1f, 0x1.85187p+1f},
};

/* clang-format on */

#endif
