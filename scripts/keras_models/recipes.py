"""Small Keras 3 models that have every layer, loss, metric and optimizer of Isomer's between them.

A recipe gives a model, its inputs, and its targets if it trains. Layers lie side by side, each with
an output of its own, so that few models must be compiled.
"""
import keras
import numpy as np
from keras import layers as L
from keras import losses, metrics, ops, optimizers
from keras.optimizers import schedules
from keras.src.applications.convnext import LayerScale, StochasticDepth
from keras.src.applications.inception_resnet_v2 import CustomScaleLayer

from common import floats, integers, side_by_side, tokens, trained

RECIPES = {}


def recipe(function):
    RECIPES[function.__name__] = function
    return function


def named_apart(outputs):
    """Two outputs of one layer would share a name in the logs."""
    return [output * 1 for output in outputs]


@recipe
def core():
    penalties = dict(kernel_regularizer=keras.regularizers.L1L2(0.01, 0.02), bias_regularizer="l1", activity_regularizer="l2")
    return side_by_side(
        floats(4, 3, 4),
        L.Dense(2, use_bias=False),
        L.Dense(2, activation=L.LeakyReLU(0.1), **penalties),
        L.Dense(2, kernel_constraint=keras.constraints.MaxNorm(0.5), bias_constraint="non_neg"),
        L.Dense(2, kernel_constraint="unit_norm", kernel_regularizer=keras.regularizers.OrthogonalRegularizer(0.1)),
        L.Dense(2, kernel_constraint=keras.constraints.MinMaxNorm(0.2, 0.4, 0.5, axis=1)),
        L.Dense(2, trainable=False, kernel_regularizer="l2"),
        L.EinsumDense("abc,cde->abde", (None, 2, 3), bias_axes="de", activation="tanh"),
        L.EinsumDense("...c,cd->...d", 2, bias_axes="d"),
        L.EinsumDense("ab...,bc->ac...", 2, bias_axes="c"),
        [L.Dense(2), L.ActivityRegularization(0.01, 0.02), L.Identity()],
        L.TimeDistributed(L.Dense(2)),
    )


@recipe
def activations():
    names = """celu elu exponential gelu glu hard_shrink hard_sigmoid hard_silu hard_tanh leaky_relu linear log_sigmoid log_softmax mish
        relu relu6 selu sigmoid silu soft_shrink softmax softplus softsign sparse_plus  sparse_sigmoid  squareplus tanh tanh_shrink"""
    layers = [L.Activation(name) for name in names.split()] + [
        L.ELU(0.5), L.LeakyReLU(), L.ReLU(6.0), L.ReLU(1.0, 0.1, 0.2), L.ReLU(negative_slope=0.2), L.Softmax(1), L.Softmax((1, 2)),
        L.PReLU(), L.PReLU(shared_axes=[1]),
    ]
    x = keras.Input((3, 4))
    hidden = L.Dense(4)(x)
    return trained(keras.Model(x, [layer(hidden) for layer in layers]), [2 * floats(4, 3, 4)], optimizers.SGD(0.1, clipnorm=1))


def spatial(rank, data_format):
    def layer(name, *arguments, **options):
        return getattr(L, name.replace("#", f"{rank}D"))(*arguments, data_format=data_format, **options)

    layers = [
        layer("Conv#", 2, 3, strides=2, padding="same", activation="relu"),
        layer("Conv#", 4, 2, dilation_rate=2, groups=2),
        layer("Conv#", 8, 2, groups=4, use_bias=False),
        layer("Conv#Transpose", 2, 3, strides=2, padding="same"),
        layer("Conv#Transpose", 2, 2, strides=2, output_padding=1),
        [layer("Conv#", 2, 1), layer("MaxPooling#", 2, strides=1, padding="same"), layer("AveragePooling#", 3, strides=2, padding="same")],
        [layer("MaxPooling#", 2), layer("AveragePooling#", 2), L.Flatten(data_format=data_format)],
        layer("GlobalMaxPooling#"),
        layer("GlobalAveragePooling#", keepdims=True),
        layer("AdaptiveMaxPooling#", 2),
        layer("AdaptiveAveragePooling#", 2),
        layer("ZeroPadding#", (1, 2, 0)[: max(2, rank)]),
    ]
    if rank < 3:
        layers += [
            layer("DepthwiseConv#", 3, strides=2, padding="same", depth_multiplier=2, depthwise_regularizer="l2"),
            layer("SeparableConv#", 3, 2, depth_multiplier=2, activation="tanh"),
        ]
    if rank == 1:
        layers += [layer("Conv#", 2, 3, padding="causal", dilation_rate=2), L.Cropping1D((1, 0)), L.UpSampling1D(2)]
    else:
        layers += [layer("Cropping#", ((1, 0), (0, 2), (1, 1))[:rank]), layer("UpSampling#", (2, 1, 2)[:rank])]
    if rank == 2:
        layers += [layer("UpSampling#", 2, interpolation=name) for name in ("bilinear", "bicubic")]
    size = (5, 4, 4)[:rank]
    return side_by_side(floats(2, *size, 4) if data_format == "channels_last" else floats(2, 4, *size), *layers)


