package io.isomer.internal.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A class of operations, and their family. */
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.TYPE)
@interface Ops {
  Family value();
}
