"""A few calls of each operator, in the versions that exporters use. None stands for an input that is left out."""
from collections import namedtuple

import numpy as np
from onnx import TensorProto, numpy_helper

Case = namedtuple("Case", "op opset inputs outputs skipped attributes")
CASES = []
RANDOM = np.random.default_rng(0)
MS = "com.microsoft."


def case(ops, opset, *inputs, outputs=1, skipped=(), **attributes):
    for op in ops.split():
        CASES.append(Case(op.replace("ms.", MS), opset, inputs, outputs, skipped, attributes))


def f(*shape):
    return RANDOM.standard_normal(shape).astype("float32")


def unit(*shape):
    return RANDOM.uniform(0.1, 0.9, shape).astype("float32")


def ints(low, high, *shape, dtype="int64"):
    return RANDOM.integers(low, high, shape).astype(dtype)


def u8(*shape):
    return ints(0, 256, *shape, dtype="uint8")


def i8(*shape):
    """Seven bits, since ONNX Runtime's products saturate on some processors."""
    return ints(-64, 64, *shape, dtype="int8")


def i64(*values):
    return np.array(values, "int64")


def f32(*values):
    return np.array(values, "float32")


def texts(*values):
    return np.array(values, object)


one, byte, whole = np.float32, np.uint8, np.int64


def elementwise():
    case("Abs Neg Sign Ceil Floor Round Reciprocal Exp Erf Sin Cos Tan Atan Sinh Cosh Asinh Relu Tanh Sigmoid Softsign Softplus"
         " LeakyRelu Elu ThresholdedRelu HardSigmoid Celu Selu HardSwish Mish Gelu Shrink Identity ms.Gelu ms.QuickGelu", 20, 2 * f(2, 3, 2))
    case("Sqrt Log Asin Acos Atanh", 13, unit(2, 3))
    case("Acosh", 13, 1 + unit(2, 3))
    case("Swish", 24, f(2, 3), alpha=0.5)
    case("Gelu", 20, f(2, 3), approximate="tanh")
    case("ms.BiasGelu ms.FastGelu", 17, f(2, 2, 3), f(3))
    case("Affine ScaledTanh", 9, f(2, 3), alpha=0.5, beta=2.0)
    case("Add Sub Mul Div Equal Less Greater LessOrEqual GreaterOrEqual Max Min Sum Mean PRelu", 16, f(2, 3, 2, 2), f(3, 1, 1))
    case("Div Mod BitwiseAnd BitwiseOr BitwiseXor", 18, i64(7, -7, 7, -7, 2**62 + 1), i64(2, 2, -2, -2, 3))
    case("Mod", 13, 4 * f(2, 3), f32(1.5, -1.5, 2), fmod=1)
    case("BitwiseNot", 18, i8(2, 3))
    case("BitShift", 11, u8(2, 3), np.array([0, 1, 7], "uint8"), direction="RIGHT")
    case("And Or Xor", 13, f(2, 3) > 0, f(3) > 0)
    case("Not", 13, f(2, 3) > 0)
    case("IsNaN IsInf", 13, f32(1, np.nan, np.inf, -np.inf))
    case("Where", 16, f(2, 3, 2) > 0, f(3, 1), one(2))
    for exponent in (one(2), one(3), one(0.5), whole(-2), f(3)):
        case("Pow", 15, unit(2, 3), exponent)
    case("Pow", 15, i64(2, 3, 4), f32(0.5, 2, 1.5))
    case("Clip", 10, f(2, 3), min=-0.5)
    case("Clip", 13, f(2, 3, 2), None, one(0.25))
    for to in (TensorProto.INT32, TensorProto.BOOL, TensorProto.FLOAT16):
        case("Cast", 13, 3 * f(2, 3), to=to)
    case("Cast", 13, texts("1.5", "-INF", "1e3"), to=TensorProto.FLOAT)
    case("Cast", 13, i64(-3, 2**60), to=TensorProto.STRING)
    case("CastLike", 15, f(2, 3, 2), i8(1))
    case("BitCast", 26, f(2, 3), to=TensorProto.INT32)
    for opset in (11, 13):
        case("Softmax LogSoftmax Hardmax", opset, f(2, 3, 4), axis=1)
    case("Dropout", 13, f(2, 3), one(0.5), outputs=2)


