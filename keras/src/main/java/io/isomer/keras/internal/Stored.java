package io.isomer.keras.internal;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.spi.TensorType;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.OrderedDataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.tensorflow.ndarray.Shape;

/** A dataset of an HDF5 file, whose values have not been read. */
public record Stored(String path, DatasetBase dataset, FileChannel channel) {
  public long[] dims() {
    return dataset.getDimensionsAsLong();
  }

  public DType dtype() {
    DataType type = dataset.getDataType();
    if (Bfloat16Datasets.isOne(type)) {
      return DType.BFLOAT16;
    }
    boolean little =
        type instanceof OrderedDataType ordered
            && (ordered.getByteOrder() == ByteOrder.LITTLE_ENDIAN || type.getSize() == 1);
    if (!little || !(type instanceof FloatingPoint || type instanceof FixedPoint)) {
      throw new IllegalArgumentException(path + " does not hold little-endian numbers");
    }
    return DType.of(
        (type instanceof FixedPoint whole ? whole.isSigned() ? "int" : "uint" : "float")
            + 8 * type.getSize());
  }

  /** It streams from the file, which so never adds to the process's memory. */
  public Tensor read(Backend k) {
    TensorType type = TensorType.of(dtype(), dims());
    try {
      if (dataset instanceof ContiguousDataset plain) {
        if (plain.getDataAddress() < 0
            || type.byteSize() > channel.size() - plain.getDataAddress()) {
          throw new IllegalArgumentException(
              path + " does not lie within the file, which may be truncated");
        }
        channel.position(dataset.getHdfFile().getUserBlockSize() + plain.getDataAddress());
        return k.fromBytes(Channels.newInputStream(channel), type.dtype(), Shape.of(dims()));
      } else if (type.byteSize() / Hdf5.MAX_RATIO > channel.size()) {
        throw new IllegalArgumentException(
            path + " is more than " + Hdf5.MAX_RATIO + " times as large as the file");
      }
      return k.fromBytes(dataset.getDataBuffer(), type.dtype(), Shape.of(dims()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
