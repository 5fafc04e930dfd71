package io.isomer.internal.runtime;

import io.isomer.DType;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A tensor inside an {@link OpContext}, with the methods that operations are written in. Its
 * methods infer result types but check nothing, and skip an op that would change nothing.
 */
public final class Value implements Input {
  private final @Nullable Storage storage;
  private final Node node;
  private final OpContext context;
  private final TensorType type;

  Value(OpContext context, @Nullable Storage storage, TensorType type, Node node) {
    this.node = node;
    this.context = context;
    this.storage = storage;
    this.type = type;
  }

  @Override
  public OpContext context() {
    return context;
  }

  public Node node() {
    return node;
  }

  public String device() {
    return storage().device;
  }

  public TensorSpec spec() {
    return new TensorSpec(type, device());
  }

  /** Whether it stands for a value that only a run of its program will give. */
  public boolean isTraced() {
    return storage != null && storage.symbol() != null;
  }

  /** Its symbol in a trace, or null if it is not traced. */
  public @Nullable Symbol symbol() {
    return storage().symbol();
  }

  /** Equal for values that are known to hold the same bytes. */
  public Object identity() {
    return storage();
  }

  /** The op that gives it, if that has not run yet: in a trace, or as a transpose. */
  public @Nullable Pending pending() {
    return storage().pending(context);
  }

  Storage storage() {
    if (storage == null) {
      throw new IllegalStateException("only the type of this " + type + " was kept");
    }
    return storage;
  }

  /** The same elements as a constant, which no gradient flows through. */
  public Value detached() {
    Trace trace = context.trace();
    return trace != null && trace.keepsGradients() && isTraced()
        ? trace.append(context, new Actions.Stop(), List.of(this), List.of(spec())).get(0)
        : new Value(context, storage, type, new Node());
  }

  /** The same elements under an identity of their own, through which gradients do flow. */
  public Value aliased() {
    return context.on(device(), () -> context.run(OpCode.RESHAPE, type, OpContext.NONE, this));
  }

  /** Whether a value that was just read is referenced only by its variable and that read. */
  public boolean isOwnedByVariableAlone() {
    return !isTraced() && dtype() != DType.STRING && storage().isHeldOnlyBy(2);
  }

  /** Writes a block into its storage, which nothing else may use, if the engine can. */
  public boolean overwrite(Value corner, Value block) {
    Operation update =
        new Operation(OpCode.UPDATE, List.of(type, block.type, corner.type), type, OpContext.NONE);
    return block.size() > 0
        && block.size() < size()
        && context.supports(update)
        && context
            .host()
            .allocator
            .updateInPlace(update, new Value[] {this, block, corner}, device());
  }

  public TensorType type() {
    return type;
  }

  public DType dtype() {
    return type.dtype();
  }

  public int rank() {
    return type.rank();
  }

  public long dim(int axis) {
    return type.dim(axis);
  }

  public long[] dims() {
    return type.dims();
  }

  public long size() {
    return type.size();
  }

  /** Lends the sink little-endian windows that start at position 0. */
  public void download(long offset, long length, Engine.Sink sink) {
    if (length > 0) {
      context.host().allocator.download(this, offset, length, sink);
    }
  }

  public String[] downloadStrings() {
    return size() == 0 ? new String[0] : context.host().allocator.downloadStrings(this);
  }

  /** An op whose result has this value's dtype and the given shape. */
  public Value shaped(OpCode code, long[] dims, Attributes attributes, Value... inputs) {
    return context.run(code, TensorType.of(dtype(), dims), attributes, inputs);
  }

  public Value cast(DType dtype) {
    return dtype == dtype()
        ? this
        : context.run(OpCode.CAST, type.withDtype(dtype), OpContext.NONE, this);
  }

  /** Integers as int64. It saturates, since the top half of uint64 would wrap to valid indices. */
  public Value asIndices() {
    return (dtype() == DType.UINT64 ? minimum(constant(Long.MAX_VALUE)) : this).cast(DType.INT64);
  }

  public Value reshape(long... dims) {
    return Arrays.equals(dims, dims()) ? this : shaped(OpCode.RESHAPE, dims, OpContext.NONE, this);
  }

  public Value flatten() {
    return reshape(size());
  }

  public Value view(DType dtype, long... dims) {
    return context.run(OpCode.VIEW, TensorType.of(dtype, dims), OpContext.NONE, this);
  }

  public Value broadcastTo(long... dims) {
    TensorType result = TensorType.of(dtype(), dims);
    return result.size() == size()
        ? reshape(dims)
        : context.run(OpCode.BROADCAST, result, OpContext.NONE, this);
  }

