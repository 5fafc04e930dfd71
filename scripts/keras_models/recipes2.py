"""Small models in Keras 2's formats. A name that ends in _zip is saved as .keras, and others as .h5."""
import keras
import tensorflow as tf
from keras import layers as L
from keras.optimizers import legacy

from common import floats, integers, tokens, trained


def convolutional(optimizer):
    model = keras.Sequential([
        L.Conv2D(3, 2, input_shape=(6, 6, 2), name="block/conv", kernel_regularizer="l2"), L.BatchNormalization(), L.LeakyReLU(0.1),
        L.DepthwiseConv2D(2), L.SeparableConv2D(2, 2), L.Conv2DTranspose(2, 2), L.MaxPooling2D(), L.Dropout(0), L.Flatten(),
        L.ThresholdedReLU(0.01), L.Dense(3, "softmax"),
    ])
    model.compile(optimizer, "sparse_categorical_crossentropy", metrics=["accuracy"])
    return model, [floats(5, 6, 6, 2)], [integers(3, 5)]


def text():
    model = keras.Sequential([
        L.Embedding(9, 4, mask_zero=True, input_length=4), L.Bidirectional(L.LSTM(2, return_sequences=True)),
        L.TimeDistributed(L.Dense(2)), L.GRU(2), L.Dense(1, "sigmoid"),
    ])
    model.compile(legacy.Adam(0.01, decay=0.5), keras.losses.BinaryCrossentropy(), metrics=[keras.metrics.AUC()])
    return model, [tokens()], [integers(2, 3, 1).astype("float32")]


def functional():
    inner_input = keras.Input((None, 4))
    base = keras.Model(inner_input, L.Dense(4)(L.BatchNormalization()(L.Dense(4, trainable=False)(inner_input))), name="base")
    x, y = keras.Input((None, 4)), keras.Input((None, 4))
    _, *states = L.LSTM(4, return_state=True)(x)
    decoded = L.LSTM(4, return_sequences=True)(base(y), initial_state=states)
    mixed = L.LayerNormalization()(decoded + L.MultiHeadAttention(2, 2)(decoded, x) * 0.5)
    return trained(keras.Model([x, y], [L.Concatenate()([mixed, y]), base(x)]), [floats(3, 4, 4), floats(3, 2, 4)], keras.optimizers.SGD(0.02))


def decoder():
    """Unlike Keras 3, it masks a layer that has an initial state."""
    x = keras.Input((None,))
    words = L.Dropout(0)(L.Embedding(9, 4, mask_zero=True)(x))
    _, *states = L.LSTM(2, return_state=True)(words)
    outputs = [L.LSTM(2, return_sequences=True)(words, initial_state=states), L.Bidirectional(L.GRU(2))(words, initial_state=states)]
    return trained(keras.Model(x, outputs), [tokens()], keras.optimizers.SGD(0.02))


def transfer():
    """A base that runs as in inference, and one that is frozen around a layer that is not."""
    def base():
        x = keras.Input((4, 4, 3))
        return keras.Model(x, L.Conv2D(3, 1)(L.BatchNormalization(momentum=0.5)(L.Conv2D(3, 1)(x))))

    x, tuned, frozen = keras.Input((4, 4, 3)), base(), base()
    frozen.trainable = False
    frozen.layers[-1].trainable = True
    steps = L.TimeDistributed(L.BatchNormalization(momentum=0.5))(L.Reshape((4, 12))(x))
    outputs = [tuned(x, training=False), frozen(x), L.BatchNormalization(momentum=0.5)(x), L.Dense(2, tf.nn.log_softmax)(steps)]
    return trained(keras.Model(x, outputs), [floats(2, 4, 4, 3)])


def functions():
    x = keras.Input((4, 3))
    h = L.Dense(3)(keras.applications.resnet50.preprocess_input(x) / 100)
    positive = tf.abs(h) + 1
    outputs = [
        h[:, -1, :], h[:, None, 1:3], tf.concat([h, x], -1), tf.reduce_mean(h, axis=1), tf.reduce_sum(h, 1, keepdims=True), tf.reduce_max(h, -1),
        tf.reduce_min(h, [1, 2], keepdims=True), tf.nn.relu(h), tf.nn.softmax(h), tf.expand_dims(h, -1), tf.reshape(h, (-1, 12)), 2 - h, h * [1.0, 2, 3],
        tf.transpose(h, [0, 2, 1]), -h, positive**2, tf.squeeze(h[:, :1], axis=1), tf.cast(tf.cast(h, tf.int32), tf.float32), tf.exp(tf.tanh(h)),
        tf.math.log(positive), tf.sqrt(positive), tf.square(tf.sigmoid(h)), tf.maximum(h, x), tf.minimum(h, 0.5),
    ]
    return trained(keras.Model(x, outputs), [floats(2, 4, 3)], keras.optimizers.SGD(1e-3))


def merged_masks():
    x, features = keras.Input((None,)), keras.Input((None, 4))
    words, other = L.Embedding(9, 4, mask_zero=True)(x), L.Masking()(features)
    merged = [layer()([words, second]) for layer in (L.Add, L.Multiply, L.Maximum, L.Concatenate) for second in (features, other)]
    outputs = [L.GRU(2)(each) for each in [*merged, L.Rescaling(2.0)(words)]]
    decoded = L.GRU(2, return_sequences=True)(words, initial_state=outputs[0])
    return trained(keras.Model([x, features], [*outputs, merged[3], decoded]), [tokens()[:, ::-1].copy(), floats(3, 4, 4) * (integers(3, 3, 4, 1) > 0).astype("float32")])


def sentence_masks():
    x = keras.Input((3, 4))
    words = L.TimeDistributed(L.Embedding(9, 4, mask_zero=True))(x)
    model = keras.Model(x, L.GRU(2)(L.TimeDistributed(L.LSTM(2))(words)))
    return trained(model, [tokens()[None].repeat(2, 0) * [[[1], [1], [0]], [[1], [1], [1]]]])


def hard_sigmoid():
    return keras.Sequential([L.GRU(3, recurrent_activation="hard_sigmoid", reset_after=False, input_shape=(4, 2))]), [floats(2, 4, 2)], []


RECIPES = {
    "old_convolutional": lambda: convolutional(keras.optimizers.RMSprop(0.01, momentum=0.5)),
    "old_convolutional_zip": lambda: convolutional(keras.optimizers.SGD(0.1, momentum=0.5)),
    "old_text": text,
    "old_functional": functional,
    "old_functional_zip": functional,
    "old_decoder": decoder,
    "old_transfer": transfer,
    "old_functions": functions,
    "old_merged_masks": merged_masks,
    "old_sentence_masks": sentence_masks,
    "old_hard_sigmoid": hard_sigmoid,
}
