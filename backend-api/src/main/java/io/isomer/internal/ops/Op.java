package io.isomer.internal.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method as the definition of a public operation. The module codegen writes the
 * public methods from it, with its Javadoc, into the interface of its class's {@link Family}.
 *
 * <p>Users pass a {@code Tensor} for a {@code Value}, and a tensor or a literal for an {@code
 * Input}. They pass nothing for an {@code OpContext}. An argument is checked for null unless its
 * parameter is {@code @Nullable}.
 */
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.METHOD)
@interface Op {
  /** The record of two tensors that users get, in place of a list of the results. */
  Class<?> returns() default void.class;

  /** False keeps an overload out of {@code OpRegistry}: a Java shorthand, which Keras lacks. */
  boolean byName() default true;

  /**
   * An argument that only Keras has, with the values for which the result is right, the default
   * first: {@code "sorted=true|false"}, or {@code "sparse=false"}. {@code OpRegistry} takes those.
   */
  String keras() default "";
}
