package io.isomer.internal.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Adds an overload without this parameter, if all after it have defaults too. */
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.PARAMETER)
@interface Default {
  /** A Java expression, which may use earlier parameters, or an array's elements in braces. */
  String value();
}
