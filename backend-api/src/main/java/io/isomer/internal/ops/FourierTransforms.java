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

  /**
   * Computes the discrete Fourier transform along the last axis.
   *
   * <p>As in Keras, complex numbers are passed and returned as two real tensors. Any length from 1
   * on works, and the result is not scaled.
   *
   * <pre>{@code
   * k.fft().fft(List.of(k.ones(4), k.zeros(4))); // [4, 0, 0, 0], [0, 0, 0, 0]
   * }</pre>
   *
   * @param x the real part and then the imaginary part, as two real tensors of the same shape
   *     {@code [..., n]}
   * @return the real and then the imaginary part, each of that shape and in the input's float dtype
   *     (float64 for 64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x is not two tensors of one shape, they hold complex
   *     numbers, strings or float8, or the last axis is missing or empty
   */
  @Op
  public static List<Value> fft(List<Value> x) {
    return parts(transformed(joined(x, 1), 1), x.get(0), x.get(1));
  }

  /**
   * Computes the two-dimensional discrete Fourier transform over the last two axes.
   *
   * <p>Any lengths from 1 on work, and the result is not scaled.
   *
   * @param x the real part and then the imaginary part, as two real tensors of the same shape
   *     {@code [..., m, n]}
   * @return the real and then the imaginary part, each of that shape and in the input's float dtype
   *     (float64 for 64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x is not two tensors of one shape, they hold complex
   *     numbers, strings or float8, or one of the last two axes is missing or empty
   */
  @Op
  public static List<Value> fft2(List<Value> x) {
    return parts(transformed(joined(x, 2), 2), x.get(0), x.get(1));
  }

  /**
   * Computes the inverse of {@code fft2} over the last two axes, scaled by {@code 1 / (m * n)}.
   *
   * @param x the real part and then the imaginary part, as two real tensors of the same shape
   *     {@code [..., m, n]}
   * @return the real and then the imaginary part, each of that shape and in the input's float dtype
   *     (float64 for 64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x is not two tensors of one shape, they hold complex
   *     numbers, strings or float8, or one of the last two axes is missing or empty
   */
  @Op
  public static List<Value> ifft2(List<Value> x) {
    // With its parts exchanged, the transform is its own inverse.
    Value z = transformed(joined(x.size() == 2 ? List.of(x.get(1), x.get(0)) : x, 2), 2);
    DType dtype = Formulas.commonFloat(x.get(0), x.get(1));
    return Stream.of(ComplexNumbers.imag(z), ComplexNumbers.real(z))
        .map(part -> part.dividedBy(z.dim(-1) * z.dim(-2)).cast(dtype))
        .toList();
  }

  /**
   * Computes the non-negative frequencies of the Fourier transform of a real signal, along the last
   * axis.
   *
   * <p>The result is not scaled.
   *
   * @param x a real tensor of shape {@code [..., samples]}
   * @param fftLength the length n that the signal is cut or padded with zeros to; null, the
   *     default, means its own
   * @return the real and then the imaginary part, each of shape {@code [..., n / 2 + 1]} and in the
   *     input's float dtype (float64 for 64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x is a scalar or holds complex numbers, strings or float8,
   *     or the length is below 1
   */
  @Op
  public static List<Value> rfft(Value x, @Default("null") @Nullable Long fftLength) {
    Formulas.requireRank(x, 1, TensorType.MAX_RANK, "x");
    long length = Formulas.atLeast(1, fftLength != null ? fftLength : x.dim(-1), "fft_length");
    return parts(
        Spectra.ofReal(Pads.resized(Formulas.working(realFloat(x)), x.rank() - 1, 0, length)), x);
  }

  /**
   * Computes a real signal from its non-negative frequencies, which inverts {@code rfft}.
   *
   * <p>The frequencies are cut or padded with zeros to {@code n / 2 + 1}. The imaginary parts that
   * a real signal cannot have are ignored.
   *
   * @param x the real part and then the imaginary part, as two real tensors of the same shape
   *     {@code [..., frequencies]}
   * @param fftLength the length n of the signal; null, the default, means {@code 2 * (frequencies -
   *     1)}, so an odd length must be given
   * @return a real tensor of shape {@code [..., n]}, in the input's float dtype (float64 for 64-bit
   *     integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x is not two tensors of one shape, they hold complex
   *     numbers, strings or float8 or are scalars, or the length is below 1
   */
  @Op
  public static Value irfft(List<Value> x, @Default("null") @Nullable Long fftLength) {
    Value z = joined(x, 1);
    return inverse(z, fftLength != null ? fftLength : 2 * (z.dim(-1) - 1))
        .cast(Formulas.commonFloat(x.get(0), x.get(1)));
  }

  /**
   * Computes the short-time Fourier transform: the {@code rfft} of windowed frames of the last
   * axis.
   *
   * <p>Each frame has fftLength samples, and the window is centred in it. Frames come before
   * frequencies, unlike in PyTorch. Keras's defaults are {@code SignalWindow.HANN} and centring.
   *
   * <pre>{@code
   * k.fft().stft(k.ones(1600), 400, 160, 512, SignalWindow.HANN, true); // shapes [11, 257], [11, 257]
   * }</pre>
   *
   * @param x a real signal of shape {@code [..., samples]}
   * @param sequenceLength the length of the window
   * @param sequenceStride the hop between frames
   * @param fftLength the length of each transform, at least sequenceLength
   * @param window a {@code SignalWindow}, which is periodic, or a real vector of sequenceLength
   *     weights; a null tensor leaves the whole frame unweighted
   * @param center whether to mirror {@code fftLength / 2} samples at each end first, so that frame
   *     t is centred on sample {@code t * sequenceStride}
   * @return the real and then the imaginary part, each of shape {@code [..., frames, fftLength / 2
   *     + 1]} and in the input's float dtype (float64 for 64-bit integers, float32 for other
   *     integers and bools)
   * @throws IllegalArgumentException if a length or the stride is below 1, fftLength is below
   *     sequenceLength, the window has another shape, or x is a scalar or holds complex numbers,
   *     strings or float8
   */
  @Op
  public static List<Value> stft(
      Value x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Nullable Value window,
      @Keras(byDefault = "true") boolean center) {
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

  /**
   * Computes the short-time Fourier transform: the {@code rfft} of windowed frames of the last
   * axis.
   *
   * <p>Each frame has fftLength samples, and the window is centred in it. Frames come before
   * frequencies, unlike in PyTorch. Keras's defaults are {@code SignalWindow.HANN} and centring.
   *
   * <pre>{@code
   * k.fft().stft(k.ones(1600), 400, 160, 512, SignalWindow.HANN, true); // shapes [11, 257], [11, 257]
   * }</pre>
   *
   * @param x a real signal of shape {@code [..., samples]}
   * @param sequenceLength the length of the window
   * @param sequenceStride the hop between frames
   * @param fftLength the length of each transform, at least sequenceLength
   * @param window a {@code SignalWindow}, which is periodic, or a real vector of sequenceLength
   *     weights; a null tensor leaves the whole frame unweighted
   * @param center whether to mirror {@code fftLength / 2} samples at each end first, so that frame
   *     t is centred on sample {@code t * sequenceStride}
   * @return the real and then the imaginary part, each of shape {@code [..., frames, fftLength / 2
   *     + 1]} and in the input's float dtype (float64 for 64-bit integers, float32 for other
   *     integers and bools)
   * @throws IllegalArgumentException if a length or the stride is below 1, fftLength is below
   *     sequenceLength, the window has another shape, or x is a scalar or holds complex numbers,
   *     strings or float8
   */
  @Op
  public static List<Value> stft(
      Value x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Keras(byDefault = "SignalWindow.HANN") SignalWindow window,
      @Keras(byDefault = "true") boolean center) {
    return stft(
        x,
        sequenceLength,
        sequenceStride,
        fftLength,
        window(x.context(), window, sequenceLength),
        center);
  }

  /**
   * Reconstructs a signal from its short-time Fourier transform by overlap-add, which inverts
   * {@code stft}.
   *
   * <p>Pass the same arguments as to {@code stft}. With a null window, overlapping frames are added
   * rather than averaged, as in Keras: pass a window of ones for the true inverse.
   *
   * @param x the real part and then the imaginary part, as two real tensors of the same shape
   *     {@code [..., frames, frequencies]}
   * @param sequenceLength the length of the window
   * @param sequenceStride the hop between frames
   * @param fftLength the length of each transform, at least sequenceLength
   * @param length the number of samples to cut the signal to, or null for all; a shorter signal is
   *     not padded
   * @param window a {@code SignalWindow}, which is periodic, a real vector of sequenceLength
   *     weights, or a null tensor for none
   * @param center whether the frames were centred, so that the mirrored ends are dropped
   * @return a real tensor of shape {@code [..., samples]}, in the input's float dtype (float64 for
   *     64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x is not two tensors of one shape, they hold complex
   *     numbers, strings or float8 or have no frames, sequenceLength or the stride is below 1,
   *     fftLength is below sequenceLength, length is negative, or the window has another shape
   */
  @Op
  public static Value istft(
      List<Value> x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Nullable Long length,
      @Nullable Value window,
      @Keras(byDefault = "true") boolean center) {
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

  /**
   * Reconstructs a signal from its short-time Fourier transform by overlap-add, which inverts
   * {@code stft}.
   *
   * <p>Pass the same arguments as to {@code stft}. With a null window, overlapping frames are added
   * rather than averaged, as in Keras: pass a window of ones for the true inverse.
   *
   * @param x the real part and then the imaginary part, as two real tensors of the same shape
   *     {@code [..., frames, frequencies]}
   * @param sequenceLength the length of the window
   * @param sequenceStride the hop between frames
   * @param fftLength the length of each transform, at least sequenceLength
   * @param length the number of samples to cut the signal to, or null for all; a shorter signal is
   *     not padded
   * @param window a {@code SignalWindow}, which is periodic, a real vector of sequenceLength
   *     weights, or a null tensor for none
   * @param center whether the frames were centred, so that the mirrored ends are dropped
   * @return a real tensor of shape {@code [..., samples]}, in the input's float dtype (float64 for
   *     64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x is not two tensors of one shape, they hold complex
   *     numbers, strings or float8 or have no frames, sequenceLength or the stride is below 1,
   *     fftLength is below sequenceLength, length is negative, or the window has another shape
   */
  @Op
  public static Value istft(
      OpContext context,
      List<Value> x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Nullable Long length,
      @Keras(byDefault = "SignalWindow.HANN") SignalWindow window,
      @Keras(byDefault = "true") boolean center) {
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
        Formulas.iota(context, Formulas.atLeast(1, length, "sequence_length"), DType.FLOAT64)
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
