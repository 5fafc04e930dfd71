package io.isomer.conformance;

import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.conformance.internal.kit.ForwardingEngine;
import io.isomer.spi.Attributes;
import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.function.Predicate;

/** The engines that the tests run on. */
public final class Engines {
  private Engines() {}

  public static Engine<?> named(String name) {
    return Backends.providers().stream()
        .filter(provider -> provider.name().equals(name))
        .findFirst()
        .orElseThrow()
        .open();
  }

  public static Engine<?> reference() {
    return named("reference");
  }

  /** The engine, declining the operations that fail a test. */
  public static <S> Engine<S> only(Predicate<Operation> supported, Engine<S> engine) {
    return new ForwardingEngine<>(engine) {
      @Override
      public boolean supports(Operation operation, String device) {
        return supported.test(operation) && super.supports(operation, device);
      }
    };
  }

  /** The reference, declining all that OpCode lets a complete engine decline. */
  public static Engine<?> primitivesOnly() {
    return only(Engines::isRequired, reference());
  }

  private static boolean isRequired(Operation operation) {
    DType dtype = operation.dtype();
    if (operation.code().movesData()) {
      return operation.code().isPrimitive();
    }
    return switch (operation.code()) {
      case FILL -> true;
      case CAST -> !dtype.isComplex() && !operation.result().dtype().isComplex();
      case RANGE ->
          dtype
              == (operation.attributes() instanceof Attributes.FloatRange
                  ? DType.FLOAT64
                  : DType.INT64);
      case ATAN2 -> dtype == DType.FLOAT64;
      case ABS -> dtype.isSignedInteger() || dtype == DType.FLOAT32 || dtype == DType.FLOAT64;
      default ->
          operation.code().isPrimitive()
              && (dtype.isInteger()
                  || dtype == DType.FLOAT32
                  || dtype == DType.FLOAT64
                  || (dtype == DType.STRING && operation.code() == OpCode.EQUAL));
    };
  }
}
