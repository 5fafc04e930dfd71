package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.fail;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.Shape;

/**
 * A seeded chain of the ops that compilers fuse, on matrices that are large enough for that. Its
 * inputs have masks, ties, infinities, NaN and extreme scales.
 */
public final class LargeProgram {
  private static final int SIDE = 160;
  private static final int INPUTS = 3;
  private static final int LENGTH = 14;
  private static final double[] LITERALS = {3, 41, 0.088, 1 / 255.0, 1e-8, 1e8, -1e9, 1e30, 0, 1};

  private final Backend k;
  private final SplittableRandom random;
  private final DType dtype;
  private final String name;
  private final List<Line> lines = new ArrayList<>();

  private interface Formula {
    Tensor of(Backend k, Tensor a, Tensor b, double literal);
  }

  private enum Accuracy {
    /** Correctly rounded. */
    EXACT,
    /** Within a few roundings of the result. */
    FUNCTION,
    /** Within a few roundings of the same op on absolute values. */
    SUM
  }

  private record Op(String name, Accuracy accuracy, Formula formula) {}

  private record Line(Op op, int a, int b, double literal) {}

  private static final List<Op> OPS =
      List.of(
          exact("a + b", (k, a, b, c) -> a.plus(b)),
          exact("a - b", (k, a, b, c) -> a.minus(b)),
          exact("a * b", (k, a, b, c) -> a.times(b)),
          exact("a / b", (k, a, b, c) -> a.div(b)),
          exact("a * a", (k, a, b, c) -> a.times(a)),
          exact("a + c", (k, a, b, c) -> a.plus(c)),
          exact("c - a", (k, a, b, c) -> k.subtract(c, a)),
          exact("a * c", (k, a, b, c) -> a.times(c)),
          exact("a / c", (k, a, b, c) -> a.div(c == 0 ? 7 : c)),
          exact("a - max(a)", (k, a, b, c) -> a.minus(k.max(a, 1, true))),
          exact("a - min(a)", (k, a, b, c) -> a.minus(k.min(a, 0, true))),
          exact("a == max(a)", (k, a, b, c) -> k.equal(a, k.max(a, 1, true)).cast(a.dtype())),
          exact("(b > 0) * a", (k, a, b, c) -> k.greater(b, 0).cast(a.dtype()).times(a)),
          exact("where(b > 0, a, c)", (k, a, b, c) -> k.where(k.greater(b, 0), a, c)),
          exact("maximum(a, b)", (k, a, b, c) -> k.maximum(a, b)),
          exact("relu(a)", (k, a, b, c) -> k.relu(a)),
          exact("-a", (k, a, b, c) -> k.negative(a)),
          exact("floor(a)", (k, a, b, c) -> k.floor(a)),
          exact("transpose(a)", (k, a, b, c) -> k.transpose(a)),
          exact("bfloat16(a)", (k, a, b, c) -> a.cast(DType.BFLOAT16).cast(a.dtype())),
          exact("int32(a)", (k, a, b, c) -> a.cast(DType.INT32).cast(a.dtype())),
          function("exp(a)", (k, a, b, c) -> k.exp(a)),
          function("log(a)", (k, a, b, c) -> k.log(a)),
          function("sqrt(a)", (k, a, b, c) -> k.sqrt(a)),
          function("rsqrt(a)", (k, a, b, c) -> k.rsqrt(a)),
          function("tanh(a)", (k, a, b, c) -> k.tanh(a)),
          function("sigmoid(a)", (k, a, b, c) -> k.sigmoid(a)),
          function("softmax(a)", (k, a, b, c) -> k.softmax(a)),
          sum("sum(a)", (k, a, b, c) -> k.broadcastTo(k.sum(a, 1, true), a.shape())),
          sum("mean(a)", (k, a, b, c) -> k.broadcastTo(k.mean(a, 0, true), a.shape())),
          sum("a @ b", (k, a, b, c) -> a.matmul(b)));

  private static Op exact(String name, Formula formula) {
    return new Op(name, Accuracy.EXACT, formula);
  }

  private static Op function(String name, Formula formula) {
    return new Op(name, Accuracy.FUNCTION, formula);
  }

  private static Op sum(String name, Formula formula) {
    return new Op(name, Accuracy.SUM, formula);
  }

  private LargeProgram(Backend k, long seed, DType dtype, List<Op> ops) {
    this.k = k;
    this.random = new SplittableRandom(seed);
    this.dtype = dtype;
    this.name = dtype + " program " + seed;
    for (int made = INPUTS; made < INPUTS + LENGTH; made++) {
      // Mostly the latest value, since a compiler merges an op with the next.
      int latest = random.nextInt(4) > 0 ? made - 1 : random.nextInt(made);
      lines.add(
          new Line(
              ops.get(random.nextInt(ops.size())),
              latest,
              random.nextInt(made),
              LITERALS[random.nextInt(LITERALS.length)]));
    }
  }

