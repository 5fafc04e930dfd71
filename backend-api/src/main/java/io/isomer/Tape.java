package io.isomer;

import io.isomer.internal.types.Checks;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notes what its thread computes from the tensors that it watches, and works out gradients from
 * that.
 *
 * <pre>{@code
 * try (Tape tape = k.tape()) {
 *   tape.watch(w, b);
 *   Tensor loss = k.mean(k.square(k.add(k.matmul(x, w), b)));
 *   List<Tensor> slopes = tape.gradients(loss, List.of(w, b));
 * }
 * }</pre>
 *
 * <p>Until it is closed, a tape keeps the values that its gradients need, even if their tensors are
 * closed. It may be asked more than once. Tapes nest: an outer one notes the work of an inner one's
 * {@code gradients}, which gives higher orders. Only the thread that opened a tape may use it. Do
 * not implement this interface: it grows.
 */
public interface Tape extends AutoCloseable {
  /**
   * Notes from now on what is computed from these real floats. For a variable that covers its later
   * values too.
   */
  default void watch(Watchable... sources) {
    watch(Arrays.asList(Checks.required(sources, "watch: sources")));
  }

  /** {@link #watch(Watchable...)} with a list. */
  void watch(List<? extends Watchable> sources);

  /**
   * The gradient of a float scalar with respect to each source, in that source's dtype and shape. A
   * source is watched, or was computed from something watched. One that the target does not depend
   * on gets zeros.
   *
   * @throws IllegalArgumentException if the target was computed from none of the sources, as when
   *     it was computed before {@code watch}
   */
  List<Tensor> gradients(Tensor target, List<? extends Watchable> sources);

  /**
   * The gradients of {@code sum(target * cotangent)}, for a cotangent of the target's dtype and
   * shape.
   */
  default List<Tensor> gradients(
      Tensor target, Tensor cotangent, List<? extends Watchable> sources) {
    return gradients(
        Collections.singletonList(target), Collections.singletonList(cotangent), sources);
  }

  /** The gradients of that sum over several targets. A null cotangent leaves its target out. */
  List<Tensor> gradients(
      List<Tensor> targets,
      List<? extends @Nullable Tensor> cotangents,
      List<? extends Watchable> sources);

  /** Stops noting, and frees what it kept. Closing twice is harmless. */
  @Override
  void close();
}
