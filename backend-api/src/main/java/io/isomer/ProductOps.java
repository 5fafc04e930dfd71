package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.ArrangingRules;
import io.isomer.internal.ops.Einsum;
import io.isomer.internal.ops.ProductRules;
import io.isomer.internal.types.Checks;
import java.util.Arrays;
import java.util.List;

/**
 * Products of tensors, beside {@code matmul}. Part of {@link Backend}.
 *
 * <p>Operands promote. Float16 and bfloat16 accumulate in float32.
 */
public interface ProductOps {
  /** {@link #einsum(String, List)} with its operands in a row. */
  default Tensor einsum(String subscripts, Tensor... operands) {
    return einsum(subscripts, Arrays.asList(Checks.required(operands, "einsum: operands")));
  }

  /**
   * A sum of products in Einstein's notation, such as {@code "...ij,...jk->...ik"}. Pairs of
   * operands meet by {@code matmul}, in an order that keeps the intermediates small. Int8 gives
   * int32.
   */
  default Tensor einsum(String subscripts, List<Tensor> operands) {
    return Calls.run(
        this, "einsum", context -> Einsum.einsum(subscripts, context.useAll(operands)));
  }

  /**
   * Sums over the last axis of x1 and the last but one of x2, or its only one. A scalar multiplies.
   */
  default Tensor dot(Tensor x1, Tensor x2) {
    return Calls.run(
        this, "dot", context -> ProductRules.dot(context.use(x1, "x1"), context.use(x2, "x2")));
  }

  /** Sums over the last axes of both. */
  default Tensor inner(Tensor x1, Tensor x2) {
    return Calls.run(
        this, "inner", context -> ProductRules.inner(context.use(x1, "x1"), context.use(x2, "x2")));
  }

  /** The sum of the conjugate of x1 times x2, both flattened. */
  default Tensor vdot(Tensor x1, Tensor x2) {
    return Calls.run(
        this, "vdot", context -> ProductRules.vdot(context.use(x1, "x1"), context.use(x2, "x2")));
  }

  /** Each element of x1 times each of x2, as a matrix. */
  default Tensor outer(Tensor x1, Tensor x2) {
    return Calls.run(
        this, "outer", context -> ProductRules.outer(context.use(x1, "x1"), context.use(x2, "x2")));
  }

  /** A copy of x2 for each element of x1, times that element. */
  default Tensor kron(Tensor x1, Tensor x2) {
    return Calls.run(
        this, "kron", context -> ProductRules.kron(context.use(x1, "x1"), context.use(x2, "x2")));
  }

  /** {@link #tensordot(Tensor, Tensor, int)} with {@code axes} 2. */
  default Tensor tensordot(Tensor x1, Tensor x2) {
    return tensordot(x1, x2, 2);
  }

  /** Sums over so many last axes of x1 and first axes of x2. */
  default Tensor tensordot(Tensor x1, Tensor x2, int axes) {
    return Calls.run(
        this,
        "tensordot",
        context -> ProductRules.tensordot(context.use(x1, "x1"), context.use(x2, "x2"), axes));
  }

  /** Sums over these pairs of axes. */
  default Tensor tensordot(Tensor x1, Tensor x2, int[] axes1, int[] axes2) {
    return Calls.run(
        this,
        "tensordot",
        context ->
            ProductRules.tensordot(context.use(x1, "x1"), context.use(x2, "x2"), axes1, axes2));
  }

  /** {@link #cross(Tensor, Tensor, int, int, int)} with Keras's defaults for the rest. */
  default Tensor cross(Tensor x1, Tensor x2) {
    return cross(x1, x2, -1, -1, -1);
  }

  /**
   * The cross product of vectors along these axes of x1, x2 and the result. Two vectors of length 2
   * give a scalar.
   */
  default Tensor cross(Tensor x1, Tensor x2, int axisa, int axisb, int axisc) {
    return Calls.run(
        this,
        "cross",
        context ->
            ProductRules.cross(context.use(x1, "x1"), context.use(x2, "x2"), axisa, axisb, axisc));
  }

  /** {@link #correlate(Tensor, Tensor, CorrelateMode)} with {@code mode} VALID. */
  default Tensor correlate(Tensor x1, Tensor x2) {
    return correlate(x1, x2, CorrelateMode.VALID);
  }

  /**
   * The sums of x1 times the conjugate of x2, as one vector slides along the other. Integers give
   * floats.
   */
  default Tensor correlate(Tensor x1, Tensor x2, CorrelateMode mode) {
    return Calls.run(
        this,
        "correlate",
        context -> ProductRules.correlate(context.use(x1, "x1"), context.use(x2, "x2"), mode));
  }

  /** The Euclidean distance from each row of x to each row of y. Leading axes broadcast. */
  default Tensor cdist(Tensor x, Tensor y) {
    return Calls.run(
        this, "cdist", context -> ProductRules.cdist(context.use(x, "x"), context.use(y, "y")));
  }

  /** {@link #trace(Tensor, long, int, int)} with Keras's defaults for the rest. */
  default Tensor trace(Tensor x) {
    return trace(x, 0, 0, 1);
  }

  /** The sum of a {@code diagonal}, in the dtype of {@code sum}. */
  default Tensor trace(Tensor x, long offset, int axis1, int axis2) {
    return Calls.run(this, "trace", x, value -> ArrangingRules.trace(value, offset, axis1, axis2));
  }
}
