/** The digits on Spark, and its benchmark. */
@NullMarked
package io.isomer.spark.examples;

import org.jspecify.annotations.NullMarked;