for rank in (1, 2, 3):
    for end in ("last", "first"):
        RECIPES[f"spatial_{rank}d_{end}"] = lambda rank=rank, end=end: spatial(rank, f"channels_{end}")


@recipe
def normalization():
    adapted = L.Normalization()
    adapted.adapt(floats(9, 3, 4))
    layers = [
        L.BatchNormalization(momentum=0.5), L.BatchNormalization(axis=1, scale=False, center=False), L.BatchNormalization(trainable=False),
        L.LayerNormalization(), L.LayerNormalization(axis=[1, 2], center=False, epsilon=1e-5), L.RMSNormalization(),
        L.GroupNormalization(2), L.GroupNormalization(-1, axis=1), L.UnitNormalization(), adapted,
        L.Normalization(mean=[1.0, 2, 3, 4], variance=[1.0, 2, 3, 4], invert=True), L.Normalization(axis=None, mean=1.0, variance=2.0),
        L.TimeDistributed(L.BatchNormalization(momentum=0.5)),
    ]
    return side_by_side(floats(5, 3, 4), *([L.Dense(4), layer] for layer in layers))


@recipe
def reshaping():
    x = keras.Input((2, 3))
    a, b, c = (L.Dense(3)(x) for _ in range(3))
    vector = L.Dense(3)(L.Flatten()(x))
    merged = [layer()([a, b, c]) for layer in (L.Add, L.Multiply, L.Average, L.Maximum, L.Minimum, L.Concatenate)]
    outputs = merged + [
        L.Subtract()([a, b]), CustomScaleLayer(0.2)([a, b]), L.Add()([a, vector]), L.Concatenate(axis=1)([a, b]),
        L.Dot(2)([a, b]), L.Dot((1, 1), normalize=True)([a, b]), L.Dot(-1)([vector, vector]), L.Dot((2, 1))([a, vector]),
        L.Reshape((-1, 2))(a), L.Permute((2, 1))(a), L.RepeatVector(2)(vector),
    ]
    return trained(keras.Model(x, outputs), [floats(4, 2, 3)])


@recipe
def attention():
    q, v, allowed = keras.Input((None, 4)), keras.Input((None, 4)), keras.Input((None, None), dtype="bool")
    grid = L.Reshape((2, -1, 4))(v)
    outputs = [
        L.MultiHeadAttention(2, 3)(q, v, attention_mask=allowed),
        *L.MultiHeadAttention(2, 3, value_dim=2, output_shape=(2, 2), use_bias=False)(q, v, v, return_attention_scores=True),
        *L.MultiHeadAttention(2, 2, kernel_regularizer="l2")(q, q, use_causal_mask=True, return_attention_scores=True),
        L.MultiHeadAttention(1, 2, use_gate=True, sliding_window=2)(q, q, use_causal_mask=True),
        L.MultiHeadAttention(2, 2)(grid, grid),
        L.MultiHeadAttention(2, 2, attention_axes=2)(grid, grid),
        L.GroupQueryAttention(2, 4, 2)(q, v, attention_mask=allowed),
        L.Attention(use_scale=True)([q, v]),
        *L.Attention(use_scale=True, score_mode="concat")([q, v, v], return_attention_scores=True),
        L.AdditiveAttention()([q, q], use_causal_mask=True),
    ]
    return trained(keras.Model([q, v, allowed], named_apart(outputs)), [floats(2, 3, 4), floats(2, 4, 4), integers(3, 2, 3, 4) > 0])


