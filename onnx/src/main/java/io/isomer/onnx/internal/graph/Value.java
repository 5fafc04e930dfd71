package io.isomer.onnx.internal.graph;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.proto.ElementType;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What flows along an edge: a tensor in some {@link Layout}, a sequence, or an empty optional. */
public final class Value {
  public static final Value NONE = new Value(null, Layout.plain(0), null, null, null);

  private final @Nullable Tensor tensor;
  private final Layout layout;
  private final @Nullable Known known;
  private final @Nullable Constant constant;
  private final @Nullable List<Value> items;

  private Value(
      @Nullable Tensor tensor,
      Layout layout,
      @Nullable Known known,
      @Nullable Constant constant,
      @Nullable List<Value> items) {
    this.tensor = tensor;
    this.layout = layout;
    this.known = known;
    this.constant = constant;
    this.items = items;
  }

  public static Value of(Tensor x) {
    return of(x, Layout.plain(x.rank()));
  }

  static Value of(Tensor x, Layout layout) {
    return new Value(x, layout, null, null, null);
  }

  public static Value of(Known known) {
    return new Value(null, Layout.plain(known.type.rank()), known, null, null);
  }

  public static Value of(Constant constant) {
    return new Value(null, constant.layout, constant.known, constant, null);
  }

  /** Its items must outlive their nodes: see {@link Run#hold}. */
  public static Value sequence(List<Value> items) {
    return new Value(null, Layout.plain(0), null, null, items);
  }

  public boolean isTensor() {
    return tensor != null || known != null || constant != null;
  }

  public boolean isSequence() {
    return items != null;
  }

  public List<Value> items() {
    if (items == null) {
      throw new IllegalArgumentException("it needs a sequence, not " + this);
    }
    return items;
  }

  public @Nullable Known known() {
    return known;
  }

  private TensorType fileType() {
    if (!isTensor()) {
      throw notATensor();
    }
    return known != null ? known.type : Objects.requireNonNull(constant).stored.type;
  }

  private IllegalArgumentException notATensor() {
    return new IllegalArgumentException("it needs a tensor, not " + this);
  }

  public DType dtype() {
    return tensor != null ? tensor.dtype() : fileType().dtype();
  }

  /** Narrower than its dtype for a weight of 2 or 4 bits. */
  public ElementType element() {
    return constant != null ? constant.stored.element : ElementType.of(dtype());
  }

  public Layout layout() {
    return layout;
  }

  public int rank() {
    return layout.rank();
  }

  public long[] dims() {
    if (tensor == null) {
      return fileType().dims();
    }
    long[] held = tensor.shape().asArray();
    long[] dims = new long[held.length];
    Arrays.setAll(dims, i -> held[layout.axis(i)]);
    return dims;
  }

  public long dim(long axis) {
    return dims()[Layout.plain(rank()).axis(axis)];
  }

  public long size() {
    return tensor != null ? tensor.size() : fileType().size();
  }

  /** Whether it is known to be all zeros, as most zero points are. */
  public boolean isZero() {
    return known != null ? known.isZero() : constant != null && constant.isZero();
  }

  @SuppressWarnings("ReferenceEquality") // A backend has no other identity.
  private Tensor held(Backend k) {
    if (tensor != null) {
      return tensor;
    } else if (known != null && (constant == null || k == Known.host())) {
      return known.on(k);
    }
    if (constant == null) {
      throw notATensor();
    }
    return constant.tensor();
  }

  /** As ONNX has it. */
  public Tensor tensor(Backend k) {
    return tensor(k, Layout.plain(rank()));
  }

  /** In a layout. One of a lower rank first gets leading axes, as in broadcasting. */
  public Tensor tensor(Backend k, Layout wanted) {
    if (rank() == wanted.rank()) {
      return layout.convert(held(k), wanted);
    } else if (rank() > wanted.rank()) {
      throw new IllegalArgumentException(
          "it needs a tensor of rank " + wanted.rank() + ", not " + this);
    }
    Layout plain = Layout.plain(wanted.rank());
    return rank() == 0 || wanted.equals(plain)
        ? tensor(k)
        : plain.convert(
            k.expandDims(tensor(k), IntStream.range(0, wanted.rank() - rank()).toArray()), wanted);
  }

  /** Moves nothing yet. */
  public Value transposed(Backend k, Layout permutation) {
    Layout next = layout.transposed(permutation);
    return known != null ? of(known.map(x -> layout.convert(x, permutation))) : of(held(k), next);
  }

  /** Its values, or null if they are in a tensor that may be traced. */
  @Nullable Known readIfFixed(Backend k) {
    return known != null
        ? known
        : constant != null && !constant.trains() ? Known.of(tensor(k)) : null;
  }

  /** With a handle of its own, which a function moves out of a scope. */
  public Value kept(UnaryOperator<Tensor> keep) {
    return tensor == null ? this : of(keep.apply(tensor.duplicate()), layout);
  }

  /** Closes the handle of a value that was {@link #kept}. */
  public void release() {
    if (tensor != null) {
      tensor.close();
    }
  }

  @Override
  public String toString() {
    return isTensor()
        ? dtype() + Arrays.toString(dims())
        : items != null ? "a sequence" : "an empty optional";
  }
}
