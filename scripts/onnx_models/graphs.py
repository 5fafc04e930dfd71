"""Whole graphs, in ONNX's text syntax: good ones with their sets of inputs, and ones without an answer, most of which must be refused."""
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper, parser

from operators import f, i8, i64, ints, unit

GOOD, UNANSWERED = {}, {}


def model(text, opset=17, **weights):
    made = parser.parse_model(f'<ir_version: 10, opset_import: ["" : {opset}, "local" : 1, "ai.onnx.ml" : 1]>\n{text}')
    made.graph.initializer.extend(w if isinstance(w, TensorProto) else numpy_helper.from_array(np.asarray(w), name) for name, w in weights.items())
    return made


def scalars(**values):
    return {name: np.float32(value) for name, value in values.items()}


GOOD["dense"] = model("""g (float[n, 4] x) => (float[n, 3] y) {
  h = Gemm <transB = 1> (x, w1, b1)  r = Tanh (h)  y = MatMul (r, w2) }""", w1=f(160, 4), b1=f(160), w2=f(160, 3) / 9), dict(x=f(5, 4))

GOOD["dynamic"] = model("""g (float[n, 4] x) => (float[n, 288] y) {
  a, s, z = DynamicQuantizeLinear (x)  m = MatMulInteger (a, w, z, wz)  c = Cast <to = 1> (m)  t = Mul (s, ws)  y = Mul (c, t) }""",
  w=i8(4, 288), wz=np.zeros(288, "int8"), ws=unit(288)), dict(x=f(5, 4)), dict(x=f(1, 4))

GOOD["quantized"] = model("""g (float[n, 4] x) => (float[n, 3] y) {
  h = MatMul (x, w)  q = QuantizeLinear (h, step, zero)  d = DequantizeLinear (q, step, zero)  y = Add (d, b) }""",
  w=f(4, 3), b=f(3), zero=np.int8(0), **scalars(step=0.1)), dict(x=f(2, 4))

GOOD["convolutional"] = model("""g (float[n, 3, h, w] x) => (float[n, 2] y) {
  c = Conv <pads = [1, 1, 1, 1]> (x, kernel)  b = BatchNormalization (c, gamma, beta, mean, var)  r = Relu (b)
  p = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (r)  u = Resize (p, , scales)  s = Add (u, r)
  g = GlobalAveragePool (s)  v = Flatten (g)  y = Gemm <transB = 1> (v, head, bias) }""",
  kernel=f(24, 3, 3, 3) / 5, gamma=f(24), beta=f(24), mean=f(24), var=unit(24), scales=np.array([1, 1, 2, 2], "float32"), head=f(2, 24), bias=f(2)
), dict(x=f(2, 3, 4, 6)), dict(x=f(1, 3, 2, 2))

GOOD["encoder"] = model("""g (int64[n, t] ids, int64[n, t] mask) => (float[n, t, 8] hidden) {
  x = Gather (table, ids)  m1 = Unsqueeze <axes = [1, 2]> (mask)  m2 = Cast <to = 1> (m1)  m3 = Sub (one, m2)  bias = Mul (m3, low)
  mean = ReduceMean <axes = [-1]> (x)  d = Sub (x, mean)  sq = Pow (d, two)  var = ReduceMean <axes = [-1]> (sq)
  ve = Add (var, eps)  sd = Sqrt (ve)  n0 = Div (d, sd)  n1 = Mul (n0, gamma)  n2 = Add (n1, beta)
  dims = Shape (x)  front = Slice (dims, i0, i2)  split = Concat <axis = 0> (front, heads)
  q0 = MatMul (n2, wq)  q1 = Reshape (q0, split)  q = Transpose <perm = [0, 2, 1, 3]> (q1)
  k1 = Reshape (n2, split)  k = Transpose <perm = [0, 2, 3, 1]> (k1)  v = Transpose <perm = [0, 2, 1, 3]> (k1)
  s0 = MatMul (q, k)  s1 = Div (s0, two)  s2 = Add (s1, bias)  p = Softmax <axis = 3> (s2)  a0 = MatMul (p, v)
  a1 = Transpose <perm = [0, 2, 1, 3]> (a0)  a = Reshape (a1, dims)
  g0 = Div (a, root)  g1 = Erf (g0)  g2 = Add (g1, one)  g3 = Mul (a, g2)  hidden = Mul (g3, half) }""", 11,
  table=f(10, 8), gamma=f(8), beta=f(8), wq=f(8, 8), i0=i64(0), i2=i64(2), heads=i64(2, 4),
  **scalars(one=1, two=2, low=-3.4e38, eps=1e-5, root=2**0.5, half=0.5)
), dict(ids=ints(0, 10, 2, 5), mask=i64(*[1] * 8, 0, 0).reshape(2, 5)), dict(ids=ints(0, 10, 1, 3), mask=np.ones((1, 3), "int64"))

