package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import java.util.List;

/** Fourier transforms and windows. A complex tensor has a last axis of two parts. */
final class Signals {
  private Signals() {}

  static void addTo(Table t) {
    t.add("DFT", "input #dft_length?; axis=1 inverse onesided", c -> transform(c, c.axis("axis")));
    t.add(
        "DFT@20",
        "input #dft_length? #axis?; inverse onesided",
        c -> transform(c, Layout.plain(c.value(0).rank()).axis(c.integer("axis", -2))));
    t.add(
        "STFT",
        "signal #frame_step #window? #frame_length?; onesided=1",
        c -> {
          long length =
              c.has("frame_length") ? c.integer("frame_length") : c.value("window").size();
          List<Tensor> frames =
              c.k.unstack(Dims.extended(c.in(0), 3), 2).stream()
                  .map(part -> c.k.extractSequences(part, length, c.integer("frame_step")))
                  .map(part -> c.has("window") ? part.times(c.in("window")) : part)
                  .toList();
          return c.k.stack(forward(c, frames), -1);
        });
    window(t, "HannWindow", 0.5, 0.5, 0);
    window(t, "HammingWindow", 25.0 / 46, 21.0 / 46, 0);
    window(t, "BlackmanWindow", 0.42, 0.5, 0.08);
    t.add(
        "MelWeightMatrix",
        "#num_mel_bins #dft_length #sample_rate #lower_edge_hertz #upper_edge_hertz; output_datatype=1",
        Signals::mel);
  }

  private static void window(Table t, String name, double level, double first, double second) {
    t.add(
        name,
        "#size; periodic=1 output_datatype=1",
        c -> {
          long size = c.integer("size");
          Tensor angles =
              c.k
                  .arange(size, DType.FLOAT64)
                  .times(2 * Math.PI / (double) (c.flag("periodic") ? size : size - 1));
          return c.k
              .cos(angles.times(2))
              .times(second)
              .minus(c.k.cos(angles).times(first))
              .plus(level)
              .cast(c.dtype("output_datatype", DType.FLOAT32));
        });
  }

  private static List<Tensor> complex(List<Tensor> parts) {
    return parts.size() == 1
        ? List.of(parts.get(0), parts.get(0).backend().zerosLike(parts.get(0)))
        : parts;
  }

  private static List<Tensor> forward(Call c, List<Tensor> parts) {
    Dims.require(
        !c.flag("onesided") || parts.size() == 1, "a one-sided transform needs a real signal");
    return c.flag("onesided") ? c.k.fft().rfft(parts.get(0)) : c.k.fft().fft(complex(parts));
  }

  private static Tensor transform(Call c, int axis) {
    Backend k = c.k;
    List<Tensor> given =
        k.unstack(Dims.wide(c.in(0)), -1).stream().map(part -> k.moveaxis(part, axis, -1)).toList();
    boolean toReal = c.flag("inverse") && c.flag("onesided");
    long length =
        c.integer("dft_length", toReal ? 2 * (c.value(0).dim(axis) - 1) : c.value(0).dim(axis));
    List<Tensor> parts =
        given.stream()
            .map(part -> Dims.resized(part, -1, toReal ? length / 2 + 1 : length))
            .toList();
    List<Tensor> results;
    if (toReal) {
      results = List.of(k.fft().irfft(complex(parts), length));
    } else if (c.flag("inverse")) {
      // Swapping the parts, before and after, inverts a transform.
      List<Tensor> swapped = k.fft().fft(List.of(complex(parts).get(1), parts.get(0)));
      results = List.of(swapped.get(1).div(length), swapped.get(0).div(length));
    } else {
      results = forward(c, parts);
    }
    return k.stack(results.stream().map(part -> k.moveaxis(part, -1, axis)).toList(), -1)
        .cast(c.value(0).dtype());
  }

  /** Triangles between whole bins that are evenly spaced in mels. */
  private static Tensor mel(Call c) {
    Backend k = c.k;
    long count = c.positive("num_mel_bins");
    long length = c.positive("dft_length");
    double low = Math.log1p(c.number("lower_edge_hertz") / 700);
    double step = (Math.log1p(c.number("upper_edge_hertz") / 700) - low) / (double) (count + 2);
    Tensor edges =
        k.floor(
            k.expm1(k.arange(count + 2, DType.FLOAT64).times(step).plus(low))
                .times(700 * (length + 1))
                .div(c.number("sample_rate")));
    Tensor peaks = edges.get("1:-1");
    Tensor past = k.arange(length / 2 + 1, DType.FLOAT64).reshape(-1, 1).minus(peaks);
    Tensor widths =
        k.where(k.less(past, 0), peaks.minus(edges.get(":-2")), edges.get("2:").minus(peaks));
    return k.maximum(k.subtract(1, k.abs(past).div(k.maximum(widths, 1))), 0)
        .cast(c.dtype("output_datatype", DType.FLOAT32));
  }
}
