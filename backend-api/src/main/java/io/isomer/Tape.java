package io.isomer;

import io.isomer.internal.types.Checks;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records the ops that its thread runs on watched tensors, and computes gradients from them, like
 * {@code tf.GradientTape}.
 *
 * <pre>{@code
 * try (Tape tape = k.tape()) {
 *   tape.watch(w, b);
 *   Tensor loss = k.mean(k.square(k.add(k.matmul(x, w), b)));
 *   List<Tensor> gradients = tape.gradients(loss, List.of(w, b));
 * }
 * }</pre>
 *
 * <p>Until it is closed, a tape keeps the values that its gradients need, even if their tensors are
 * closed, so {@code gradients} may be called more than once. Tapes nest: an outer tape records the
 * backward pass of an inner one, which gives higher derivatives. Only the thread that opened a tape
 * may use it. Do not implement this interface, since later versions may add methods.
 */
public interface Tape extends AutoCloseable {
  /**
   * Starts recording the ops on these tensors or variables. Watching a variable covers its later
   * values too.
   *
   * @param sources real floats of any shape
   * @throws IllegalArgumentException if a source is not a real float
   * @throws IllegalStateException if the tape is closed or belongs to another thread
   */
  default void watch(Watchable... sources) {
    watch(Arrays.asList(Checks.required(sources, "watch: sources")));
  }

  /**
   * Like {@link #watch(Watchable...)}, with a list.
   *
   * @param sources real floats of any shape
   */
  void watch(List<? extends Watchable> sources);

  /**
   * Computes the gradient of a scalar with respect to each source.
   *
   * @param target a float scalar, such as a loss
   * @param sources watched tensors or variables, or tensors computed from them
   * @return one gradient for each source, in its dtype and shape. A source that the target does not
   *     depend on gets zeros
   * @throws IllegalArgumentException if the target is not a float scalar, a source is not watched,
   *     or the target was computed from none of the sources, as when it was computed before {@code
   *     watch}
   * @throws IllegalStateException if the tape is closed or belongs to another thread
   */
  List<Tensor> gradients(Tensor target, List<? extends Watchable> sources);

  /**
   * Computes the gradients of {@code sum(target * cotangent)}.
   *
   * @param target a float tensor of any shape
   * @param cotangent a tensor of the same dtype and shape
   * @param sources watched tensors or variables, or tensors computed from them
   * @return one gradient for each source, in its dtype and shape
   * @throws IllegalArgumentException if the cotangent does not match the target, a source is not
   *     watched, or the target was computed from none of the sources
   * @throws IllegalStateException if the tape is closed or belongs to another thread
   */
  default List<Tensor> gradients(
      Tensor target, Tensor cotangent, List<? extends Watchable> sources) {
    return gradients(
        Collections.singletonList(target), Collections.singletonList(cotangent), sources);
  }

  /**
   * Computes the gradients of {@code sum(target * cotangent)}, summed over several targets.
   *
   * @param targets float tensors of any shapes
   * @param cotangents one for each target, of its dtype and shape; null leaves a target out
   * @param sources watched tensors or variables, or tensors computed from them
   * @return one gradient for each source, in its dtype and shape
   * @throws IllegalArgumentException if the cotangents do not match the targets or are all null, a
   *     source is not watched, or the targets were computed from none of the sources
   * @throws IllegalStateException if the tape is closed or belongs to another thread
   */
  List<Tensor> gradients(
      List<Tensor> targets,
      List<? extends @Nullable Tensor> cotangents,
      List<? extends Watchable> sources);

  /** Stops recording, and frees the saved values. Closing twice is harmless. */
  @Override
  void close();
}