GOOD["decoder"] = model("""g (float[1, 2, t, 4] x, float[1, 2, p, 4] past, float[t, s] bias) => (float[1, 2, t, 4] y, float[1, 2, s, 4] present) {
  sq = Pow (x, two)  ms = ReduceMean (sq, last)  me = Add (ms, eps)  r = Sqrt (me)  inv = Reciprocal (r)  n = Mul (x, inv)  q = Mul (gamma, n)
  present = Concat <axis = 2> (past, q)  k = Transpose <perm = [0, 1, 3, 2]> (present)
  s0 = MatMul (q, k)  s1 = Add (s0, bias)  p0 = Softmax (s1)  nan = IsNaN (p0)  p1 = Where (nan, zero, p0)  a = MatMul (p1, present)
  c0 = Pow (a, three)  c1 = Mul (c0, cubic)  c2 = Add (a, c1)  c3 = Mul (c2, linear)  c4 = Tanh (c3)  c5 = Add (c4, one)  h = Mul (a, half)  y = Mul (h, c5) }""", 18,
  gamma=f(4), last=i64(-1), **scalars(zero=0, one=1, two=2, three=3, eps=1e-3, half=0.5, cubic=0.044715, linear=(2 / np.pi)**0.5)
), dict(x=f(1, 2, 3, 4), past=f(1, 2, 0, 4), bias=np.triu(np.full((3, 3), -np.inf, "float32"))), dict(x=f(1, 2, 1, 4), past=f(1, 2, 3, 4), bias=f(1, 4))

# Each is nearly a pattern that is fused.
GOOD["lookalikes"] = model("""g (float[2, 3, 3] x) => (float[2, 3, 3] norm, float[2, 3, 3] gelu, float[2, 3, 3] attended) {
  mean = ReduceMean <axes = [1]> (x)  d = Sub (x, mean)  sq = Pow (d, two)  var = ReduceMean <axes = [2]> (sq)  ve = Add (var, half)  sd = Sqrt (ve)  norm = Div (d, sd)
  g0 = Div (x, two)  g1 = Erf (g0)  g2 = Add (g1, one)  g3 = Mul (x, g2)  gelu = Mul (g3, half)
  s = MatMul (x, x)  p = Softmax (s)  attended = MatMul (p, x) }""", **scalars(one=1, two=2, half=0.5)), dict(x=f(2, 3, 3))

GOOD["branches"] = model("""g (float[n, 2] x, bool flag) => (float[] y) {
  dims = Shape (x)  rows = Gather (dims, zero)  single = Equal (rows, one)
  y = If (single) <
    then_branch = a () => (float[] flat) { flat = Squeeze (x) },
    else_branch = b () => (float[] inner) { inner = If (flag) <
      then_branch = c () => (float[] scaled) { w = Constant <value = float[2] {2, 3}> ()  scaled = Mul (x, w) },
      else_branch = d () => (float[] summed) { w = Constant <value_floats = [1.0, 5.0]> ()  summed = MatMul (x, w) }> }> }""",
  zero=np.int64(0), one=np.int64(1)), *[dict(x=f(n, 2), flag=np.array(flag)) for n, flag in ((1, True), (3, True), (3, False))]

GOOD["loops"] = model("""g (float[2] x, int64 turns) => (float[] grown, float[] steps, float[2] unrolled, float[2] total, float[2, 3] sums) {
  grown, steps = Loop (turns, yes, x) <body = a (int64 i, bool go, float[] v) => (bool on, float[] next, float step) {
    next = Concat <axis = 0> (v, x)  size = Size (next)  on = Less (size, most)  step = Cast <to = 1> (i) }>
  unrolled = Loop (three, yes, x) <body = b (int64 i, bool go, float[2] v) => (bool on, float[2] next) { on = Identity (go)  next = Mul (v, x) }>
  total, sums = Scan (x, rows) <num_scan_inputs = 1, scan_input_directions = [1], scan_output_axes = [1],
    body = c (float[2] sum, float[2] row) => (float[2] next, float[2] out) { next = Add (sum, row)  out = Mul (next, x) }> }""",
  yes=np.array(True), most=np.int64(90), three=np.int64(3), rows=f(3, 2)), *[dict(x=f(2), turns=np.array(turns)) for turns in (0, 2, 2**63 - 1)]

GOOD["sequences"] = model("""g (float[n, 2] x, int64 at) => (float[] joined, seq(float[]) doubled, bool has, float[] got) {
  rows = SplitToSequence <keepdims = 0> (x)  count = SequenceLength (rows)  none = SequenceEmpty ()
  kept = Loop (count, yes, none) <body = a (int64 i, bool go, seq(float[]) before) => (bool on, seq(float[]) after) {
    on = Identity (go)  row = SequenceAt (rows, i)  e = Exp (row)  after = SequenceInsert (before, e, zero) }>
  fewer = SequenceErase (kept, at)  joined = ConcatFromSequence <axis = 1, new_axis = 1> (fewer)
  pair = SequenceConstruct (x, joined)  doubled = SequenceMap (pair) <body = b (float[] item) => (float[] twice) { twice = Add (item, item) }>
  maybe = Optional (x)  has = OptionalHasElement (maybe)  got = OptionalGetElement (maybe) }""",
  yes=np.array(True), zero=np.int64(0)), dict(x=f(3, 2), at=np.array(-1)), dict(x=f(40, 2), at=np.array(2))

