/** Works out from a traced program whether the result for each row depends on that row alone. */
@NullMarked
package io.isomer.internal.rows;

import org.jspecify.annotations.NullMarked;