def shapes():
    x = f(2, 3, 4)
    case("Shape Size Transpose Flatten NonZero", 13, x)
    case("Shape", 15, x, start=-2, end=9)
    case("ConstantOfShape", 13, i64(2, 0, 3))
    case("ConstantOfShape", 13, i64(20, 20), value=numpy_helper.from_array(i64(7)))
    case("Range", 11, whole(10), whole(3), whole(-3))
    case("Range", 11, one(0), one(1), one(0.3))
    case("EyeLike", 13, f(2, 3), k=1, dtype=TensorProto.INT32)
    case("OneHot", 11, i64(0, -1, 5, 2).reshape(2, 2), whole(3), f32(-1, 4), axis=1)
    case("Reshape", 13, x, i64(0, -1, 2))
    case("Reshape", 14, f(0, 3), i64(3, 0), allowzero=1)
    case("Squeeze Unsqueeze", 11, f(1, 3, 1), axes=[0, -1])
    case("Squeeze Unsqueeze", 13, f(1, 3, 1), i64(2))
    case("Expand", 13, f(2, 1, 3), i64(2, 1, 4, 1))
    case("Tile", 13, x, i64(1, 2, 0))
    case("Concat", 13, x, f(2, 0, 4), f(2, 1, 4), axis=-2)
    case("Split", 11, x, outputs=2, axis=1, split=[1, 2])
    case("Split", 18, f(2, 7, 2), outputs=3, axis=1, num_outputs=3)
    case("Slice", 9, x, starts=[1, -3], ends=[9, -1], axes=[1, 2])
    case("Slice", 13, x, i64(2**63 - 1, -9), i64(-2**63, 2**63 - 1), i64(1, 2), i64(-2, 3))
    case("Slice", 13, x, i64(-9), i64(-2**63), i64(2), i64(-1))
    case("Pad", 10, x, pads=[0, 1, 0, 0, 0, 2], value=1.5)
    for mode in ("constant", "reflect", "edge", "wrap"):
        case("Pad", 19, x, i64(1, 2, 0, -1), None, i64(1, -1), mode=mode)
    case("Pad", 13, i8(2, 3), i64(1, 0, 0, 1), np.int8(5))
    case("CenterCropPad", 18, f(2, 6, 3), i64(3, 6), axes=[1, 2])
    case("SpaceToDepth DepthToSpace", 13, f(1, 8, 2, 4), blocksize=2)
    case("DepthToSpace", 13, f(1, 8, 2, 3), blocksize=2, mode="CRD")
    case("Trilu", 14, x, whole(-1), upper=0)
    case("Gather", 13, x, i64(-1, 0, 2, 2).reshape(2, 2), axis=1)
    case("GatherElements", 13, x, ints(-3, 3, 1, 5, 2), axis=1)
    case("GatherND", 13, x, ints(-3, 3, 2, 2, 1), batch_dims=1)
    case("ScatterND", 18, x, i64(0, 1, 1, -1, 0, 1).reshape(3, 2), f(3, 4), reduction="add")
    case("ScatterElements", 18, x, ints(-3, 3, 2, 2, 3), f(2, 2, 3), axis=1, reduction="max")
    case("Scatter", 10, f(2, 3), i64(2, 0).reshape(2, 1), f(2, 1), axis=1)
    case("TensorScatter", 24, f(2, 1, 4, 2), f(2, 1, 2, 2), i64(3, 1), mode="circular")
    case("ReverseSequence", 13, x, i64(2, 3), batch_axis=0, time_axis=1)
    case("Compress", 11, x, np.array([True, False, True]), axis=2)
    case("TopK", 9, x, outputs=2, k=2, axis=1)
    case("TopK", 11, ints(-2, 2, 2, 6), i64(4), outputs=2, largest=0)
    case("Unique", 11, ints(0, 2, 6, 2), outputs=4, axis=0, sorted=0)
    case("Unique", 11, ints(0, 4, 2, 4), outputs=4)