@recipe
def recurrent():
    x = keras.Input((None, 3))
    sequence, *states = L.LSTM(2, return_sequences=True, return_state=True)(x)
    outputs = [
        L.LSTM(2, go_backwards=True, use_bias=False)(sequence, initial_state=states),
        L.GRU(2, return_sequences=True)(x),
        L.GRU(2, reset_after=False, activation="relu", recurrent_activation="hard_sigmoid", recurrent_regularizer="l2")(x),
        L.SimpleRNN(2)(x),
        *L.Bidirectional(L.GRU(2, return_state=True), merge_mode="sum")(x),
        *L.Bidirectional(L.LSTM(2, return_sequences=True), merge_mode=None)(x),
        L.Bidirectional(L.SimpleRNN(2), backward_layer=L.GRU(2, go_backwards=True), merge_mode="mul")(x),
        L.RNN([L.LSTMCell(3), L.GRUCell(2)])(x),
        L.RNN(L.SimpleRNNCell(2), return_sequences=True)(x),
    ]
    return trained(keras.Model(x, named_apart(outputs)), [floats(2, 4, 3)])


@recipe
def convolutional_lstm():
    return side_by_side(
        floats(2, 3, 4, 4, 2),
        L.ConvLSTM2D(2, 2, return_sequences=True),
        L.ConvLSTM2D(2, 3, padding="same", data_format="channels_first"),
        [L.Reshape((3, 16, 2)), L.ConvLSTM1D(2, 3, strides=2)],
        [L.Reshape((3, 2, 2, 4, 2)), L.ConvLSTM3D(1, 2)],
        L.TimeDistributed(keras.Sequential([L.Conv2D(2, 2), L.Flatten()])),
    )


@recipe
def masks():
    x = keras.Input((None,), dtype="int32")
    words = L.Embedding(9, 4, mask_zero=True)(x)
    other = L.Masking()(L.Dense(4)(words) * ops.cast(x[..., None] > 3, "float32"))
    outputs = [
        L.Dense(2)(L.LSTM(2, return_sequences=True)(words)),
        L.GRU(2, go_backwards=True)(other),
        L.Bidirectional(L.LSTM(2, return_sequences=True))(words),
        L.Bidirectional(L.SimpleRNN(2))(words),
        L.GlobalAveragePooling1D()(L.BatchNormalization(momentum=0.5)(words)),
        L.Attention()([words, other]),
        L.TimeDistributed(L.Dense(2))(words),
        L.GRU(2)(L.Concatenate()([words, other])),
        *(layer()([words, other]) for layer in (L.Add, L.Multiply, L.Maximum)),
        keras.Sequential([L.Dense(3), L.GRU(2)])(words),
    ]
    return trained(keras.Model(x, outputs), [tokens()])


@recipe
def masked_decoder():
    """With an initial state, Keras 3 applies only a mask that it is given."""
    x = keras.Input((None,), dtype="int32")
    words = L.Embedding(9, 4, mask_zero=True)(x)
    encoded, state = L.GRU(2, return_sequences=True, return_state=True)(words)
    decoded = L.GRU(2, return_sequences=True)(words, initial_state=state)
    outputs = [
        decoded,
        L.GlobalAveragePooling1D()(decoded),
        L.RNN(L.LSTMCell(2))(words, initial_state=[state, state]),
        L.SimpleRNN(2)(words, initial_state=state, mask=x > 1),
        L.Bidirectional(L.GRU(2, return_sequences=True))(words, initial_state=[state, state]),
        L.GlobalAveragePooling1D()(L.Attention()([decoded, encoded])),
        L.GRU(2)(L.AdditiveAttention()([decoded, encoded])),
    ]
    return trained(keras.Model(x, outputs), [tokens()])


@recipe
def masked_sentences():
    x = keras.Input((3, 4), dtype="int32")
    words = L.Embedding(9, 4, mask_zero=True)(x)
    first = L.Embedding(9, 4, mask_zero=True)(x[:, 0])
    outputs = [
        L.Flatten()(L.TimeDistributed(L.GRU(2))(words)),
        L.Flatten()(L.TimeDistributed(keras.Sequential([L.Dense(3), L.GlobalAveragePooling1D()]))(words)),
        L.TimeDistributed(L.BatchNormalization(momentum=0.5))(first),
        L.GlobalAveragePooling1D()(ops.cast(first, "float32")),
    ]
    return trained(keras.Model(x, outputs), [np.stack([np.roll(tokens(), i, 0) for i in range(3)] + [tokens() + 0], 0)])


