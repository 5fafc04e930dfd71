package io.isomer.keras.internal.layers;

import io.isomer.DataFormat;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import java.util.Collections;
import java.util.stream.IntStream;

/** Where the channels and the spatial axes of an input lie, by a layer's data_format. */
record Layout(DataFormat format, int rank) {
  static final String OPTION = " data_format=null";

  static Layout of(Config c, int rank) {
    return new Layout(
        c.has("data_format") ? c.choice("data_format", DataFormat.class) : DataFormat.CHANNELS_LAST,
        rank);
  }

  Tensor input(Call call) {
    return call.input(rank + 2, rank + 2);
  }

  int channelAxis() {
    return format == DataFormat.CHANNELS_FIRST ? -rank - 1 : -1;
  }

  /** Counted from the end, so that they hold for an image without a batch too. */
  int[] spatialAxes() {
    int end = format == DataFormat.CHANNELS_FIRST ? 0 : -1;
    return IntStream.range(end - rank, end).toArray();
  }

  /** Pads the spatial axes with zeros, by a pair of widths for each. */
  Tensor pad(Tensor x, long[]... widths) {
    long[][] all = new long[x.rank()][2];
    System.arraycopy(widths, 0, all, Dims.axis(x, spatialAxes()[0]), rank);
    return x.backend().pad(x, all);
  }

  /** The inverse of {@link #pad}. */
  Tensor crop(Tensor x, long[]... widths) {
    Object[] key = Collections.nCopies(x.rank(), Span.all()).toArray();
    for (int i = 0; i < rank; i++) {
      int axis = Dims.axis(x, spatialAxes()[i]);
      long end = Dims.dim(x, axis) - widths[i][1];
      if (end <= widths[i][0]) {
        throw new IllegalArgumentException(
            "cropping leaves nothing of an input of shape " + x.shape());
      }
      key[axis] = Span.of(widths[i][0], end);
    }
    return x.get(key);
  }
}
