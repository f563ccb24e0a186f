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

/* clang-format on */

#endif
