"""What the recipes for Keras 2 and Keras 3 share."""
import keras
import numpy as np

random = np.random.default_rng(0)


def floats(*shape):
    return random.standard_normal(shape, dtype="float32")


def integers(below, *shape):
    return random.integers(0, below, shape, dtype="int32")


def tokens():
    return np.array([[5, 2, 0, 0], [1, 8, 4, 7], [6, 0, 0, 0]], "int32")


def leaves(tree):
    if isinstance(tree, dict):
        return [tree[key] for key in sorted(tree)]
    return list(tree) if isinstance(tree, (list, tuple)) else [tree]


def shaped_like(structure, arrays):
    if isinstance(structure, dict):
        return dict(zip(sorted(structure), arrays))
    return arrays if len(arrays) > 1 else arrays[0]


def trained(model, inputs, optimizer=None):
    """Gives a model the mean squared error from random targets."""
    outputs = leaves(model.predict_on_batch(shaped_like(None, inputs)))
    model.compile(optimizer or keras.optimizers.SGD(0.02, momentum=0.5), ["mse"] * len(outputs))
    return model, inputs, [floats(*output.shape) for output in outputs]


def side_by_side(data, *branches):
    """One output for each layer, or for each list of layers in turn."""
    x = keras.Input(data.shape[1:])
    outputs = []
    for branch in branches:
        y = x
        for layer in leaves(branch):
            y = layer(y)
        outputs.append(y)
    return trained(keras.Model(x, outputs), [data])