  public Value transpose(int... order) {
    long[] dims = new long[order.length];
    boolean moves = false;
    int previous = -1;
    for (int i = 0; i < order.length; i++) {
      dims[i] = dim(order[i]);
      if (dims[i] != 1) {
        moves |= order[i] < previous;
        previous = order[i];
      }
    }
    return moves ? shaped(OpCode.TRANSPOSE, dims, axes(order), this) : reshape(dims);
  }

  public Value swapAxes(int a, int b) {
    int[] order = Shapes.axes(null, rank());
    order[a] = b;
    order[b] = a;
    return transpose(order);
  }

  /** The transpose of each matrix. */
  public Value transposed() {
    return swapAxes(rank() - 2, rank() - 1);
  }

  public Value moveAxis(int from, int to) {
    return transpose(Shapes.moving(from, to, rank()));
  }

  public Value slice(long[] starts, long[] steps, long[] dims) {
    boolean whole = Arrays.equals(dims, dims());
    long[] plainSteps = steps.clone();
    for (int axis = 0; axis < dims.length; axis++) {
      plainSteps[axis] = dims[axis] > 1 ? steps[axis] : 1;
      whole &= plainSteps[axis] == 1;
    }
    return whole
        ? this
        : shaped(
            OpCode.SLICE,
            dims,
            new Attributes.Strided(Shapes.boxed(starts), Shapes.boxed(plainSteps)),
            this);
  }

  public Value slice(int axis, long start, long count, long step) {
    long[] starts = new long[rank()];
    long[] steps = Shapes.withRank(new long[0], rank());
    starts[axis] = start;
    steps[axis] = step;
    return slice(starts, steps, Shapes.splice(dims(), axis, 1, count));
  }

  public Value flip(int... axes) {
    long[] starts = new long[rank()];
    long[] steps = Shapes.withRank(new long[0], rank());
    for (int axis : axes) {
      starts[axis] = dim(axis) - 1;
      steps[axis] = -1;
    }
    return slice(starts, steps, dims());
  }

  /** Places this value at an offset in a larger shape, which a scalar fills out. */
  public Value pad(long[] before, long[] dims, Value filler) {
    if (Arrays.equals(dims, dims())) {
      return this;
    }
    return size() == 0
        ? filler.broadcastTo(dims)
        : shaped(OpCode.PAD, dims, new Attributes.Offsets(Shapes.boxed(before)), this, filler);
  }

  public static Value concatenate(List<Value> parts, int axis) {
    Value first = parts.get(0);
    long length = 0;
    List<Value> filled = new ArrayList<>();
    for (Value part : parts) {
      length += part.dim(axis);
      if (part.size() > 0) {
        filled.add(part);
      }
    }
    return filled.size() == 1
        ? filled.get(0)
        : first.shaped(
            OpCode.CONCATENATE,
            Shapes.splice(first.dims(), axis, 1, length),
            new Attributes.Axis(axis),
            filled.toArray(new Value[0]));
  }

  /** Gathers by indices that are known to be from 0 to the last. */
  public Value take(Value indices, int axis) {
    return take(OpCode.GATHER, indices, axis);
  }

  /** Gathers with one of the four take and gather op codes. */
  public Value take(OpCode code, Value indices, int axis) {
    return context.apply(code, new Attributes.Axis(axis), this, indices);
  }

  public Value takeAlongAxis(Value indices, int axis) {
    return take(OpCode.GATHER_ALONG_AXIS, indices, axis);
  }

  /** A scalar of this value's dtype. */
  public Value constant(Object literal) {
    return Constants.scalar(context, dtype(), literal);
  }

  public Value unary(OpCode code) {
    return context.apply(code, OpContext.NONE, this);
  }

  public Value binary(OpCode code, Value other) {
    return context.apply(code, OpContext.NONE, this, other);
  }

  public Value plus(Value other) {
    return binary(OpCode.ADD, other);
  }

  public Value plus(Number literal) {
    return plus(constant(literal));
  }

  public Value minus(Value other) {
    return binary(OpCode.SUBTRACT, other);
  }

  public Value times(Value other) {
    return binary(OpCode.MULTIPLY, other);
  }

  public Value times(Number literal) {
    return times(constant(literal));
  }

  public Value dividedBy(Value other) {
    return binary(OpCode.DIVIDE, other);
  }

  public Value maximum(Value other) {
    return binary(OpCode.MAXIMUM, other);
  }

  public Value minimum(Value other) {
    return binary(OpCode.MINIMUM, other);
  }

  public Value and(Value other) {
    return binary(OpCode.AND, other);
  }

  public Value or(Value other) {
    return binary(OpCode.OR, other);
  }

  public Value xor(Value other) {
    return binary(OpCode.XOR, other);
  }