@recipe
def transformer():
    x = keras.Input((None,))
    words = L.Embedding(9, 4, mask_zero=True)(x)
    mixed = L.LayerNormalization()(L.Add()([words, L.MultiHeadAttention(2, 2)(words, words, use_causal_mask=True)]))
    model = keras.Model(x, [L.Dense(9)(mixed), L.Dense(2)(L.GlobalAveragePooling1D()(mixed))])
    model.compile("adamw", [losses.SparseCategoricalCrossentropy(True), "mse"], loss_weights=[1.0, 0.5], metrics=[["accuracy"], ["mae"]])
    return model, [tokens().astype("float32")], [tokens(), floats(3, 2)]


@recipe
def tagger():
    model = keras.Sequential([keras.Input((None,)), L.Embedding(9, 4, mask_zero=True), L.GRU(3, return_sequences=True), L.Dense(9, "softmax")])
    model.compile("rmsprop", "sparse_categorical_crossentropy", metrics=["accuracy"])
    return model, [tokens()], [integers(9, 3, 4)]


@recipe
def stateful():
    return keras.Sequential([keras.Input(batch_shape=(2, 3, 2)), L.LSTM(2, stateful=True)]), [floats(2, 3, 2)], []


@recipe
def nested():
    inner_input = keras.Input((3,))
    shared = L.Dense(3, "tanh")
    inner = keras.Model(inner_input, [shared(shared(inner_input)), L.Dense(2)(inner_input)], name="inner")
    frozen = keras.Sequential([keras.Input((3,)), L.Dense(3), L.BatchNormalization()], name="frozen")
    frozen.trainable = False
    a, b = keras.Input((3,), name="a"), keras.Input((3,), name="b")
    first, second = inner(frozen(a, training=False)), inner(b)
    model = keras.Model({"b": b, "a": a}, {"z": second[1], "y": L.Dense(1)(first[0] + second[0])})
    model.compile("adam", {"z": "mae", "y": "mse"}, metrics={"y": "mae"})
    return model, [floats(4, 3), floats(4, 3)], [floats(4, 1), floats(4, 2)]


@recipe
def operations():
    x = keras.Input((4, 3))
    h = L.Dense(4)(x)
    outputs = [
        2 - h * 3 / 4, -h[:, 1:, ::2], h[..., 0, None] * np.array([1.0, 2.0], "float32"), abs(h) ** 1.5, h @ h,
        ops.mean(h, axis=1), ops.max(h, axis=(1, 2), keepdims=True), ops.concatenate([h, x], axis=-1), ops.stack([h, h], 1),
        *ops.split(h, 2, axis=2), ops.reshape(h, (-1, 16)), ops.transpose(h, (0, 2, 1)), ops.where(h > 0, h, 0.5), ops.where(h > 0, 1.0, 0.0),
        ops.clip(h, -1, 1), ops.pad(h, ((0, 0), (1, 0), (0, 2))), ops.einsum("abc,adc->abd", h, h), ops.softmax(h), ops.gelu(h),
        ops.expand_dims(h, 1), ops.cumsum(h, 1), ops.take(h, [0, 2], axis=1), ops.tile(h, (1, 2, 1)),
        ops.cast(ops.argmax(h, -1), "float32"), ops.stop_gradient(h), ops.image.resize(h[..., None], (3, 5)),
        keras.activations.relu(h, 0.1),
    ]
    return trained(keras.Model(x, named_apart(outputs)), [floats(2, 4, 3)])


@recipe
def inference():
    """What is random in training, or differs there between Keras's backends."""
    layers = [
        L.Rescaling(0.5, -1), L.Rescaling([1.0, 2.0, 3.0]), L.Resizing(3, 7), L.Resizing(4, 4, "nearest", crop_to_aspect_ratio=True),
        L.Resizing(4, 4, "bicubic", pad_to_aspect_ratio=True), L.CenterCrop(3, 4), L.CenterCrop(8, 8),
        L.Dropout(0.5), L.SpatialDropout2D(0.5), L.AlphaDropout(0.5), L.GaussianDropout(0.5), L.GaussianNoise(1),
        [L.Reshape((30, 3)), L.SpatialDropout1D(0.5), L.LSTM(2, dropout=0.5, recurrent_dropout=0.5)],
        [L.Reshape((2, 3, 5, 3)), L.SpatialDropout3D(0.5)],
        L.RandomFlip(), L.RandomRotation(0.2), L.RandomZoom(0.2), L.RandomTranslation(0.2, 0.2), L.RandomContrast(0.2), L.RandomBrightness(0.2),
        L.SpectralNormalization(L.Conv2D(2, 2)), [LayerScale(0.5, 3), StochasticDepth(0.5)],
        [L.AugMix(), L.CutMix(), L.MixUp(), L.RandAugment(), L.RandomColorDegeneration(0.5), L.RandomColorJitter(), L.RandomCrop(6, 5),
         L.RandomElasticTransform(), L.RandomErasing(), L.RandomGaussianBlur(), L.RandomGrayscale(), L.RandomHue(0.5), L.RandomInvert(),
         L.RandomPerspective(), L.RandomPosterization(4), L.RandomSaturation(0.5), L.RandomSharpness(0.5), L.RandomShear()],
    ]
    model, inputs, _ = side_by_side(floats(2, 6, 5, 3), *layers)
    return keras.Model(model.input, model.outputs), inputs, []


