package io.isomer.internal.runtime;

import io.isomer.BackwardFunction;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kinds of step that Isomer runs itself, and that no engine is shown. */
public final class Actions {
  private Actions() {}

  /**
   * An operation as a rule asked for it.
   *
   * @param operation the operation
   * @param device where it runs
   * @param manners what a compiler must respect
   * @param refusal how to word an invalid value. With one, the step has one more input: the user's
   *     argument
   */
  public record Call(
      Operation operation, String device, Set<OpFlag> flags, @Nullable ValueCheck check)
      implements Program.Action {}

  /** Gives its input, and stops its gradient. */
  public record Stop() implements Program.Action {}

  /** Gives its second input as the new value of its first, a variable, which gets the gradient. */
  public record Assign() implements Program.Action {}

  /**
   * Gives its last inputs, with a user's gradient with respect to the first.
   *
   * @param backward the user's function
   * @param arguments the number of first inputs
   */
  public record Custom(BackwardFunction backward, int arguments) implements Program.Action {}

  /**
   * A stretch of steps that the engine has compiled.
   *
   * @param code the engine's work
   */
  public record Native(CompiledCode code) implements Program.Action {}

  /** An {@link OpCode#UPDATE} of a variable's value that nothing reads afterwards. */
  public record InPlace() implements Program.Action {}
}
