package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.FourierRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fourier transforms, of any length. Get them from {@link Backend#fft()}. Do not implement this
 * interface: it grows.
 *
 * <p>As in Keras, complex numbers come and go as a list of two tensors: the real and the imaginary
 * part.
 */
public interface FftOps {
  /** The transform along the last axis. */
  default List<Tensor> fft(List<Tensor> x) {
    return Calls.runForMany(this, "fft", context -> FourierRules.fft(context.useAll(x)));
  }

  /** The transform along the last two axes. */
  default List<Tensor> fft2(List<Tensor> x) {
    return Calls.runForMany(this, "fft2", context -> FourierRules.fft2(context.useAll(x)));
  }

  /** The inverse of {@link #fft2}. */
  default List<Tensor> ifft2(List<Tensor> x) {
    return Calls.runForMany(this, "ifft2", context -> FourierRules.ifft2(context.useAll(x)));
  }

  /** {@link #rfft(Tensor, Long)} with no {@code fftLength}. */
  default List<Tensor> rfft(Tensor x) {
    return rfft(x, null);
  }

  /** The n / 2 + 1 frequencies of real rows, after cutting or padding them to a length n. */
  default List<Tensor> rfft(Tensor x, @Nullable Long fftLength) {
    return Calls.runForMany(
        this, "rfft", context -> FourierRules.rfft(context.use(x, "x"), fftLength));
  }

  /** {@link #irfft(List, Long)} with no {@code fftLength}. */
  default Tensor irfft(List<Tensor> x) {
    return irfft(x, null);
  }

  /** The inverse of {@code rfft}. The length is by default the even one. */
  default Tensor irfft(List<Tensor> x, @Nullable Long fftLength) {
    return Calls.run(this, "irfft", context -> FourierRules.irfft(context.useAll(x), fftLength));
  }

  /**
   * {@link #stft(Tensor, long, long, long, Tensor, boolean)} with a window by its name. Keras's
   * defaults are Hann's, and centred.
   */
  default List<Tensor> stft(
      Tensor x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      SignalWindow window,
      boolean center) {
    return Calls.runForMany(
        this,
        "stft",
        context ->
            FourierRules.stft(
                context.use(x, "x"),
                sequenceLength,
                sequenceStride,
                fftLength,
                FourierRules.window(context, window, sequenceLength),
                center));
  }

  /**
   * The {@code rfft} of windowed frames of the last axis, as (frames, frequencies). Centring
   * mirrors half a frame at each end. A null window is none.
   */
  default List<Tensor> stft(
      Tensor x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Nullable Tensor window,
      boolean center) {
    return Calls.runForMany(
        this,
        "stft",
        context ->
            FourierRules.stft(
                context.use(x, "x"),
                sequenceLength,
                sequenceStride,
                fftLength,
                context.useIfGiven(window, "window"),
                center));
  }

  /** {@link #istft(List, long, long, long, Long, Tensor, boolean)} with a window by its name. */
  default Tensor istft(
      List<Tensor> x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Nullable Long length,
      SignalWindow window,
      boolean center) {
    return Calls.run(
        this,
        "istft",
        context ->
            FourierRules.istft(
                context.useAll(x),
                sequenceLength,
                sequenceStride,
                fftLength,
                length,
                FourierRules.window(context, window, sequenceLength),
                center));
  }

  /**
   * The inverse of {@code stft}, cut to a length if one is given. With a null window, overlapping
   * frames are added, as in Keras: pass a window of ones for the inverse.
   */
  default Tensor istft(
      List<Tensor> x,
      long sequenceLength,
      long sequenceStride,
      long fftLength,
      @Nullable Long length,
      @Nullable Tensor window,
      boolean center) {
    return Calls.run(
        this,
        "istft",
        context ->
            FourierRules.istft(
                context.useAll(x),
                sequenceLength,
                sequenceStride,
                fftLength,
                length,
                context.useIfGiven(window, "window"),
                center));
  }
}
