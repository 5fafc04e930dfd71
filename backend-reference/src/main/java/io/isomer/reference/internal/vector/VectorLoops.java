package io.isomer.reference.internal.vector;

import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.tuned.FloatLoops;
import io.isomer.reference.internal.tuned.Layout;
import io.isomer.reference.internal.tuned.Product;
import io.isomer.spi.OpCode;
import org.jspecify.annotations.Nullable;

/** The loops that the Vector API runs faster than the JIT's own vectorisation does. */
public final class VectorLoops extends FloatLoops {
  private static final int MAX_LANES = 16;

  /** For fewer elements, joining the lanes takes longer than vectors save. */
  private static final int MIN_FOLDED = 2 * Lanes.LANES;

  private VectorLoops() {
    super(Lanes.FLOATS.vectorBitSize() + " bits");
  }

  /**
   * Null on a processor that may lack a fused multiply-add, for which Java would use BigDecimal.
   */
  public static @Nullable FloatLoops ifFaster() {
    int fewest = System.getProperty("os.arch", "").equals("aarch64") ? 4 : 8;
    if (Lanes.LANES < fewest || Lanes.LANES > MAX_LANES) {
      return null;
    }
    VectorLoops loops = new VectorLoops();
    WarmUp.start(loops);
    return loops;
  }

  @Override
  protected Product product(Layout left, Layout right, Layout result, boolean adds) {
    Product thin = ThinProduct.ifSuited(left, right, result, adds);
    return thin != null ? thin : PackedProduct.of(left, right, result, adds);
  }

  @Override
  protected @Nullable Product productWithBytes(int rows, int depth, int columns) {
    return rows > ThinProduct.MAX_ROWS
            && columns % Lanes.LANES == 0
            && Lanes.FEW_BYTES.length() == Lanes.LANES
        ? PackedProduct.withBytes(
            Layout.of(rows, depth), Layout.of(depth, columns), Layout.of(rows, columns))
        : null;
  }

  @Override
  protected int shortestCopy() {
    return Lanes.LANES;
  }

  @Override
  protected void load(Store source, int index, float[] out, int at, int n) {
    Lanes.load(source.bytes(), index, out, at, n);
  }

  @Override
  protected void widen(byte[] source, int index, float[] out, int n) {
    Lanes.widen(source, index, out, n);
  }

  @Override
  protected void apply(
      OpCode code, float[] a, float[] b, float[] c, float[] out, float[][] spare, int n) {
    switch (code) {
      case ADD -> VectorArithmetic.add(a, b, out, n);
      case SUBTRACT -> VectorArithmetic.subtract(a, b, out, n);
      case MULTIPLY -> VectorArithmetic.multiply(a, b, out, n);
      case DIVIDE -> VectorArithmetic.divide(a, b, out, n);
      case MAXIMUM -> VectorArithmetic.maximum(a, b, out, n);
      case MINIMUM -> VectorArithmetic.minimum(a, b, out, n);
      case LESS -> VectorArithmetic.less(a, b, out, n);
      case LESS_EQUAL -> VectorArithmetic.lessEqual(a, b, out, n);
      case EQUAL -> VectorArithmetic.equal(a, b, out, n);

      case WHERE -> VectorArithmetic.where(a, b, c, out, n);
      case ROUND -> VectorArithmetic.round(a, out, n);
      case RELU -> VectorArithmetic.relu(a, out, n);
      case EXP -> VectorFunctions.exp(a, out, spare, n);
      case ERFC -> VectorFunctions.erfc(a, out, spare, n);
      case TANH -> VectorFunctions.tanh(a, out, spare, n);
      case SIGMOID -> VectorFunctions.sigmoid(a, out, spare, n);
      default -> super.apply(code, a, b, c, out, spare, n);
    }
  }

  @Override
  protected float fold(OpCode reduction, float[] x, int from, int to) {
    if (to - from < MIN_FOLDED) {
      return super.fold(reduction, x, from, to);
    }
    return switch (reduction) {
      case SUM -> VectorRows.sum(x, from, to);
      case MAX -> VectorRows.largest(x, from, to);
      default -> VectorRows.smallest(x, from, to);
    };
  }

  @Override
  protected float dot(float[] a, float[] b, int from, int to) {
    return to - from < MIN_FOLDED ? super.dot(a, b, from, to) : VectorRows.dot(a, b, from, to);
  }

  @Override
  protected void shiftAndScale(float[] x, int from, int to, float shift, float factor) {
    VectorRows.shiftAndScale(x, from, to, shift, factor);
  }

  @Override
  protected void addScaled(float[] sums, float[] x, int from, int to, float factor) {
    VectorRows.addScaled(sums, x, from, to, factor);
  }

  @Override
  protected void oddCubic(float[] x, float linear, float cubic, float[] out, int n) {
    VectorArithmetic.oddCubic(x, linear, cubic, out, n);
  }
}