@recipe
def masked_attention_with_dropout():
    x = keras.Input((None,))
    words = L.Embedding(9, 4, mask_zero=True)(x)
    return keras.Model(x, L.MultiHeadAttention(2, 2, dropout=0.1)(words, words)), [tokens()], []


def mixed(policy):
    layers = [L.Conv1D(4, 2, dtype=policy), L.BatchNormalization(dtype=policy), L.GRU(4, dtype=policy), L.LayerNormalization(dtype=policy)]
    model = keras.Sequential([keras.Input((4, 3)), *layers, L.Dense(2)])
    optimizer = optimizers.SGD(0.01, momentum=0.5)
    model.compile(optimizers.LossScaleOptimizer(optimizer, 2.0**17, 2) if policy == "mixed_float16" else optimizer, "mse")
    return model, [floats(8, 4, 3)], [floats(8, 2)]


for policy in ("mixed_bfloat16", "mixed_float16"):
    RECIPES[policy] = lambda policy=policy: mixed(policy)


@recipe
def mixed_by_global_policy():
    """Keras adds loss scaling by itself, and leaves it out of the config."""
    keras.config.set_dtype_policy("mixed_float16")
    try:
        model = keras.Sequential([keras.Input((3,)), L.Dense(4, "tanh"), L.Dense(2, dtype="float32")])
        model.compile(optimizers.Adam(0.1), "mse")
    finally:
        keras.config.set_dtype_policy("float32")
    return model, [floats(8, 3)], [floats(8, 2)]


@recipe
def mixed_with_bfloat16_weights():
    return keras.Sequential([keras.Input((3,)), L.Dense(3, dtype="bfloat16"), L.Dense(5, dtype="bfloat16"), L.Dense(2)]), [floats(8, 3)], []


@recipe
def every_loss():
    bits, soft, labels = integers(2, 6, 3).astype("float32"), np.eye(3, dtype="float32")[integers(3, 6)], integers(3, 6)
    cases = [(loss, None, floats(6, 3)) for loss in ("mse", "mae", "mape", "log_cosh", "cosine_similarity", losses.Huber())] + [
        (losses.MeanSquaredError("sum"), None, floats(6, 3)), ("msle", "softplus", bits), ("poisson", "softplus", bits),
        ("hinge", None, bits), ("squared_hinge", None, 2 * bits - 1), ("categorical_hinge", None, soft), ("kl_divergence", "softmax", soft),
        ("binary_crossentropy", "sigmoid", bits), (losses.BinaryCrossentropy(True, 0.1), None, bits),
        (losses.BinaryFocalCrossentropy(True, from_logits=True), None, bits), (losses.categorical_crossentropy, "softmax", soft),
        (losses.CategoricalCrossentropy(True, 0.1), None, soft), (losses.CategoricalFocalCrossentropy([0.1, 0.2, 0.7]), "softmax", soft),
        (losses.SparseCategoricalCrossentropy(True, ignore_class=1), None, labels), (losses.CategoricalGeneralizedCrossEntropy(), "softmax", labels),
        ("dice", "sigmoid", bits), (losses.Tversky(0.3, 0.7, axis=-1), "sigmoid", bits),
    ]
    x = keras.Input((4,))
    outputs = [L.Dense(3, activation)(x) for _, activation, _ in cases] + [L.Reshape((4, 3))(L.Dense(12)(x))]
    model = keras.Model(x, outputs)
    model.compile(optimizers.SGD(1e-3), [case[0] for case in cases] + ["ctc"])
    return model, [floats(6, 4)], [case[2] for case in cases] + [np.array([[1, 2], [2, 0], [1, 1]] * 2)]


