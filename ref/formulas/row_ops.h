/* The ops over rows and matrices. An entry here is the whole op, and a function of every formula.
 */
#ifndef LB_REF_FORMULAS_ROW_OPS_H
#define LB_REF_FORMULAS_ROW_OPS_H

/* An entry has the op's name; the number of its inputs, and their names; its signature; what its
 * result is, which engine/ops/ reads; its parameter, if it has one, and PyTorch's default; and its
 * formula, in x, y and z. The order of the formula's steps sets the band.
 *
 * Last comes the gradient of each input, from that of the result, `grad`. It is the textbook's,
 * with `stored` around what a backward pass may keep from the forward one. Otherwise it follows
 * from the formula.
 *
 * A result is a FLOAT; a NUMBER, which integers give too; a TRUTH; or a POSITION. */
#define LB_ROW_OPS(ROW)                                                                            \
    ROW(sum, 1, (x), "(n)->()", NUMBER, NULL, NULL, "_sum(x)", SLOPE("_spread(grad, x)"))          \
    ROW(mean, 1, (x), "(n)->()", NUMBER, NULL, NULL, "_mean_sum(x)/_count(x)",                     \
        SLOPE("_spread(grad/_count(x), x)"))                                                       \
    ROW(prod, 1, (x), "(n)->()", NUMBER, NULL, NULL, "_prod(x)",                                   \
        SLOPE("grad*_others(x, stored(prod(where(x == 0, 1, x))), sum(where(x == 0, 1, 0)))"))     \
    ROW(amax, 1, (x), "(n)->()", NUMBER, NULL, NULL, "_amax(x)",                                   \
        SLOPE("grad*_share(where(x == amax(x), 1, 0))"))                                           \
    ROW(amin, 1, (x), "(n)->()", NUMBER, NULL, NULL, "-amax(-x)", AS_WRITTEN)                      \
    ROW(all, 1, (x), "(n)->()", TRUTH, NULL, NULL, "amin(where(x == 0, 0, 1))", AS_WRITTEN)        \
    ROW(any, 1, (x), "(n)->()", TRUTH, NULL, NULL, "amax(where(x == 0, 0, 1))", AS_WRITTEN)        \
    ROW(argmax, 1, (x), "(n)->()", POSITION, NULL, NULL, "_argmax(x)", AS_WRITTEN)                 \
    ROW(argmin, 1, (x), "(n)->()", POSITION, NULL, NULL, "argmax(-x)", AS_WRITTEN)                 \
    ROW(cumsum, 1, (x), "(n)->(n)", NUMBER, NULL, NULL, "_cumsum(x)",                              \
        SLOPE("_cumsum_back(where(abs(grad) < inf, grad, 0)) + _odd_back(grad)"))                  \
    ROW(var, 1, (x), "(n)->()", FLOAT, "correction", "1",                                          \
        "_squares(x)/max(_count(x) - correction, 0)",                                              \
        SLOPE("grad*2/max(_count(x) - correction, 0)*(x - stored(mean(x)))"))                      \
    ROW(std, 1, (x), "(n)->()", FLOAT, "correction", "1", "sqrt(var(x, correction))",              \
        SLOPE("grad/stored(std(x, correction))/max(_count(x) - correction, 0)*(x - "               \
              "stored(mean(x)))"))                                                                 \
    ROW(dot, 2, (a, b), "(n),(n)->()", NUMBER, NULL, NULL, "sum(x*y)", AS_WRITTEN)                 \
    ROW(norm, 1, (x), "(n)->()", FLOAT, NULL, NULL, "sqrt(sum(x^2))",                              \
        SLOPE("grad*x/stored(norm(x))"))                                                           \
    ROW(softmax, 1, (x), "(n)->(n)", FLOAT, NULL, NULL, "_weights(x)/sum(_weights(x))",            \
        SLOPE("stored(softmax(x))*(grad - sum(grad*stored(softmax(x))))"))                         \
    ROW(log_softmax, 1, (x), "(n)->(n)", FLOAT, NULL, NULL,                                        \
        "x - _shift(x) - log(sum(_weights(x)))",                                                   \
        SLOPE("grad - exp(stored(log_softmax(x)))*sum(grad)"))                                     \
    ROW(logsumexp, 1, (x), "(n)->()", FLOAT, NULL, NULL,                                           \
        "where(abs(_shift(x)) == inf, _or_nan(_shift(x)), _shift(x) + log(sum(_weights(x))))",     \
        SLOPE("grad*exp(x - stored(logsumexp(x)))"))                                               \
    ROW(cross_entropy, 2, (x, target), "(n),()->()", FLOAT, NULL, NULL,                            \
        "where(0 <= y < _count(x), -sum(where(_column(x) == y, log_softmax(x), 0)), "              \
        "where(y == -100, 0, nan))",                                                               \
        AS_WRITTEN)                                                                                \
    ROW(rms_norm, 2, (x, w), "(n),(n)->(n)", FLOAT, "eps", "_epsilon(x)",                          \
        "stored(x/sqrt(mean(x^2) + eps))*y",                                                       \
        SLOPE("_rms_scale(x, eps)*_less_along(stored(grad*y), _rms_normed(x, eps))",               \
              "stored(grad*_rms_normed(x, eps))"))                                                 \
    ROW(layer_norm, 3, (x, w, b), "(n),(n),(n)->(n)", FLOAT, "eps", "1e-5",                        \
        "(x - mean(x))/sqrt(_squares(x)/_count(x) + eps)*y + z",                                   \
        SLOPE("_layer_scale(x, eps)*(_less_along(stored(grad*y), _layer_normed(x, eps)) - "        \
              "mean(stored(grad*y)))",                                                             \
              "stored(grad*_layer_normed(x, eps))", "grad"))                                       \
    ROW(matmul, 2, (a, b), "(m,k),(k,n)->(m,n)", NUMBER, NULL, NULL, "_matmul(x, y)",              \
        SLOPE("grad @ transpose(y)", "transpose(x) @ grad"))                                       \
    ROW(linear, 3, (x, w, b), "(m,k),(n,k),(n)->(m,n)", NUMBER, NULL, NULL,                        \
        "x @ transpose(y) + z", AS_WRITTEN)                                                        \
    ROW(attention, 3, (q, k, v), "(l,d),(s,d),(s,e)->(l,e)", FLOAT, "scale", "1/sqrt(_count(x))",  \
        "stored(softmax(scores(x, y, scale))) @ z", AS_WRITTEN)

#endif
