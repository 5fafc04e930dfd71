package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.PadMode;
import io.isomer.SignalWindow;
import io.isomer.internal.prims.Segments;
import io.isomer.internal.prims.Spectra;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fourier transforms. Complex numbers are a real and an imaginary tensor, as in Keras. */
@Ops(Family.FFT)
public final class FourierTransforms {

  private FourierTransforms() {}

  @Op
  public static List<Value> fft(List<Value> x) {
    return parts(transformed(joined(x, 1), 1), x.get(0), x.get(1));
  }

  @Op
  public static List<Value> fft2(List<Value> x) {
    return parts(transformed(joined(x, 2), 2), x.get(0), x.get(1));
  }

  @Op
  public static List<Value> ifft2(List<Value> x) {
    // With its parts exchanged, the transform is its own inverse.
    Value z = transformed(joined(x.size() == 2 ? List.of(x.get(1), x.get(0)) : x, 2), 2);
    DType dtype = Formulas.commonFloat(x.get(0), x.get(1));
    return Stream.of(ComplexNumbers.imag(z), ComplexNumbers.real(z))
        .map(part -> part.dividedBy(z.dim(-1) * z.dim(-2)).cast(dtype))
        .toList();
  }

  @Op
  public static List<Value> rfft(Value x, @Default("null") @Nullable Long fftLength) {
    Formulas.requireRank(x, 1, TensorType.MAX_RANK, "x");
    long length = Formulas.atLeast(1, fftLength != null ? fftLength : x.dim(-1), "fft_length");
    return parts(
        Spectra.ofReal(Pads.resized(Formulas.working(realFloat(x)), x.rank() - 1, 0, length)), x);
  }

  @Op
  public static Value irfft(List<Value> x, @Default("null") @Nullable Long fftLength) {
    Value z = joined(x, 1);
    return inverse(z, fftLength != null ? fftLength : 2 * (z.dim(-1) - 1))
        .cast(Formulas.commonFloat(x.get(0), x.get(1)));
  }

  @Op
  public static List<Value> stft(
      Value x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Nullable Value window,
      boolean center) {
    Formulas.requireRank(x, 1, TensorType.MAX_RANK - 1, "x");
    Value signal = Formulas.working(realFloat(x));
    Value weights = centred(signal, window, sequenceLength, fftLength);
    long[][] widths = new long[x.rank()][2];
    Arrays.fill(widths[x.rank() - 1], center ? fftLength / 2 : 0);
    Value frames =
        Tiling.extractSequences(
            Pads.pad(signal, widths, PadMode.REFLECT, null), fftLength, sequenceStride);
    return parts(Spectra.ofReal(frames.times(weights)), x);
  }

  @Op
  public static List<Value> stft(
      Value x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      SignalWindow window,
      boolean center) {
    return stft(
        x,
        sequenceLength,
        sequenceStride,
        fftLength,
        window(x.context(), window, sequenceLength),
        center);
  }

  @Op
  public static Value istft(
      List<Value> x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Nullable Long length,
      @Nullable Value window,
      boolean center) {
    Value z = joined(x, 2);
    Value weights = centred(z, window, sequenceLength, fftLength);
    long count = Formulas.atLeast(1, z.dim(-2), "the number of frames");
    long whole =
        Shapes.sum(
            fftLength,
            Shapes.product(Formulas.atLeast(1, sequenceStride, "sequence_stride"), count - 1));
    Value positions = Patches.windows(z.context(), count, sequenceStride, fftLength, 1).flatten();
    UnaryOperator<Value> overlapped =
        frames ->
            Segments.reduce(
                    OpCode.SUM,
                    frames.reshape(frames.size() / positions.size(), positions.size()).transposed(),
                    positions,
                    whole)
                .transposed();
    Value cover = overlapped.apply(weights.times(weights).broadcastTo(count, fftLength));
    Value peak = weights.times(weights).detached().reduce(OpCode.MAX, new int[] {0}, false);
    Value signal =
        overlapped
            .apply(inverse(z, fftLength).times(weights))
            .dividedBy(cover.unless(cover.isAtMost(peak.times(1e-10)), 1));
    // Without a window, Keras scales by the overlap, so frames are added and not averaged.
    signal = window == null ? signal.times((double) fftLength / (double) sequenceStride) : signal;
    long start = center ? fftLength / 2 : 0;
    long kept =
        length == null
            ? whole - 2 * start
            : Math.min(Formulas.atLeast(0, length, "length"), whole - start);
    return signal
        .part(1, start, kept)
        .reshape(Shapes.splice(z.dims(), z.rank() - 2, 2, kept))
        .cast(Formulas.commonFloat(x.get(0), x.get(1)));
  }

  @Op
  public static Value istft(
      OpContext context,
      List<Value> x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Nullable Long length,
      SignalWindow window,
      boolean center) {
    return istft(
        x,
        sequenceLength,
        sequenceStride,
        fftLength,
        length,
        window(context, window, sequenceLength),
        center);
  }

  private static Value joined(List<Value> x, int leastRank) {
    if (x.size() != 2) {
      throw invalid("needs a real and an imaginary part, not " + x.size() + " tensors");
    }
    Formulas.requireSameShape(x.get(0), x.get(1));
    Formulas.requireRank(x.get(0), leastRank, TensorType.MAX_RANK, "the parts");
    return ComplexNumbers.complex(x.get(0), x.get(1));
  }

  private static List<Value> parts(Value z, @Nullable Value... like) {
    DType dtype = Formulas.commonFloat(like);
    return List.of(ComplexNumbers.real(z).cast(dtype), ComplexNumbers.imag(z).cast(dtype));
  }

  private static Value transformed(Value z, int axes) {
    int[] last = IntStream.range(z.rank() - axes, z.rank()).toArray();
    Formulas.atLeast(1, Shapes.count(z.type(), last), "the length");
    return z.shaped(OpCode.FFT, z.dims(), Value.axes(last), z);
  }

  private static Value inverse(Value z, long length) {
    return Spectra.toReal(
        Pads.resized(z, z.rank() - 1, 0, Formulas.atLeast(1, length, "fft_length") / 2 + 1),
        length);
  }

  /** A periodic window. */
  private static Value window(OpContext context, SignalWindow window, long length) {
    Value positions =
        Formulas.counting(context, Formulas.atLeast(1, length, "sequence_length"), DType.FLOAT64)
            .times(2.0 / (double) length)
            .plus(length == 1 ? 0 : -1);
    return WindowFunctions.raisedCosine(positions, window == SignalWindow.HANN ? 0.5 : 0.46);
  }

  private static Value centred(
      Value like, @Nullable Value window, long sequenceLength, long fftLength) {
    Formulas.atLeast(
        Formulas.atLeast(1, sequenceLength, "sequence_length"), fftLength, "fft_length");
    DType dtype = like.dtype().realPart();
    if (window == null) {
      return Constants.full(like.context(), TensorType.of(dtype, fftLength), 1);
    }
    if (window.rank() != 1 || window.size() != sequenceLength) {
      throw invalid("the window " + window.type() + " must be a vector of " + sequenceLength);
    }
    Checks.real(window.dtype());
    return Pads.resized(window.cast(dtype), 0, -((fftLength - sequenceLength) / 2), fftLength);
  }
}
