/**
 * The analysis behind {@code Compiled.requireIndependentRows}. It walks a traced program backwards,
 * to check that each row of the results depends only on the same row of the inputs. Start from
 * {@code RowCheck}.
 */
@NullMarked
package io.isomer.internal.rows;

import org.jspecify.annotations.NullMarked;
