"""The named kernels in mpmath, straight from their definitions."""

import mpmath as mp


def network(family, depth, cosine):
    covariance = tangent = cosine
    for _ in range(depth):
        angle = mp.acos(max(min(covariance, 1), -1))
        covariance = (mp.sin(angle) + (mp.pi - angle) * covariance) / mp.pi
        tangent = tangent * (mp.pi - angle) / mp.pi + covariance
    return tangent / (depth + 1) if family == "ntk" else covariance


def matern(nu, r):
    if nu == mp.inf:
        return mp.exp(-r * r / 2)
    x = mp.sqrt(2 * mp.mpf(nu)) * r
    if nu % 1 == 0.5:
        p = int(nu)
        terms = (mp.binomial(p, i) / mp.ff(2 * p, i) * (2 * x) ** i for i in range(p + 1))
        return mp.exp(-x) * mp.fsum(terms)
    return 2 * (x / 2) ** nu * mp.besselk(nu, x) / mp.gamma(nu) if x else mp.mpf(1)


def on_sphere(kernel):
    """A named kernel as a function of the cosine."""
    if hasattr(kernel, "depth"):
        return lambda s: network(kernel.family, kernel.depth, s)
    return lambda s: matern(kernel.nu, mp.sqrt(2 - 2 * s) / kernel.scale)


def cosine(x, y):
    x, y = [mp.mpf(v) for v in x], [mp.mpf(v) for v in y]
    return max(min(mp.fdot(x, y) / mp.sqrt(mp.fdot(x, x) * mp.fdot(y, y)), 1), -1)
