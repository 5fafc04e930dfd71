package io.isomer.internal.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Tells {@code OpRegistry} how Keras's signature differs from the Java method's. */
@Retention(RetentionPolicy.SOURCE)
@Target({ElementType.PARAMETER, ElementType.METHOD})
@interface Keras {
  /**
   * A parameter's name, if that is not its Java name in snake case. For an options object it is a
   * list, as in {@code "causal=is_causal, softCap=attn_logits_soft_cap"}. On a method of {@link
   * KerasAdapters} it is the operation's name.
   */
  String value() default "";

  /** A parameter's default, as in {@link Default}, where Java has no overload without it. */
  String byDefault() default "";
}