def reductions():
    every = " ".join("Reduce" + name for name in "Sum Mean Prod Max Min L1 L2 SumSquare LogSum LogSumExp".split())
    case(every, 11, unit(2, 3, 2, 2), axes=[1, -1], keepdims=0)
    case("ReduceSum ReduceMax", 18, f(2, 3, 2), i64(1))
    case("ReduceSumSquare", 18, f(2, 3), i64(), noop_with_empty_axes=1)
    case("ReduceMean ReduceSum", 11, ints(-9, 9, 2, 3, dtype="int32"), axes=[1])
    case("ReduceMin ReduceMax", 20, f(2, 0), i64(1))
    case("ArgMax ArgMin", 13, ints(0, 2, 2, 5, 2).astype("float32"), axis=1, select_last_index=1, keepdims=0)
    case("CumSum CumProd", 26, f(2, 4, 2), whole(-2), exclusive=1, reverse=1)
    case("NegativeLogLikelihoodLoss", 13, f(3, 4, 2), ints(0, 4, 3, 2), unit(4), ignore_index=1)
    case("SoftmaxCrossEntropyLoss", 13, f(3, 4), ints(0, 4, 3), outputs=2, reduction="sum")
    case("MatMul", 13, f(2, 1, 3, 4), f(2, 4, 2))
    case("Gemm", 11, f(4, 3), f(2, 4), f(2), transA=1, transB=1, alpha=0.5, beta=2.0)
    case("Gemm", 11, f(2, 24), f(24, 24), transB=1)
    case("ms.FusedMatMul", 17, f(2, 3, 4), f(2, 5, 4), transB=1, alpha=0.5)
    case("Einsum", 12, f(2, 3, 4), f(4, 2), equation="b i j, j k -> k b i")
    case("Det", 11, f(2, 3, 3))


def layers():
    x = f(2, 4, 5, 6)
    case("BatchNormalization", 9, x, f(4), f(4), f(4), unit(4), epsilon=0.01)
    case("BatchNormalization", 15, x, f(4), f(4), f(4), unit(4), outputs=3, training_mode=1)
    case("InstanceNormalization", 13, x, f(4), f(4))
    case("GroupNormalization", 21, x, f(4), f(4), num_groups=2)
    case("LayerNormalization", 17, f(2, 3, 4), f(3, 4), f(3, 4), outputs=3, axis=1)
    case("RMSNormalization", 23, f(2, 3, 4), f(4))
    case("SimplifiedLayerNormalization", 17, f(2, 3, 4), f(4), epsilon=0.1)
    case("MeanVarianceNormalization GlobalAveragePool GlobalMaxPool GlobalLpPool LpNormalization", 13, f(2, 3, 2, 2))
    case("LRN", 13, 3 * f(1, 5, 2, 2), size=3, alpha=0.5)
    case("Conv", 11, x, f(16, 4, 3, 3), f(16), pads=[1, 1, 1, 1], strides=[2, 2])
    case("Conv", 11, x, f(4, 1, 2, 3), group=4, auto_pad="SAME_LOWER")
    case("Conv", 11, f(1, 4, 9), f(6, 2, 3), group=2, dilations=[2], pads=[3, 0])
    case("Conv", 11, f(1, 2, 3, 3, 4), f(2, 2, 2, 2, 2), auto_pad="SAME_UPPER", strides=[1, 2, 1])
    case("ConvTranspose", 11, f(1, 2, 3, 3), f(2, 3, 3, 2), f(3), strides=[2, 3], pads=[1, 0, 0, 1], output_padding=[1, 2])
    case("ConvTranspose", 11, f(1, 4, 3, 2), f(4, 3, 3, 2), group=2, strides=[2, 3], dilations=[1, 2])
    case("ConvTranspose", 11, f(1, 2, 4), f(2, 1, 3), strides=[2], auto_pad="SAME_UPPER")
    case("DeformConv", 19, f(1, 4, 4, 4), f(2, 2, 2, 2), f(1, 16, 3, 3), f(2), unit(1, 8, 3, 3), group=2, offset_group=2)
    case("Col2Im", 18, f(1, 8, 9), i64(4, 5), i64(2, 2), pads=[0, 1, 0, 0], strides=[1, 2])
    x = f(1, 2, 6, 7)
    case("MaxPool AveragePool LpPool", 19, x, kernel_shape=[3, 3], strides=[2, 2], pads=[1, 1, 1, 1], ceil_mode=1)
    case("MaxPool AveragePool", 19, x, kernel_shape=[2, 2], dilations=[2, 3], pads=[1, 0, 0, 1])
    case("MaxPool AveragePool", 11, x, kernel_shape=[2, 3], strides=[2, 2], auto_pad="SAME_UPPER")
    case("AveragePool", 19, x, kernel_shape=[3, 3], strides=[2, 2], pads=[1, 1, 1, 1], ceil_mode=1, count_include_pad=1)
    for order in (0, 1):
        case("MaxPool", 12, f(2, 2, 3, 4), outputs=2, kernel_shape=[2, 2], pads=[1, 0, 0, 1], storage_order=order)
    case("MaxUnpool", 11, f(1, 1, 2, 2), i64(1, 7, 8, 14).reshape(1, 1, 2, 2), kernel_shape=[2, 2], strides=[2, 2])


