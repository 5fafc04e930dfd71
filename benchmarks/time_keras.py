"""time_keras.py BACKEND FOLDER: times Keras, as KerasWorker times Isomer.

The first worker to be asked for a model saves it and its data in the folder, and the others load those.
"""
import os
import sys
from pathlib import Path

BACKEND, FOLDER = sys.argv[1], Path(sys.argv[2])
os.environ["KERAS_BACKEND"] = BACKEND
import keras
import numpy as np
from keras import layers as L

from turns import serve

BATCH = 64
random = np.random.default_rng(0)


def mlp():
    return keras.Sequential([keras.Input((784,)), L.Dense(256, "relu"), L.Dense(128, "relu"), L.Dense(10, "softmax")]), 8192


def conv():
    layers = [L.Conv2D(16, 3, activation="relu"), L.MaxPooling2D(), L.Conv2D(32, 3), L.BatchNormalization(), L.ReLU(), L.MaxPooling2D()]
    return keras.Sequential([keras.Input((28, 28, 1)), *layers, L.Flatten(), L.Dense(10, "softmax")]), 1024


def lstm():
    return keras.Sequential([keras.Input((64,), dtype="int32"), L.Embedding(1000, 64), L.LSTM(128), L.Dense(10, "softmax")]), 512


def transformer():
    tokens = keras.Input((64,), dtype="int32")
    x = L.Embedding(1000, 64)(tokens)
    for _ in range(2):
        x = L.LayerNormalization()(x + L.MultiHeadAttention(4, 16)(x, x))
        x = L.LayerNormalization()(x + L.Dense(64)(L.Dense(256, "gelu")(x)))
    return keras.Model(tokens, L.Dense(10, "softmax")(L.GlobalAveragePooling1D()(x))), 256


def save(name, file):
    keras.utils.set_random_seed(0)
    if name == "resnet50":
        keras.applications.ResNet50(weights=None).save(file)
        return
    model, rows = globals()[name]()
    model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
    model.save(file)
    shape = (rows, *model.inputs[0].shape[1:])
    x = random.integers(0, 1000, shape, dtype="int32") if model.inputs[0].dtype == "int32" else random.random(shape, dtype="float32")
    np.savez(file.with_suffix(".npz"), x=x, y=random.integers(0, 10, rows, dtype="int32"))


def work(row):
    task, name = row.split("-")
    file = FOLDER / f"{name}.keras"
    if not file.exists():
        save(name, file)
    if task == "load":
        return lambda: keras.saving.load_model(file).weights[-2].numpy()
    model, data = keras.saving.load_model(file), dict(np.load(file.with_suffix(".npz")))
    if task == "predict":
        return lambda: model.predict(data["x"], BATCH, verbose=0)
    return lambda: np.array(model.fit(data["x"], data["y"], BATCH, shuffle=False, verbose=0).history["loss"])


serve(work)
