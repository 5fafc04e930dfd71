#!/usr/bin/env python3
"""Trains the digits example's model in Keras, and saves it with its data and held-out outputs.

The images are the test set of "Optical Recognition of Handwritten Digits" (E. Alpaydin and
C. Kaynak, UCI Machine Learning Repository), as scikit-learn ships it. Install
scripts/requirements.txt first.
"""

import os
from pathlib import Path

os.environ["KERAS_BACKEND"] = "jax"

import keras
import numpy as np
from keras import layers
from safetensors.numpy import save_file
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

FOLDER = Path(__file__).parent.parent / "examples/src/main/resources/io/isomer/examples"
CREDIT = "Optical Recognition of Handwritten Digits, by E. Alpaydin and C. Kaynak (UCI)"


def build_model():
    images = keras.Input((8, 8, 1))
    features = layers.Conv2D(16, 3, padding="same", activation="relu", name="conv")(images)
    tokens = layers.Reshape((16, 16))(layers.MaxPooling2D(2)(features))
    attended = layers.MultiHeadAttention(num_heads=2, key_dim=8, name="attention")(tokens, tokens)
    normalised = layers.LayerNormalization(epsilon=1e-3, name="norm")(tokens + attended)
    flat = layers.Dropout(0.3)(layers.Flatten()(normalised))
    return keras.Model(images, layers.Dense(10, activation="softmax", name="dense")(flat))


def main():
    keras.utils.set_random_seed(0)
    digits = load_digits()
    pixels, labels = digits.images[..., None].astype(np.uint8), digits.target.astype(np.uint8)
    train_pixels, test_pixels, train_labels, test_labels = train_test_split(
        pixels, labels, test_size=0.2, stratify=labels, random_state=0
    )
    model = build_model()
    model.compile(keras.optimizers.Adam(3e-3), "sparse_categorical_crossentropy", metrics=["accuracy"])
    model.fit(train_pixels / np.float32(16), train_labels, epochs=40, verbose=0)
    outputs = model.predict(test_pixels / np.float32(16), verbose=0)

    FOLDER.mkdir(parents=True, exist_ok=True)
    model.save(FOLDER / "digits.keras")
    held_out = {"pixels": test_pixels, "labels": test_labels, "keras_outputs": outputs}
    save_file(held_out, FOLDER / "digits-held-out.safetensors", {"source": CREDIT})
    training = {"pixels": train_pixels, "labels": train_labels}
    save_file(training, FOLDER / "digits-training.safetensors", {"source": CREDIT})
    right = int((outputs.argmax(-1) == test_labels).sum())
    print(f"{model.count_params()} weights; {right} of {len(test_labels)} held-out digits right")


if __name__ == "__main__":
    main()
