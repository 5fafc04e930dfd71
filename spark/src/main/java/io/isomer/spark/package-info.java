/** Batch inference and data-parallel training on Apache Spark. */
@NullMarked
package io.isomer.spark;

import org.jspecify.annotations.NullMarked;