def images():
    x = f(1, 2, 4, 5)
    case("Upsample", 7, x, scales=[1.0, 1.0, 2.0, 1.5])
    case("Upsample", 9, x, f32(1, 1, 2, 1.5), mode="linear")
    case("Resize", 10, x, f32(1, 1, 0.6, 0.7))
    case("Resize", 11, x, f32(), f32(1, 1, 2, 2), mode="nearest", coordinate_transformation_mode="asymmetric", nearest_mode="floor")
    for how in ("half_pixel", "pytorch_half_pixel", "align_corners", "half_pixel_symmetric"):
        case("Resize", 19, x, None, None, i64(1, 2, 7, 3), mode="linear", coordinate_transformation_mode=how)
    case("Resize", 19, x, None, f32(1, 1, 1.5, 0.8), mode="cubic", exclude_outside=1, cubic_coeff_a=-0.5)
    case("Resize", 19, f(1, 1, 8, 9), None, None, i64(3, 3), mode="linear", antialias=1, exclude_outside=1, axes=[2, 3], keep_aspect_ratio_policy="not_larger")
    case("Resize", 13, x, f32(0, 0, 0.2, 0.4, 1, 1, 0.9, 1.3), None, i64(1, 2, 3, 4), mode="linear",
         coordinate_transformation_mode="tf_crop_and_resize", extrapolation_value=7.0)
    for mode, padding in (("linear", "zeros"), ("linear", "reflection"), ("nearest", "border"), ("cubic", "zeros")):
        case("GridSample", 20, x, f(1, 3, 2, 2), mode=mode, padding_mode=padding, align_corners=int(padding == "border"))
    case("AffineGrid", 20, f(2, 2, 3), i64(2, 1, 3, 2))
    boxes = f32(0.5, 0, 4, 3, -2, 1, 9, 2, 1, 1, 1.2, 1.1).reshape(3, 4)
    case("RoiAlign", 10, f(2, 2, 4, 5), boxes, i64(1, 0, 1), output_height=2, output_width=2, sampling_ratio=2)
    case("RoiAlign", 16, f(2, 2, 4, 5), boxes, i64(1, 0, 1), output_height=2, output_width=3, spatial_scale=0.9)
    case("MaxRoiPool", 13, x, np.hstack([np.zeros((3, 1), "float32"), boxes]), pooled_shape=[2, 2])
    for centers in (0, 1):
        case("NonMaxSuppression", 11, unit(2, 12, 4), unit(2, 2, 12), i64(4), f32(0.1), f32(0.3), center_point_box=centers)


def sequences():
    lengths = np.array([4, 2], "int32")
    for op, gates, states in (("RNN", 1, 1), ("GRU", 3, 1), ("LSTM", 4, 2)):
        weights = f(2, 3 * gates, 2), f(2, 3 * gates, 3), f(2, 6 * gates)
        case(op, 14, f(4, 2, 2), *weights, lengths, *[f(2, 2, 3)] * states, outputs=1 + states, hidden_size=3, direction="bidirectional")
    case("GRU", 14, f(4, 2, 2), f(1, 9, 2), f(1, 9, 3), f(1, 18), outputs=2, hidden_size=3, linear_before_reset=1, direction="reverse")
    case("LSTM", 14, f(4, 2, 2), f(1, 12, 2), f(1, 12, 3), None, None, None, None, f(1, 9), outputs=3, skipped=[0], hidden_size=3, clip=0.8,
         activations=["HardSigmoid", "Tanh", "LeakyRelu"], activation_alpha=[0.3, 0.1], activation_beta=[0.4])
    case("DFT", 17, f(1, 6, 1), onesided=1)
    case("DFT", 20, f(1, 5, 2, 2), whole(6), whole(1), inverse=1)
    case("STFT", 17, f(1, 16, 1), whole(3), unit(6))
    case("HannWindow HammingWindow BlackmanWindow", 17, whole(6), periodic=0)
    case("MelWeightMatrix", 17, whole(4), whole(32), whole(8000), one(50), one(3900))
    case("StringConcat", 20, texts("a", "ü"), texts("!"))
    case("StringSplit", 20, texts("a,b,,c", "", "d"), outputs=2, delimiter=",", maxsplit=2)
    case("StringNormalizer", 10, texts("The", "Cat", "sat"), stopwords=["the"], case_change_action="UPPER", locale="C")
    case("TfIdfVectorizer", 9, ints(0, 3, 2, 8), mode="TFIDF", min_gram_length=1, max_gram_length=2, max_skip_count=1,
         ngram_counts=[0, 2], ngram_indexes=[0, 1, 2, 3], pool_int64s=[0, 2, 1, 1, 2, 0], weights=[1.0, 2.0, 3.0, 4.0])