@recipe
def every_metric():
    labels = integers(3, 24)
    binary = ["accuracy", "binary_crossentropy", "AUC", metrics.AUC(50, "PR", name="pr"), metrics.Precision(), metrics.Recall(0.4),
              metrics.TruePositives(), metrics.FalsePositives(), metrics.TrueNegatives(), metrics.FalseNegatives(), metrics.BinaryAccuracy(threshold=0.6),
              metrics.PrecisionAtRecall(0.5), metrics.RecallAtPrecision(0.4), metrics.SensitivityAtSpecificity(0.3, 20),
              metrics.SpecificityAtSensitivity(0.6), metrics.BinaryIoU(threshold=0.4), metrics.BinaryIoU([1], name="overlap")]
    one_hot = ["acc", metrics.TopKCategoricalAccuracy(2), metrics.Recall(0.3, class_id=1), metrics.FBetaScore("weighted", 2.0, 0.3),
               metrics.F1Score("macro"), metrics.F1Score("micro", name="micro"), metrics.KLDivergence(),
               metrics.OneHotMeanIoU(3), metrics.OneHotIoU(3, [1]), metrics.AUC(multi_label=True, num_labels=3, name="each")]
    sparse = ["accuracy", metrics.SparseTopKCategoricalAccuracy(2), metrics.MeanIoU(3, sparse_y_pred=False), metrics.IoU(3, [0, 2], sparse_y_pred=False)]
    real = ["mae", "mse", metrics.RootMeanSquaredError(), metrics.R2Score(), metrics.CosineSimilarity(), metrics.LogCoshError()]
    x = keras.Input((4,))
    model = keras.Model(x, [L.Dense(1, "sigmoid")(x), L.Dense(3, "softmax")(x), L.Dense(3, "softmax")(x), L.Dense(2)(x)])
    model.compile("sgd", ["bce", "categorical_crossentropy", "sparse_categorical_crossentropy", "mse"], metrics=[binary, one_hot, sparse, real],
                  weighted_metrics=[["accuracy", metrics.AUC(name="area")], [], ["accuracy"], ["mae"]])
    return model, [floats(24, 4)], [integers(2, 24, 1), np.eye(3, dtype="float32")[labels], labels, floats(24, 2)]


OPTIMIZERS = {
    "sgd": lambda: optimizers.SGD(schedules.ExponentialDecay(0.1, 2, 0.5, True), 0.9, True, clipnorm=0.1),
    "adam": lambda: optimizers.Adam(schedules.CosineDecay(0.01, 3, 0.1, warmup_target=0.1, warmup_steps=2), amsgrad=True, global_clipnorm=0.1),
    "adamw": lambda: optimizers.AdamW(schedules.PolynomialDecay(0.1, 2, 0.01, 2, True), 0.5, clipvalue=0.1),
    "rmsprop": lambda: optimizers.RMSprop(schedules.InverseTimeDecay(0.05, 2, 0.5), momentum=0.5, centered=True),
    "adagrad": lambda: optimizers.Adagrad(schedules.PiecewiseConstantDecay([1, 2], [0.1, 0.3, 0.05])),
    "adadelta": lambda: optimizers.Adadelta(20.0, loss_scale_factor=8.0),
    "adamax": lambda: optimizers.Adamax(schedules.CosineDecayRestarts(0.1, 2, 2.0, 0.5, 0.1)),
    "nadam": lambda: optimizers.Nadam(0.1),
    "lamb": lambda: optimizers.Lamb(0.1, use_ema=True, ema_momentum=0.5, ema_overwrite_frequency=3),
    "lion": lambda: optimizers.Lion(0.05),
    "ftrl": lambda: optimizers.Ftrl(0.5, l1_regularization_strength=0.01, l2_regularization_strength=0.1, l2_shrinkage_regularization_strength=0.1, beta=0.1),
    "adafactor": lambda: optimizers.Adafactor(0.1),
    "schedule_free": lambda: optimizers.ScheduleFreeAdamW(0.1, warmup_steps=3),
    "muon": lambda: optimizers.Muon(0.1),
    "accumulating": lambda: optimizers.Adam(0.1, gradient_accumulation_steps=2),
}

for name, make in OPTIMIZERS.items():
    RECIPES[f"optimizer_{name}"] = lambda make=make: trained(
        keras.Sequential([keras.Input((4,)), L.Dense(3, "tanh"), L.Dense(4)]), [floats(6, 4)], make()
    )
