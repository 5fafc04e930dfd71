package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.Operands;
import io.isomer.internal.ops.RandomRules;
import io.isomer.internal.types.Shapes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * Random numbers from keys, as in {@code jax.random}. Get it from {@link Backend#random()}.
 *
 * <p>There is no state: equal arguments give equal results, on every backend. So use a key once,
 * and derive new ones with {@link #split} or {@link #foldIn}. A key is a uint32 tensor of shape
 * (2), and results are on its device. They are JAX's bit for bit, except for the rounding of the
 * two normals, and of a uniform range whose width is not a power of two, and where JAX's
 * distribution is wrong: rare events, 16-bit floats, and a uniform that rounds up to {@code
 * maxval}. A null dtype is the default. Do not implement this interface: it grows.
 */
public interface RandomOps {
  /** The key of a seed. */
  default Tensor key(long seed) {
    return Calls.run(this, "random.key", context -> RandomRules.key(context, seed));
  }

  /** Two new keys, as the rows of a matrix. */
  default Tensor split(Tensor key) {
    return split(key, 2);
  }

  /** New keys, as the rows of a matrix: {@code keys.get(i)} is one. */
  default Tensor split(Tensor key, long num) {
    return Calls.withKey(this, "random.split", key, k -> RandomRules.split(k, num));
  }

  /** A new key for a number from 0 to 2<sup>32</sup> - 1, such as that of a training step. */
  default Tensor foldIn(Tensor key, long data) {
    return Calls.withKey(this, "random.fold_in", key, k -> RandomRules.foldIn(k, data));
  }

  /** A new key for the low 32 bits of an integer scalar. */
  default Tensor foldIn(Tensor key, Tensor data) {
    return Calls.withKey(
        this, "random.fold_in", key, k -> RandomRules.foldIn(k, k.context().use(data, "data")));
  }

  /** Random uint32s. */
  default Tensor bits(Tensor key, Shape shape) {
    return bits(key, shape, null);
  }

  /** Random bits, as an unsigned integer dtype. */
  default Tensor bits(Tensor key, Shape shape, @Nullable DType dtype) {
    return Calls.withKey(
        this,
        "random.bits",
        key,
        k ->
            RandomRules.bits(
                k, Shapes.dims(shape), Objects.requireNonNullElse(dtype, DType.UINT32)));
  }

  /** Float32s from 0 up to, and without, 1. */
  default Tensor uniform(Tensor key, Shape shape) {
    return uniform(key, shape, null, 0, 1);
  }

  /** {@link #uniform(Tensor, Shape, DType, Operand, Operand)} between literals. */
  default Tensor uniform(
      Tensor key, Shape shape, @Nullable DType dtype, Number minval, Number maxval) {
    return uniform(key, shape, dtype, Literal.of(minval), Literal.of(maxval));
  }

  /**
   * Floats from {@code minval} up to, and without, {@code maxval}, which broadcast to the shape.
   */
  default Tensor uniform(
      Tensor key, Shape shape, @Nullable DType dtype, Operand minval, Operand maxval) {
    return Calls.withKey(
        this,
        "random.uniform",
        key,
        k ->
            RandomRules.uniform(
                k,
                Shapes.dims(shape),
                Objects.requireNonNullElse(dtype, DType.FLOAT32),
                Operands.of(k.context(), minval, maxval)));
  }

  /** Int32s from {@code minval} up to, and without, {@code maxval}. */
  default Tensor randint(Tensor key, Shape shape, Number minval, Number maxval) {
    return randint(key, shape, Literal.of(minval), Literal.of(maxval), null);
  }

  /**
   * Integers from {@code minval} up to, and without, {@code maxval}, which broadcast to the shape.
   * An empty range gives {@code minval}.
   */
  default Tensor randint(
      Tensor key, Shape shape, Operand minval, Operand maxval, @Nullable DType dtype) {
    return Calls.withKey(
        this,
        "random.randint",
        key,
        k ->
            RandomRules.randint(
                k,
                Shapes.dims(shape),
                Operands.of(k.context(), minval, maxval),
                Objects.requireNonNullElse(dtype, DType.INT32)));
  }

  /** Bools, each true with probability {@code p}. */
  default Tensor bernoulli(Tensor key, Number p, Shape shape) {
    return bernoulli(key, Literal.of(p), shape);
  }

  /** Bools, each true with its probability. A null shape is that of {@code p}. */
  default Tensor bernoulli(Tensor key, Operand p, @Nullable Shape shape) {
    return Calls.withKey(
        this,
        "random.bernoulli",
        key,
        k -> RandomRules.bernoulli(k, Operands.of(k.context(), p), dims(shape)));
  }

  /** The int32s from 0 up to {@code n}, shuffled. */
  default Tensor permutation(Tensor key, long n) {
    return Calls.withKey(this, "random.permutation", key, k -> RandomRules.permutation(k, n));
  }

  /** Shuffles the first axis. */
  default Tensor permutation(Tensor key, Tensor x) {
    return permutation(key, x, 0);
  }

  /** Shuffles one axis, in the same way for all places of the others. */
  default Tensor permutation(Tensor key, Tensor x, int axis) {
    return Calls.withKey(
        this,
        "random.permutation",
        key,
        k -> RandomRules.permutation(k, k.context().use(x, "x"), axis));
  }

  /** Float32s from the standard normal distribution. */
  default Tensor normal(Tensor key, Shape shape) {
    return normal(key, shape, null);
  }

  /** Floats from the standard normal distribution. */
  default Tensor normal(Tensor key, Shape shape, @Nullable DType dtype) {
    return Calls.withKey(
        this,
        "random.normal",
        key,
        k ->
            RandomRules.normal(
                k, Shapes.dims(shape), Objects.requireNonNullElse(dtype, DType.FLOAT32)));
  }

  /** Standard normal float32s, strictly between two literals. */
  default Tensor truncatedNormal(Tensor key, Number lower, Number upper, Shape shape) {
    return truncatedNormal(key, Literal.of(lower), Literal.of(upper), shape, null);
  }

  /**
   * Standard normal floats, strictly between the ends, however far out those are. A null shape is
   * the one that they broadcast to.
   */
  default Tensor truncatedNormal(
      Tensor key, Operand lower, Operand upper, @Nullable Shape shape, @Nullable DType dtype) {
    return Calls.withKey(
        this,
        "random.truncated_normal",
        key,
        k ->
            RandomRules.truncatedNormal(
                k,
                Operands.of(k.context(), lower, upper),
                dims(shape),
                Objects.requireNonNullElse(dtype, DType.FLOAT32)));
  }

  /** One int32 class for each row of logits. */
  default Tensor categorical(Tensor key, Tensor logits) {
    return categorical(key, logits, -1, null);
  }

  /**
   * Int32 classes, drawn by the softmax of the logits along an axis. The other axes broadcast to
   * the shape, which is by default theirs.
   */
  default Tensor categorical(Tensor key, Tensor logits, int axis, @Nullable Shape shape) {
    return Calls.withKey(
        this,
        "random.categorical",
        key,
        k -> RandomRules.categorical(k, k.context().use(logits, "logits"), axis, dims(shape)));
  }

  /**
   * Zeroes each element with probability {@code rate}, and divides the rest by {@code 1 - rate}.
   */
  default Tensor dropout(Tensor key, Tensor x, double rate) {
    return dropout(key, x, rate, null);
  }

  /**
   * Dropout with a mask of this shape, which broadcasts to that of {@code x}. The mask is {@code
   * bernoulli(key, 1 - rate)}.
   */
  default Tensor dropout(Tensor key, Tensor x, double rate, @Nullable Shape noiseShape) {
    return Calls.withKey(
        this,
        "random.dropout",
        key,
        k -> RandomRules.dropout(k, k.context().use(x, "x"), rate, dims(noiseShape)));
  }

  private static long @Nullable [] dims(@Nullable Shape shape) {
    return shape == null ? null : Shapes.dims(shape);
  }
}
