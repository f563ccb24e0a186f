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

/* (asin(x) / x - 1) / w in w = x^2.
 * Relative error 2^-37.6 on [0, 0.25]. */
static const double lb_asin_fast[] = {
    0x1.555555555ba9ap-3,
    0x1.3333331332fe9p-4,
    0x1.6db6f5e9bf0dap-5,
    0x1.f1beb9be08eadp-6,
    0x1.6f347fb21de11p-6,
    0x1.14eeed01bebe2p-6,
    0x1.144d895e96c1cp-6,
    0x1.17c3af20ea32ep-10,
    0x1.d07040ca4cd37p-6,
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

/* ndtri(p) / (p - 1/2) in w = -ln(4 p (1 - p)).
 * Relative error 2^-41.5 on [0, 6.25]. */
static const double lb_ndtri_near_top[] = {
    0x1.40d931ff62c11p+1,
    0x1.42b855767f43ep+0,
    0x1.4e131c87fba99p-2,
    0x1.ca46d6aa146fdp-5,
    0x1.b6776f4762a7bp-8,
    0x1.18a4f8b581df7p-11,
    0x1.911b6ff8e9ac9p-16,
    0x1.b1f38ff67b7p-23,
};
static const double lb_ndtri_near_bottom[] = {
    0x1.p+0,
    0x1.edcee95ad4c91p-3,
    0x1.ba56bb6d5256cp-5,
    0x1.f6ecb05508dd7p-8,
    0x1.81f6880c1ce37p-11,
    0x1.7c4bc4cf560e8p-15,
    0x1.2f32ce53bdd49p-20,
};

/* The same in sqrt(w) - 5/2.
 * Relative error 2^-44.1 on [0, 7.6]. */
static const double lb_ndtri_far_top[] = {
    0x1.a6d9ed65cf5bbp+2,
    0x1.2e8266481e16cp+3,
    0x1.4c7ba9324c411p+3,
    0x1.01461f02cffa6p+3,
    0x1.4a31ade3f131ap+2,
    0x1.5dee24a0b1802p+1,
    0x1.3ac966d25904dp+0,
    0x1.d1c2d54d065abp-2,
    0x1.34dfd7d669726p-3,
    0x1.1c0592f0fb663p-5,
    0x1.53212173d7d7cp-9,
};
static const double lb_ndtri_far_bottom[] = {
    0x1.p+0,
    0x1.02a347827bcd5p+0,
    0x1.21f70931e82c4p+0,
    0x1.7a343008e60e1p-1,
    0x1.d5ac6d7410e44p-2,
    0x1.c08210fd2e5cp-3,
    0x1.74c208f86b47cp-4,
    0x1.e8400b7e7db18p-6,
    0x1.475b02036c525p-7,
    0x1.df72204834297p-11,
    0x1.a451786f859ap-29,
};

/* clang-format on */

#endif
