package io.isomer.onnx.internal.graph;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.onnx.internal.proto.StoredTensor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A tensor from the file: an initializer, or an attribute. */
public final class Constant implements AutoCloseable {
  public final StoredTensor stored;

  /** Null unless it is small, and does not train. */
  @Nullable Known known;

  Layout layout;
  private @Nullable Tensor tensor;
  private @Nullable Variable variable;
  private boolean trains;

  public Constant(StoredTensor stored) {
    this.stored = stored;
    this.layout = Layout.plain(stored.type.rank());
    byte[] bytes = stored.bytesAtHand();
    this.known = bytes != null && !stored.isLarge() ? new Known(stored.type, bytes) : null;
  }

  /** Makes it a variable when it is loaded. */
  public void train() {
    trains = true;
    known = null;
  }

  public boolean trains() {
    return trains;
  }

  /** Has it loaded in the layout that its users want, so that it is not held twice. */
  public void prefer(Layout wanted) {
    if (!trains
        && !stored.element.isPacked()
        && stored.isLarge()
        && wanted.rank() == layout.rank()) {
      layout = wanted;
    }
  }

  public void load(Backend k) throws IOException {
    try (Scope scope = k.scope()) {
      Tensor read = stored.read(k);
      if (trains) {
        variable = k.variable(read);
      } else if (layout.equals(Layout.plain(layout.rank()))) {
        tensor = scope.detach(read);
      } else {
        tensor = scope.detach(Layout.plain(layout.rank()).convert(read, layout));
        // A transpose is lazy: reading from it frees its source.
        tensor.readBytes(0, ByteBuffer.allocate(tensor.dtype().itemSize()));
      }
    }
  }

  public Variable variable() {
    return Objects.requireNonNull(variable);
  }

  private Tensor held() {
    return trains ? variable().value() : Objects.requireNonNull(tensor);
  }

  /** In its {@link #layout}. */
  Tensor tensor() {
    return stored.unpacked(held());
  }

  /** Writes its bytes as a file has them. */
  public void write(Backend k, OutputStream out) {
    Scope scope = k.scope();
    try (scope) {
      layout.convert(held(), Layout.plain(layout.rank())).writeBytes(out);
    }
  }

  /** Whether its bytes are all 0, for good. */
  boolean isZero() {
    return !trains && Known.of(held()).isZero();
  }

  @Override
  public void close() {
    Optional.ofNullable(tensor).ifPresent(Tensor::close);
    Optional.ofNullable(variable).ifPresent(Variable::close);
  }
}
