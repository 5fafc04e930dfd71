"""Answers for linear algebra and images, where Keras has none or leaves a choice open."""

from .keras_oracle import FLAT, OWN, jax, jnp, keras, np


def phases(columns):
    """LINALG-4: each column's first large element is positive."""
    sizes = abs(columns)
    first = jnp.argmax(sizes > 0.73 * sizes.max(-2, keepdims=True), -2, keepdims=True)
    chosen = jnp.take_along_axis(columns, first, -2)
    return abs(chosen) / chosen


def qr(x, mode="reduced"):
    # Q of a wide matrix is that of its first columns, which JAX can differentiate.
    q, r = jnp.linalg.qr(x[..., : x.shape[-2]], mode)
    r = jnp.concatenate([r, q.conj().mT @ x[..., x.shape[-2] :]], -1)
    signs = jnp.sign(jnp.diagonal(r, 0, -2, -1))
    return q * signs[..., None, :], r / signs[..., None]


def svd(x, **options):
    u, s, vh = jnp.linalg.svd(x, **options)
    return u * phases(u), s, vh / phases(u).mT


def eigh(x):
    w, v = jnp.linalg.eigh(x)
    return w, v * phases(v)


def eig(x):
    w, v = np.linalg.eig(np.asarray(x, complex))
    order = np.argsort(w.real + 0.0137 * w.imag)
    return w[order], (v * phases(v))[:, order]


def elastic(images, key, alpha, sigma):
    noise = jax.random.normal(key, (1, *images.shape[:2], 2), float)
    size = int(6 * sigma) | 1
    shifts = (
        keras.ops.image.gaussian_blur(noise, (size, size), (sigma, sigma), "channels_last")[0]
        * alpha
        * sigma
    )
    places = np.indices(images.shape[:2]) + jnp.moveaxis(shifts, 2, 0)
    return keras.ops.image.map_coordinates(images[..., 0], places, 1, "reflect")[..., None]


OWN |= {
    "qr": qr,
    "svd": svd,
    "eigh": eigh,
    "eig": eig,
    "image.elastic_transform": elastic,
    "logdet": lambda x: jnp.linalg.slogdet(x)[1],
    "solve": lambda a, b: jnp.linalg.solve(a, b[..., None])[..., 0],
}
FLAT |= {"eig", "matrix_rank", "lu_factor", "image.affine_transform", "image.perspective_transform"}
