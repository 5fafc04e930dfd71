package io.isomer.internal.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Users pass this {@code long[]} as a {@code Shape}. */
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.PARAMETER)
@interface Dims {
  /** Whether it may also be passed as {@code long...}, where it is the last argument. */
  boolean varargs() default false;
}
