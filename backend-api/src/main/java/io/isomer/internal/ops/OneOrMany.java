package io.isomer.internal.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Adds overloads that take one element for this array. */
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.PARAMETER)
@interface OneOrMany {}