  /**
   * Compiles a program that returns all its values. Each must be what eager code makes of the
   * values before it, since those are one value to all their users.
   */
  public static void checkEachOp(Backend k, long seed, DType dtype) {
    LargeProgram program = new LargeProgram(k, seed, dtype, OPS);
    Scope scope = k.scope();
    try (scope) {
      List<Tensor> values = CompileChecks.once(k, program::run, program.inputs());
      for (int i = 0; i < LENGTH; i++) {
        Line line = program.lines.get(i);
        Tensor a = values.get(line.a);
        Tensor b = values.get(line.b);
        Tensor expected = line.op.formula.of(k, a, b, line.literal);
        Tensor size =
            line.op.accuracy == Accuracy.SUM
                ? line.op.formula.of(k, k.abs(a), k.abs(b), 0)
                : k.abs(expected);
        program.compare(i, expected, values.get(INPUTS + i), size);
      }
    }
  }

  /**
   * Compiles a program of correctly rounded ops that returns few of its values, and demands eager
   * code's numbers. That is more than the specification does, which lets a chain round fewer times.
   */
  public static void checkNoRoundingIsSkipped(Backend k, long seed, DType dtype) {
    LargeProgram program =
        new LargeProgram(
            k, seed, dtype, OPS.stream().filter(op -> op.accuracy == Accuracy.EXACT).toList());
    List<Integer> returned = List.of(3, 8, LENGTH - 1);
    Scope scope = k.scope();
    try (scope) {
      List<Tensor> inputs = program.inputs();
      List<Tensor> eager = program.run(inputs);
      List<Tensor> compiled =
          CompileChecks.once(
              k,
              in -> returned.stream().map(i -> INPUTS + i).map(program.run(in)::get).toList(),
              inputs);
      for (int i = 0; i < returned.size(); i++) {
        Tensor expected = eager.get(INPUTS + returned.get(i));
        program.compare(returned.get(i), expected, compiled.get(i), expected);
      }
    }
  }

  private List<Tensor> run(List<Tensor> inputs) {
    List<Tensor> values = new ArrayList<>(inputs);
    for (Line line : lines) {
      values.add(line.op.formula.of(k, values.get(line.a), values.get(line.b), line.literal));
    }
    return values;
  }

  private List<Tensor> inputs() {
    return IntStream.range(0, INPUTS).mapToObj(i -> matrix()).toList();
  }

  /** Each row has a style of its own, and most of them are rare, so that columns stay useful. */
  private Tensor matrix() {
    double[] values = new double[SIDE * SIDE];
    boolean finite = random.nextBoolean();
    for (int row = 0; row < SIDE; row++) {
      int style = random.nextInt(finite ? 6 : 9);
      double flat = 200 * random.nextGaussian();
      for (int column = 0; column < SIDE; column++) {
        double usual = random.nextGaussian();
        boolean masked = column >= row;
        values[row * SIDE + column] =
            switch (style) {
              case 0 -> flat;
              case 1 -> Math.rint(2 * usual) * 41;
              case 2 -> masked ? -1e9 : usual;
              case 3 -> usual * Math.pow(10, row % 61 - 30);
              case 6 -> masked ? Double.NEGATIVE_INFINITY : usual;
              case 7 -> column == row % 7 ? Double.NaN : usual;
              case 8 -> column == row % 11 ? Double.POSITIVE_INFINITY : usual;
              default -> usual;
            };
      }
    }
    return k.array(values, Shape.of(SIDE, SIDE)).cast(dtype);
  }

  private void compare(int line, Tensor expected, Tensor got, Tensor size) {
    Accuracy accuracy = lines.get(line).op.accuracy;
    boolean wide = dtype == DType.FLOAT64;
    double share = accuracy == Accuracy.EXACT ? 0 : dtype.isHalf() ? 0x1p-6 : wide ? 1e-12 : 1e-4;
    // A backend may flush subnormals, also among the terms of a sum.
    double tiny = (wide ? Double.MIN_NORMAL : Float.MIN_NORMAL) * (share == 0 ? 1 : 2 * SIDE);
    double[] wanted = expected.toDoubleArray();
    double[] actual = got.toDoubleArray();
    double[] sizes = size.toDoubleArray();
    for (int i = 0; i < wanted.length; i++) {
      boolean dependsOnOrder = accuracy == Accuracy.SUM && Double.isInfinite(sizes[i]);
      if (Double.compare(wanted[i], actual[i]) != 0
          && !dependsOnOrder
          && !(Double.isFinite(wanted[i])
              && Math.abs(wanted[i] - actual[i]) <= share * Math.abs(sizes[i]) + tiny)) {
        fail(
            "%s: element %d of v%d is %s, not %s, in%n%s"
                .formatted(name, i, INPUTS + line, actual[i], wanted[i], text(line + 1)));
      }
    }
  }

  private String text(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              Line line = lines.get(i);
              return "v%d = %s, for a = v%d, b = v%d, c = %s"
                  .formatted(INPUTS + i, line.op.name, line.a, line.b, line.literal);
            })
        .collect(Collectors.joining("\n"));
  }
}