GOOD["detector"] = model("""g (float[n, 3] x) => (float[] chosen, float[n, 3] scores) {
  scores = Sigmoid (x)  high = Greater (scores, half)  where = NonZero (high)  places = Transpose (where)  chosen = GatherND (x, places) }""",
  **scalars(half=0.5)), dict(x=f(4, 3)), dict(x=f(4, 3)), dict(x=-unit(4, 3))

GOOD["functions"] = model("""g (float[2, 3] x) => (float[2, 3] y) { a = local.Twice <slope = 0.5> (x)  y = local.Leaky (a) }
  <domain: "local", opset_import: ["" : 17]> Leaky <slope: float = 0.25> (v) => (r) { r = LeakyRelu <alpha: float = @slope> (v) }
  <domain: "local", opset_import: ["" : 17, "local" : 1]> Twice <slope> (v) => (r) {
    h = local.Leaky <slope: float = @slope> (v)  r = local.Leaky <slope: float = @slope> (h) }"""), dict(x=f(2, 3))

# Typed fields in place of raw bytes, an initializer that is also an input, and nodes out of order.
GOOD["typed"] = model("""g (float[2] x, float[2] floats) => (float[2] y, float[600] many, float[5] nibbles) {
  y = Sum (x, floats, a, b, c, d)  a = Cast <to = 1> (halves)  b = Cast <to = 1> (bytes)  c = Cast <to = 1> (longs)  d = Cast <to = 1> (doubles)
  many = Neg (large)  nibbles = DequantizeLinear (packed, half) }""", 21, **scalars(half=0.5), **{
  name: helper.make_tensor(name, kind, [len(values)], values) for name, kind, values in (
    ("floats", TensorProto.FLOAT, [1.5, -2]), ("halves", TensorProto.FLOAT16, [0.5, -4]), ("bytes", TensorProto.INT8, [-3, 100]),
    ("longs", TensorProto.INT64, [-7, 9]), ("doubles", TensorProto.DOUBLE, [0.25, 3]), ("large", TensorProto.FLOAT, f(600)),
    ("packed", TensorProto.INT4, [-8, 7, -1, 0, 3]))}), dict(x=f(2))

UNANSWERED["unsupported"] = model("""g (float[2] x) => (float[2] y) {
  [first] a = ai.onnx.ml.Binarizer (x)  [second] b = ai.onnx.ml.Binarizer (a)  [third] c = Relu <slope = 2.0> (b)
  [fourth] d = Resize <mode = "area"> (c)  [fifth] e = Cast <to = 18> (d)  [sixth] y = Add (e, nowhere) }""")
UNANSWERED["cycle"] = model("g (float[2] x) => (float[2] y) { y = Add (x, z)  z = Neg (y) }")
UNANSWERED["recursive"] = model("""g (float[2] x) => (float[2] y) { y = local.Again (x) }
  <domain: "local", opset_import: ["" : 17, "local" : 1]> Again (v) => (r) { h = local.Again (v)  r = local.Again (h) }""")
UNANSWERED["future"] = model("g (float[2] x) => (float[2] y) { y = Neg (x) }", 99)
UNANSWERED["oversized"] = model("g (float[2] x) => (float[2] y) { y = Add (x, w) }", w=TensorProto(name="w", data_type=1, dims=[2**40], raw_data=b"1234"))
UNANSWERED["escape"] = model("g (float[2] x) => (float[2] y) { y = Neg (x) }")
UNANSWERED["escape"].graph.node[0].op_type = "\x1b[2JWipe"


def external(location):
    weights = TensorProto(name="w", data_type=1, dims=[2], data_location=TensorProto.EXTERNAL)
    weights.external_data.extend(onnx.StringStringEntryProto(key=key, value=value) for key, value in (("location", location), ("offset", "4")))
    return model("g (float[2] x) => (float[2] y) { y = Add (x, w) }", w=weights)


UNANSWERED["external"], UNANSWERED["outside"] = external("weights.bin"), external("../weights.bin")

# No runtime gives these the same numbers, so they are checked by their distribution.
UNANSWERED["random"] = model("""g (float[n] x) => (float[n] normal, float[n] uniform, float[9] some, float[9] others, float[n] coins, int32[1, 4000] dice, float[n] dropped) {
  normal = RandomNormalLike <mean = 2.0, scale = 3.0, seed = 1.0> (x)  uniform = RandomUniformLike <low = -1.0, seed = 2.0> (x)
  some = RandomNormal <shape = [9], seed = 3.0> ()  others = RandomUniform <shape = [9], seed = 4.0> ()  coins = Bernoulli <seed = 5.0> (x)
  dice = Multinomial <sample_size = 4000, seed = 6.0> (odds)  dropped = Dropout <seed = 7> (x, rate, yes) }""",
  odds=np.log(np.array([[1, 3]], "float32")), yes=np.array(True), **scalars(rate=0.75))
