package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import java.util.List;
import java.util.function.UnaryOperator;

/** Complex numbers and Fourier transforms. */
interface Spectra extends Computing {
  @Override
  default NDArray complex() {
    return compute(Backend::viewAsComplex);
  }

  @Override
  default NDArray real() {
    return compute(Backend::viewAsReal);
  }

  @Override
  default NDArray conj() {
    return view().store.dtype.isComplex() ? through(new Lens.Conjugate()) : reshape(getShape());
  }

  @Override
  default NDArray fft(long length, long axis) {
    return compute((k, x) -> forward(k, x, length, axis));
  }

  @Override
  default NDArray ifft(long length, long axis) {
    return compute((k, x) -> inverse(k, x, length, axis));
  }

  @Override
  default NDArray fft2(long[] sizes, long[] axes) {
    return compute((k, x) -> forward(k, forward(k, x, sizes[0], axes[0]), sizes[1], axes[1]));
  }

  @Override
  default NDArray ifft2(long[] sizes, long[] axes) {
    return compute((k, x) -> inverse(k, inverse(k, x, sizes[0], axes[0]), sizes[1], axes[1]));
  }

  @Override
  default NDArray rfft(long length, long axis) {
    return compute(
        (k, x) ->
            along(k, x, axis, last -> joined(k, k.fft().rfft(Promotion.inexact(last), length))));
  }

  @Override
  default NDArray irfft(long length, long axis) {
    return compute((k, x) -> along(k, x, axis, last -> k.fft().irfft(parts(k, last), length)));
  }

  @Override
  default NDArray stft(
      long nFft,
      long hopLength,
      boolean center,
      NDArray window,
      boolean normalize,
      boolean returnComplex) {
    return compute(
        window,
        (x, weights) -> {
          Backend k = x.backend();
          Tensor scaled = normalize ? weights.div(Math.sqrt((double) nFft)) : weights;
          List<Tensor> parts =
              k.fft().stft(x, nFft, hopLength, nFft, scaled, center).stream()
                  .map(part -> k.swapaxes(part, -1, -2))
                  .toList();
          return returnComplex ? joined(k, parts) : k.stack(parts, -1);
        });
  }

  private static Tensor forward(Backend k, Tensor x, long length, long axis) {
    return along(
        k,
        x,
        axis,
        last -> {
          long[][] padding = new long[last.rank()][2];
          padding[last.rank() - 1][1] = Math.max(0, length - Types.dim(last, -1));
          return joined(k, k.fft().fft(parts(k, k.pad(last, padding).get("...", Span.to(length)))));
        });
  }

  private static Tensor inverse(Backend k, Tensor x, long length, long axis) {
    return k.conj(forward(k, k.conj(x), length, axis)).div(length);
  }

  private static Tensor along(Backend k, Tensor x, long axis, UnaryOperator<Tensor> ofLastAxis) {
    int from = Types.axis(axis, x.rank());
    return k.moveaxis(ofLastAxis.apply(k.moveaxis(x, from, -1)), -1, from);
  }

  private static List<Tensor> parts(Backend k, Tensor x) {
    return List.of(k.real(Promotion.inexact(x)), k.imag(Promotion.inexact(x)));
  }

  /** DJL has only one complex type. */
  private static Tensor joined(Backend k, List<Tensor> parts) {
    return k.complex(parts.get(0), parts.get(1)).cast(DType.COMPLEX64);
  }
}
