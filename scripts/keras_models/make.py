#!/usr/bin/env python3
"""Makes the files that the keras module's tests read, and checks the files that those tests save.

    make.py [PATTERN]    with Keras 3 on JAX, and again with Keras 2.15 on TensorFlow
    make.py --check      with Keras 3, after mvn -pl keras -am test

For each model there is its file, and an .npz with its inputs (x0, ...), targets (t0, ...) and what Keras made of them.
"""
import os
import re
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

os.environ.setdefault("KERAS_BACKEND", "jax")
import keras
import numpy as np

import common
from common import floats, leaves, shaped_like

MODULE = Path(__file__).parents[2] / "keras"
OLD = keras.__version__.startswith("2")
ARCHIVE = MODULE / "src/test/resources/io/isomer/keras" / ("keras2.zip" if OLD else "keras3.zip")


def packed(model, inputs, targets):
    structures = (getattr(model, name, None) for name in ("_inputs_struct", "_outputs_struct"))
    return [shaped_like(structure, arrays) if arrays else None for structure, arrays in zip(structures, (inputs, targets))]


def predictions(model, x, prefix):
    return {f"{prefix}{i}": np.asarray(y, "float32") for i, y in enumerate(leaves(model.predict_on_batch(x)))}


def losses(model, x, y, steps):
    results = []
    for _ in range(steps):
        model.reset_metrics()
        results.append(model.train_on_batch(x, y, return_dict=True)["loss"])
    return np.array(results, "float64")


def make(name, recipe, folder):
    keras.backend.clear_session()
    keras.utils.set_random_seed(0)
    common.random = np.random.default_rng(0)
    model, inputs, targets = recipe()
    # A weight that is all zeros or ones could be mixed up with another.
    for weight in model.weights:
        if not re.search("count|state", weight.name):
            weight.assign(np.asarray(weight) * (1 + 0.1 * floats(*weight.shape)) + 0.05 * floats(*weight.shape))
    for layer in model.layers:
        if hasattr(layer, "finalize_state"):
            layer.finalize_state()
    x, y = packed(model, inputs, targets)
    if targets:
        losses(model, x, y, 1)
    file = folder / (name + (".h5" if OLD and not name.endswith("_zip") else ".keras"))
    model.save(file)
    arrays = {f"x{i}": each for i, each in enumerate(inputs)} | {f"t{i}": each for i, each in enumerate(targets)} | predictions(model, x, "y")
    if targets:
        if name == "every_metric":
            arrays["sample_weights"] = abs(floats(len(inputs[0])))
        logs = model.evaluate(x, y, sample_weight=arrays.get("sample_weights"), batch_size=10, verbose=0, return_dict=True)
        arrays |= {f"log {key}": np.float64(value) for key, value in logs.items()}
        arrays |= {"losses": losses(model, x, y, 3)} | predictions(model, x, "tuned")
        arrays["later_losses"] = losses(model, x, y, 2)
    np.savez(folder / f"{name}.npz", **arrays)


def make_all(pattern):
    recipes = __import__("recipes2" if OLD else "recipes").RECIPES
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if pattern and ARCHIVE.exists():
            zipfile.ZipFile(ARCHIVE).extractall(folder)
        for name, recipe in recipes.items():
            if re.search(pattern, name):
                print(name, flush=True)
                make(name, recipe, folder)
        with zipfile.ZipFile(ARCHIVE, "w") as archive:
            for file in sorted(folder.iterdir()):
                archive.writestr(zipfile.ZipInfo(file.name), file.read_bytes(), zipfile.ZIP_DEFLATED, 9)


def check(pattern):
    """Keras must go on from each saved file as Isomer did."""
    faults = 0
    for file in sorted(each for each in (MODULE / "target/saved").glob("*.keras") if pattern in each.name):
        expected = dict(np.load(file.with_suffix(".npz")))
        inputs, targets = ([expected.pop(key) for key in list(expected) if re.fullmatch(letter + r"\d+", key)] for letter in "xt")
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Skipping variable loading")
            model = keras.saving.load_model(file)
        x, y = packed(model, inputs, targets)
        got = predictions(model, x, "y") | ({"losses": losses(model, x, y, 2)} if targets else {})
        if file.stem.startswith("old_transfer"):
            # Keras 3 does not obey its training=False.
            del expected["losses"]
        tolerance = 3e-2 if "mixed" in file.name else 1e-3
        wrong = [key for key, value in expected.items() if not abs(got[key] - value).max() <= tolerance * abs(value).max()]
        print(file.stem, f"differs in {wrong}" if wrong else "agrees", flush=True)
        faults += bool(wrong)
    return faults


if __name__ == "__main__":
    arguments = sys.argv[1:] + ["", ""]
    sys.exit(check(arguments[1]) if arguments[0] == "--check" else make_all(arguments[0]))