def attention():
    case("Attention", 23, f(2, 3, 8), f(2, 3, 4), f(2, 3, 4), f(3, 5), f(2, 1, 2, 4), f(2, 1, 2, 4), outputs=3, q_num_heads=2, kv_num_heads=1, is_causal=1)
    case("Attention", 23, f(2, 2, 3, 4), f(2, 2, 5, 4), f(2, 2, 5, 2), np.tri(3, 5, 1, bool), outputs=4, skipped=[1, 2], qk_matmul_output_mode=3, scale=0.3)
    case("RotaryEmbedding", 23, f(2, 2, 3, 6), f(9, 2), f(9, 2), ints(0, 9, 2, 3), rotary_embedding_dim=4, interleaved=1)
    case("ms.RotaryEmbedding", 17, f(2, 3, 8), ints(0, 9, 2, 3), f(9, 2), f(9, 2))
    case("ms.RotaryEmbedding", 17, f(2, 2, 3, 4), i64(5), f(9, 2), f(9, 2), interleaved=1)
    x, mask, ids = f(2, 3, 8), np.array([[1, 1, 1], [1, 1, 0]], "int32"), ints(0, 5, 2, 3, dtype="int32")
    for given in (mask, np.array([3, 2], "int32"), np.array([3, 3, 0, 1], "int32")):
        case("ms.Attention", 17, x, f(8, 24), f(24), given, num_heads=2)
    case("ms.Attention", 17, x, f(8, 24), f(24), None, f(2, 2, 2, 2, 4), outputs=2, num_heads=2, unidirectional=1)
    case("ms.Attention", 17, x, f(8, 20), f(20), None, None, f(1, 2, 3, 3), num_heads=2, qkv_hidden_sizes=[8, 8, 4], scale=0.1)
    case("ms.QAttention", 17, u8(2, 3, 8), i8(8, 24), f(24), one(0.01), one(0.02), mask, byte(128), np.int8(0), num_heads=2)
    case("ms.MultiHeadAttention", 17, x, f(2, 3, 8), f(2, 3, 8), f(24), mask, f(2, 1, 3, 3), num_heads=2)
    case("ms.MultiHeadAttention", 17, x, f(2, 3, 8), f(2, 3, 8), None, None, None, f(2, 2, 2, 4), f(2, 2, 2, 4), outputs=3, num_heads=2, unidirectional=1)
    case("ms.MultiHeadAttention", 17, x, f(2, 2, 5, 4), f(2, 2, 5, 4), num_heads=2)
    total = np.int32
    case("ms.GroupQueryAttention", 17, f(2, 4, 32), f(2, 4, 16), f(2, 4, 16), f(2, 1, 0, 16), f(2, 1, 0, 16), np.array([3, 3], "int32"), total(4),
         outputs=3, num_heads=2, kv_num_heads=1, local_window_size=2, softcap=2.0)
    case("ms.GroupQueryAttention", 17, f(1, 1, 64), None, None, f(1, 1, 3, 16), f(1, 1, 3, 16), np.array([3], "int32"), total(4), f(6, 8), f(6, 8),
         outputs=3, num_heads=2, kv_num_heads=1, do_rotary=1)
    case("ms.SkipLayerNormalization", 17, x, f(2, 3, 8), f(8), f(8), f(8), outputs=4, skipped=[1, 2])
    case("ms.SkipSimplifiedLayerNormalization", 17, x, f(2, 3, 8), f(8), outputs=4, skipped=[1, 2], epsilon=0.1)
    case("ms.EmbedLayerNormalization", 17, ids, ids % 2, f(5, 4), f(6, 4), f(2, 4), f(4), f(4), mask, outputs=3)
    case("ms.QEmbedLayerNormalization", 17, ids, ids % 2, u8(5, 4), u8(6, 4), u8(2, 4), u8(4), u8(4), mask,
         *[one(0.01 * (i + 1)) for i in range(5)], *[byte(120 + i) for i in range(5)], outputs=2, epsilon=1e-5)


