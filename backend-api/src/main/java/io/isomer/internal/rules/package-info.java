/** The rules of shapes, dtypes and literals, free of any tensor. */
@NullMarked
package io.isomer.internal.rules;

import org.jspecify.annotations.NullMarked;
