package io.isomer.djl.internal;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.internal.NDArrayEx;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import io.isomer.Tensor;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An array's identity, lifetime and data. Each family of operations is an interface of its own. */
final class IsomerArray
    implements Arithmetic,
        Arranging,
        Comparisons,
        Functions,
        Gathering,
        Ordering,
        Products,
        Reductions,
        Shaping,
        Spectra {
  private static final AtomicLong MADE = new AtomicLong();
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private final String uid = "isomer-" + MADE.incrementAndGet();
  private final AtomicBoolean released = new AtomicBoolean();
  private volatile IsomerManager manager;
  private volatile View view;
  private @Nullable String name;
  private SparseFormat format = SparseFormat.DENSE;

  /** Made by {@code toDevice}. DJL adds up the gradients of a parameter's replicas itself. */
  private boolean isReplica;

  private IsomerArray(IsomerManager manager, View view) {
    this.manager = manager;
    this.view = view;
  }

  static IsomerArray attached(IsomerManager manager, View view) {
    IsomerArray array = new IsomerArray(manager, view);
    try {
      manager.attachInternal(array.uid, array);
    } catch (IllegalStateException e) {
      array.close();
      throw e;
    }
    NDScope.register(array);
    return array;
  }

  static IsomerArray of(NDArray array) {
    if (array instanceof IsomerArray own) {
      return own;
    }
    throw new IllegalArgumentException(
        "expected an array of the Isomer engine, but this is a "
            + array.getClass().getSimpleName()
            + ": copy it with NDManager.from");
  }

  static IllegalStateException closed() {
    return new IllegalStateException(
        "the NDArray is closed: it, its NDManager or its NDScope was closed before this use");
  }

  @Override
  public View view() {
    if (released.get()) {
      throw view.store.origin == null
          ? closed()
          : new IllegalStateException(
              "the NDArray is closed: a compiled block made it, and it ended with that trace. To keep an array in a block, make it before the first compiled call");
    }
    return view;
  }

  @Override
  public IsomerManager getManager() {
    return manager;
  }

  @Override
  public void attach(NDManager to) {
    IsomerManager heir = heir(to);
    if (heir != manager) {
      heir.attachInternal(uid, this);
      manager.detachInternal(uid);
      manager = heir;
    } else {
      heir.attachUncappedInternal(uid, this);
    }
  }

  @Override
  public void returnResource(NDManager to) {
    detach();
    manager = heir(to);
    manager.attachUncappedInternal(uid, this);
  }

  @Override
  public void tempAttach(NDManager to) {
    IsomerManager original = manager;
    IsomerManager heir = heir(to);
    detach();
    manager = heir;
    heir.tempAttachInternal(original, uid, this);
  }

  @Override
  public void detach() {
    manager.detachInternal(uid);
    manager = manager.getEngine().root;
  }

  @Override
  public boolean isReleased() {
    return released.get();
  }

  @Override
  public void close() {
    if (!released.getAndSet(true)) {
      view.release();
    }
    manager.detachInternal(uid);
  }

  @Override
  public void intern(NDArray replaced) {
    if (replaced != this) {
      IsomerArray donor = of(replaced);
      View old = view();
      view = donor.view();
      donor.view = old;
      old.store.invalidate();
      donor.close();
    }
  }

  @Override
  public String getUid() {
    return uid;
  }

  @Override
  public @Nullable String getName() {
    return name;
  }

  @Override
  public void setName(@Nullable String name) {
    this.name = name;
  }

  @Override
  public DataType getDataType() {
    return Types.dataType(view.store.dtype);
  }

  @Override
  public Device getDevice() {
    return view.store.device;
  }

  @Override
  public Shape getShape() {
    return view.shape;
  }

  @Override
  public NDArrayEx getNDArrayInternal() {
    return new Extensions(this);
  }

  @Override
  public NDArray duplicate() {
    // NDArrays.concat of a single array comes here too, and a join must pass its gradient on.
    return view().base.carriesGradient() && STACK.getCallerClass() == NDArrays.class
        ? named(copy())
        : named(
            call(
                call -> {
                  call.stopRecording();
                  return view.isChannelsLast()
                      ? call.publishChannelsLast(call.k.stopGradient(call.readChannelsLast(this)))
                      : call.publish(call.k.stopGradient(call.read(this)));
                }));
  }

  @Override
  public NDArray toType(DataType type, boolean copy) {
    return type == getDataType() && !copy ? this : named(map((k, x) -> x.cast(Types.dtype(type))));
  }

  @Override
  public NDArray toDevice(Device device, boolean copy) {
    if (device.equals(getDevice()) && !copy) {
      return this;
    }
    IsomerArray moved = manager.call(device, call -> call.publish(call.k.array(call.read(this))));
    moved.isReplica = true;
    return named(moved);
  }

  @Override
  public NDArray zerosLike() {
    return call(call -> call.publish(call.k.zeros(Types.shape(getShape()), view.store.dtype)));
  }

  @Override
  public NDArray onesLike() {
    return call(call -> call.publish(call.k.ones(Types.shape(getShape()), view.store.dtype)));
  }

  @Override
  public ByteBuffer toByteBuffer(boolean tryDirect) {
    return ByteBuffer.wrap(look(Tensor::toBytes)).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public String[] toStringArray(Charset charset) {
    return look(Tensor::toStringArray);
  }

  @Override
  public void set(Buffer data) {
    run(call -> view().overwrite(call, call.fromBuffer(data, getShape(), getDataType())));
  }

  @Override
  public void copyTo(NDArray array) {
    if (array instanceof IsomerArray target
        && shapeEquals(array)
        && getDataType() == array.getDataType()) {
      target.run(call -> target.view().overwrite(call, call.k.array(call.readConstant(this))));
    } else {
      array.set(toByteBuffer());
    }
  }

  @Override
  public void setRequiresGradient(boolean requiresGrad) {
    if (requiresGrad && !view().store.dtype.isFloat()) {
      throw new IllegalArgumentException(
          "only floats have gradients, and this is " + getDataType());
    }
    if (requiresGrad && !view.isWhole()) {
      View old = view;
      view = call(call -> old.rebased(call, false));
      old.release();
    }
    if (requiresGrad && isReplica) {
      view.base.forgetHistory();
    }
    if (view().isWhole()) {
      view.base.setLeaf(manager.getEngine().autograd, requiresGrad);
    }
  }

  /** Null unless this is a leaf. */
  @Nullable Gradient gradient() {
    return view.isWhole() ? view.base.gradient() : null;
  }

  @Override
  public boolean hasGradient() {
    return gradient() != null || view.base.isRecorded();
  }

  @Override
  public NDArray getGradient() {
    Gradient gradient = view().isWhole() ? gradient() : null;
    if (gradient != null) {
      return attached(manager, View.of(gradient.store));
    }
    if (!hasGradient()) {
      throw new IllegalStateException(
          "the NDArray has no gradient: call setRequiresGradient(true) on it, or initialize its Block");
    }
    return zerosLike();
  }

  @Override
  public NDArray stopGradient() {
    return call(
        call -> {
          call.stopRecording();
          return call.publish(view().rebased(call, true));
        });
  }

  @Override
  public SparseFormat getSparseFormat() {
    return format;
  }

  @Override
  public NDArray toDense() {
    return named(copy());
  }

  @Override
  public NDArray toSparse(SparseFormat wanted) {
    if (wanted == SparseFormat.DENSE) {
      throw new IllegalArgumentException("toSparse: DENSE is not a sparse format");
    }
    if (wanted != SparseFormat.ROW_SPARSE) {
      throw Types.unsupported("toSparse(" + wanted + ")");
    }
    // DJL's Adagrad asks for this. It is the form in which every row is present.
    IsomerArray rows = of(toDense());
    rows.format = wanted;
    return rows;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NDArray array && contentEquals(array);
  }

  @Override
  public int hashCode() {
    return 0;
  }

  @Override
  public String toString() {
    return toDebugString();
  }

  private IsomerManager heir(NDManager to) {
    IsomerManager heir = IsomerManager.of(to);
    if (heir.getEngine() != manager.getEngine()) {
      throw new IllegalArgumentException(
          "the manager is on another backend: copy the array with NDManager.from");
    }
    return heir;
  }

  private <T> T look(Function<Tensor, T> reader) {
    return call(
        call -> {
          call.stopRecording();
          return reader.apply(call.read(this));
        });
  }

  private NDArray named(NDArray copy) {
    copy.setName(name);
    return copy;
  }
}