  public Value mod(Value other) {
    return binary(OpCode.MOD, other);
  }

  public Value exp() {
    return unary(OpCode.EXP);
  }

  public Value log() {
    return unary(OpCode.LOG);
  }

  public Value sqrt() {
    return unary(OpCode.SQRT);
  }

  public Value abs() {
    return unary(OpCode.ABS);
  }

  public Value sin() {
    return unary(OpCode.SIN);
  }

  public Value cos() {
    return unary(OpCode.COS);
  }

  public Value sigmoid() {
    return unary(OpCode.SIGMOID);
  }

  public Value not() {
    return unary(OpCode.NOT);
  }

  public Value log1p() {
    return unary(OpCode.LOG1P);
  }

  public Value expm1() {
    return unary(OpCode.EXPM1);
  }

  public Value negative() {
    return unary(OpCode.NEGATIVE);
  }

  public Value isLess(Value other) {
    return binary(OpCode.LESS, other);
  }

  public Value isAtMost(Value other) {
    return binary(OpCode.LESS_EQUAL, other);
  }

  public Value isLess(Number literal) {
    return isLess(constant(literal));
  }

  public Value isEqual(Value other) {
    return binary(OpCode.EQUAL, other);
  }

  public Value isEqual(Number literal) {
    return isEqual(constant(literal));
  }

  public Value isGreater(Number literal) {
    return constant(literal).isLess(this);
  }

  public Value isNaN() {
    return dtype().isFloat() || dtype().isComplex()
        ? unary(OpCode.IS_NAN)
        : Constants.zeros(context, type.withDtype(DType.BOOL));
  }

  public Value isFinite() {
    return unary(OpCode.IS_FINITE);
  }

  public Value dividedBy(Number literal) {
    return dividedBy(constant(literal));
  }

  public Value clamped(Number least, Number most) {
    return maximum(constant(least)).minimum(constant(most));
  }

  /** Replaces the elements where a condition holds by a literal. */
  public Value unless(Value condition, Number literal) {
    return condition.select(constant(literal), this);
  }

  /** The sum over one axis. Here and in the next two, a negative axis counts from the end. */
  public Value sum(int axis) {
    return reduce(OpCode.SUM, new int[] {Shapes.axis(axis, rank())}, false);
  }

  public Value part(int axis, long start, long count) {
    return slice(Shapes.axis(axis, rank()), start, count, 1);
  }

  public Value withAxis(int axis) {
    return reshape(Shapes.splice(dims(), Shapes.axis(axis, rank() + 1), 0, 1));
  }

  /** Chooses between two values by this one, a bool. */
  public Value select(Value whenTrue, Value whenFalse) {
    return context.apply(OpCode.WHERE, OpContext.NONE, this, whenTrue, whenFalse);
  }

  /** This value where a bool holds, and exactly 0 elsewhere. */
  public Value onlyWhere(Value condition) {
    return condition.select(this, constant(0));
  }

  /** Undoes broadcasting, by summing over the axes that it stretched. */
  public Value sumTo(long... dims) {
    long[] aligned = Shapes.withRank(dims, rank());
    int[] stretched =
        IntStream.range(0, rank()).filter(axis -> aligned[axis] != dim(axis)).toArray();
    int led = rank() - dims.length;
    // Dropping the axes saves a reshape in the common case, a bias.
    return (stretched.length == 0
            ? this
            : reduce(OpCode.SUM, stretched, stretched[stretched.length - 1] >= led))
        .reshape(dims);
  }

  /** Reduces over ascending axes. MAX and MIN need a non-empty axis. */
  public Value reduce(OpCode code, int[] axes, boolean keepdims) {
    long[] dims = Shapes.reduced(dims(), axes, keepdims);
    if (size() == 0) {
      Value identity =
          Constants.full(context, TensorType.of(dtype(), dims), code == OpCode.PROD ? 1 : 0);
      return code == OpCode.MEAN ? identity.dividedBy(identity) : identity;
    }
    return Shapes.count(type, axes) == 1 ? reshape(dims) : shaped(code, dims, axes(axes), this);
  }

  /** Multiplies matrices of rank 2 or more. */
  public Value matmul(Value other) {
    return dim(-1) > 0
        ? binary(OpCode.MATMUL, other)
        : Constants.zeros(
            context,
            TensorType.of(dtype(), Objects.requireNonNull(Shapes.ofProduct(dims(), other.dims()))));
  }

  public static Attributes axes(int[] axes) {
    Integer[] boxed = new Integer[axes.length];
    Arrays.setAll(boxed, i -> axes[i]);
    return new Attributes.Axes(List.of(boxed));
  }
}