def quantized():
    a, b, y = (one(0.021), byte(120)), (one(0.013), np.int8(3)), (one(0.071), byte(130))
    case("QuantizeLinear ms.QuantizeLinear", 13, 3 * f(2, 3, 2), *a)
    case("QuantizeLinear", 13, 3 * f(2, 3, 2), unit(3) / 9, i8(3))
    case("QuantizeLinear", 21, f(2, 5), unit(2, 3) / 9, i8(2, 3), block_size=2)
    case("DequantizeLinear ms.DequantizeLinear", 13, u8(2, 3, 2), unit(3), u8(3))
    case("DequantizeLinear", 21, i8(4, 2), unit(2, 2), axis=0, block_size=2)
    for x in (f(2, 3, 4), unit(5), np.zeros(3, "float32")):
        case("DynamicQuantizeLinear", 11, x, outputs=3)
    case("MatMulInteger", 10, u8(2, 3, 4), i8(4, 2), byte(7), i8(2))
    case("MatMulInteger", 10, u8(3, 4), u8(4, 2))
    case("QLinearMatMul", 10, u8(3, 4), *a, i8(4, 2), *b, *y)
    case("ms.QGemm", 17, u8(3, 4), *a, i8(2, 4), *b, ints(-99, 99, 2, dtype="int32"), *y, transB=1)
    case("ConvInteger", 10, u8(1, 32, 3, 3), u8(2, 32, 3, 3), byte(3), byte(1), pads=[1, 1, 1, 1])
    case("QLinearConv", 10, u8(1, 2, 4, 4), *a, i8(3, 2, 2, 2), unit(3) / 50, np.zeros(3, "int8"), *y, ints(-99, 99, 3, dtype="int32"), pads=[1, 0, 0, 1])
    case("ms.DynamicQuantizeMatMul", 17, f(2, 3, 4), i8(4, 16), unit(16), None, f(16))
    case("ms.MatMulIntegerToFloat", 17, u8(3, 4), u8(4, 2), a[0], unit(2), a[1], u8(2), f(2))
    case("ms.QLinearAdd ms.QLinearMul", 17, u8(2, 3, 2), *a, u8(3, 1), one(0.017), byte(99), *y)
    case("ms.QLinearSigmoid ms.QLinearLeakyRelu ms.QLinearGlobalAveragePool", 17, u8(1, 2, 3, 3), *a, *y)
    case("ms.QLinearAveragePool", 17, u8(1, 2, 3, 3), *a, *y, kernel_shape=[2, 2])
    case("ms.QLinearSoftmax", 17, u8(2, 4), *a, one(1 / 256), byte(0))
    CASES[-1].attributes["opset"] = 13
    case("ms.QLinearConcat", 17, *y, u8(2, 2), *a, u8(2, 1), *y, axis=1)
    case("ms.MatMulNBits", 17, f(2, 40), u8(3, 3, 8), unit(3, 3), u8(3, 2), None, f(3), K=40, N=3, block_size=16)
    case("ms.MatMulNBits", 17, f(2, 32), u8(3, 2, 16), unit(3, 2), K=32, N=3, block_size=16, bits=8)
    case("ms.GatherBlockQuantized", 17, u8(5, 16), ints(0, 5, 2, 2), unit(5, 2), block_size=16)


def optimized():
    case("ms.FusedGemm", 17, f(2, 4), f(3, 4), f(3), transB=1, activation="Tanh")
    case("ms.FusedGemm", 17, f(2, 4), f(4, 3), f(3), activation="LeakyRelu", activation_alpha=0.3)
    image, kernel = f(1, 2, 4, 5), f(3, 2, 3, 3)
    case("ms.FusedConv", 17, image, kernel, f(3), f(1, 3, 2, 3), activation="Relu")
    case("ms.FusedConv", 17, image, kernel, activation="Clip", activation_params=[0.0, 1.5], pads=[1, 1, 1, 1])
    case("ms.FusedConv", 17, image, kernel, f(3), activation="HardSigmoid", activation_params=[0.1, 0.4])
    case("ms.FusedConv", 17, image, kernel, f(3))
    case("ms.DynamicQuantizeLSTM", 17, f(4, 1, 2), i8(2, 2, 12), i8(2, 3, 12), f(2, 24), None, f(2, 1, 3), f(2, 1, 3), None,
         unit(2) / 40, np.zeros(2, "int8"), unit(2, 12) / 40, np.zeros((2, 12), "int8"), outputs=3, hidden_size=3, direction="bidirectional")


for family in (elementwise, shapes, reductions, layers, images, sequences, attention, quantized, optimized):
    family()
