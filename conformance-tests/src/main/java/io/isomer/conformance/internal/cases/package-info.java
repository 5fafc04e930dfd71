/** Cases, and the files that hold them. */
@NullMarked
package io.isomer.conformance.internal.cases;

import org.jspecify.annotations.NullMarked;
