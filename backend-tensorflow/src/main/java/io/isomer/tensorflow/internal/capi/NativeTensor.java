package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TFE_DeleteTensorHandle;

import io.isomer.DType;
import org.jspecify.annotations.Nullable;
import org.tensorflow.internal.c_api.TFE_TensorHandle;

/** An eager tensor handle. Its owner closes it; a second close does nothing. */
public final class NativeTensor implements AutoCloseable {
  private final DType dtype;
  private @Nullable TFE_TensorHandle handle;
  private @Nullable Long literal;

  NativeTensor(TFE_TensorHandle handle, DType dtype) {
    this.handle = handle;
    this.dtype = dtype;
  }

  /** The dtype as TensorFlow knows it. */
  public DType dtype() {
    return dtype;
  }

  /** Its bits, if it is a scalar that was made from them. */
  public @Nullable Long literal() {
    return literal;
  }

  NativeTensor knownAs(@Nullable Long bits) {
    literal = bits;
    return this;
  }

  /** Takes over another's handle, in place of its own. */
  public void become(NativeTensor other) {
    close();
    handle = other.raw();
    other.handle = null;
  }

  /** TensorFlow would crash on a freed handle, so none gets through. */
  TFE_TensorHandle raw() {
    if (handle == null) {
      throw new IllegalStateException("a TensorFlow handle was used after it was freed");
    }
    return handle;
  }

  @Override
  public void close() {
    if (handle != null) {
      TFE_DeleteTensorHandle(handle);
      handle = null;
    }
  }
}
