"""The workloads of Workloads.java in JAX (jit) or PyTorch (eager). It answers as ModelWorker.java does."""

import functools
import math
import sys
import time

import numpy as np

from turns import serve


class Jax:
    def __init__(self):
        import jax

        jax.config.update("jax_default_matmul_precision", "highest")
        self.lax, self.nn, self.np = jax.lax, jax.nn, jax.numpy
        self.tensor, self.prepare, self.gradient = jax.numpy.asarray, jax.jit, jax.grad
        self.gelu = jax.nn.gelu

    def normalize(self, x, scale, shift):
        return self.nn.standardize(x, epsilon=1e-7) * scale + shift

    def convolve_and_pool(self, images, kernel):
        layout = ("NHWC", "HWIO", "NHWC")
        features = self.lax.conv_general_dilated(images, kernel, (1, 1), "VALID", dimension_numbers=layout)
        window = (1, 2, 2, 1)
        return self.lax.reduce_window(self.nn.relu(features), -math.inf, self.lax.max, window, window, "VALID")


class PyTorch:
    def __init__(self):
        import torch

        self.np, self.nn, self.tensor = torch, torch.nn.functional, torch.as_tensor
        self.gelu = functools.partial(self.nn.gelu, approximate="tanh")

    def prepare(self, step):
        return step

    def gradient(self, loss):
        def at(weights):
            leaves = [weight.detach().requires_grad_() for weight in weights]
            return self.np.autograd.grad(loss(leaves), leaves)

        return at

    def normalize(self, x, scale, shift):
        return self.nn.layer_norm(x, scale.shape, scale, shift, eps=1e-7)

    def convolve_and_pool(self, images, kernel):
        features = self.nn.conv2d(images.movedim(3, 1), kernel.permute(3, 2, 0, 1))
        return self.nn.max_pool2d(self.nn.relu(features), 2).movedim(1, 3)


class Workloads:
    """Each gives a step, the tensors that stay the same, and its first inputs."""

    PLACES = 256

    def __init__(self, library):
        self.k, self.drawn = library, 0

    def noise(self, scale, *dims):
        self.drawn += 1
        i = np.arange(math.prod(dims), dtype=np.float64)
        return self.k.tensor((scale * np.sin((i + self.drawn) * (i % 1021 + 1))).astype(np.float32).reshape(dims))

    def weights(self, *dims):
        return self.noise(1 / math.sqrt(math.prod(dims[:-1])), *dims)

    def layers(self, count, width, hidden):
        shapes = [(width, width)] * 4 + [(width, hidden), (hidden, width), (width,), (width,)]
        return [self.weights(*shape) for _ in range(count) for shape in shapes]

    def layer(self, x, w, heads, remember=lambda part, fresh: fresh, visible=None):
        k, (batch, tokens, width) = self.k, x.shape
        query, key, value = ((x @ w[i]).reshape(batch, tokens, heads, -1).swapaxes(1, 2) for i in range(3))
        scores = query @ remember(0, key).swapaxes(2, 3) * math.sqrt(heads / width)
        if visible is not None:
            scores = k.np.where(visible, scores, -1e30)
        attended = (k.nn.softmax(scores, -1) @ remember(1, value)).swapaxes(1, 2).reshape(x.shape)
        x = k.normalize(x + attended @ w[3], w[6], w[7])
        return k.normalize(x + k.gelu(x @ w[4]) @ w[5], w[6], w[7])

    def encoded(self, x, w, heads):
        for first in range(0, len(w), 8):
            x = self.layer(x, w[first:], heads)
        return x

    def decoder(self, count, width, hidden, heads, words):
        def step(fixed, inputs):
            (*w, table, unembedding, places), (word, place, *caches) = fixed, inputs
            x, here, visible = table[word], (places == place)[:, None], places <= place
            for i in range(count):

                def remember(part, fresh):
                    caches[2 * i + part] = self.k.np.where(here, fresh, caches[2 * i + part])
                    return caches[2 * i + part]

                x = self.layer(x, w[8 * i :], heads, remember, visible)
            return [x @ unembedding, *caches]

        fixed = [*self.layers(count, width, hidden), self.noise(1, words, width), self.weights(width, words)]
        caches = [self.noise(1, 1, heads, self.PLACES, width // heads) for _ in range(2 * count)]
        return step, [*fixed, self.k.tensor(np.arange(self.PLACES))], [self.k.tensor([[7]]), self.k.tensor(100), *caches]

    def training(self, weights, batch, logits):
        def step(fixed, w):
            x, labels = fixed
            slopes = self.k.gradient(lambda w: -(self.k.nn.log_softmax(logits(x, w), -1) * labels).mean())(w)
            return [slopes[0], *(weight + slope * -0.01 for weight, slope in zip(w, slopes))]

        labels = np.arange(len(batch))[:, None] % 10 == np.arange(10)
        return step, [batch, self.k.tensor(labels.astype(np.float32))], weights

    def named(self, name):
        k = self.k
        match name:
            case "decode-small":
                return self.decoder(5, 64, 172, 8, 512)
            case "decode-15m":
                return self.decoder(6, 288, 1152, 6, 16000)
            case "encode-minilm":
                return lambda w, x: [self.encoded(x[0], w, 12)], self.layers(6, 384, 1536), [self.noise(1, 4, 128, 384)]
            case "chain":
                return lambda _, x: [k.gelu(k.np.tanh(x[0]) * 1.5 + x[0])], [], [self.noise(1, 1 << 22)]
            case "train-mlp":
                weights = [self.weights(784, 128), self.weights(128, 10)]
                return self.training(weights, self.noise(1, 64, 784), lambda x, w: k.nn.relu(x @ w[0]) @ w[1])
            case "train-conv":
                weights = [self.weights(3, 3, 1, 16), self.weights(3, 3, 16, 32), self.weights(800, 10)]
                return self.training(
                    weights,
                    self.noise(1, 32, 28, 28, 1),
                    lambda x, w: functools.reduce(k.convolve_and_pool, w[:2], x).reshape(32, 800) @ w[2],
                )
            case "train-transformer":
                weights = [*self.layers(2, 128, 512), self.weights(128, 10)]
                return self.training(
                    weights, self.noise(1, 16, 64, 128), lambda x, w: self.encoded(x, w[:16], 4).mean(1) @ w[16]
                )


def runner(library, name):
    step, fixed, inputs = Workloads(library).named(name)
    step = library.prepare(step)

    def run():
        shown, *state = step(fixed, inputs)
        inputs[len(inputs) - len(state) :] = state
        return np.asarray(shown).copy()

    return run


def answer_requests(library):
    workloads, times, lengths = Workloads(library), [], 0
    weights = workloads.layers(6, 384, 1536)
    step = library.prepare(lambda w, x: workloads.encoded(x, w, 12).mean(1))
    for request in range(600):
        x = workloads.noise(1, 1 + request * request % 7 % 4, 5 + request * 37 % 124, 384)
        began = time.perf_counter_ns()
        answer = np.asarray(step(weights, x)).copy()
        times.append(time.perf_counter_ns() - began)
        lengths += math.sqrt(np.square(answer, dtype=np.float64).sum())
    print("=", sum(times), max(times[1:]), lengths, flush=True)


library = {"jax": Jax, "pytorch": PyTorch}[sys.argv[1]]()
if len(sys.argv) > 2:
    answer_requests(library)
else:
    serve(lambda model: runner(library, model))
