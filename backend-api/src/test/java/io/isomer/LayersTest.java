package io.isomer;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The packages form layers. {@code io.isomer} is the facade, whose types all of them use. */
class LayersTest {
  /** Each may use only those before it. docs/architecture.md has the same list. */
  private static final List<String> LAYERS =
      List.of(
          "io.isomer.spi",
          "io.isomer.internal.types",
          "io.isomer.internal.runtime",
          "io.isomer.internal.host",
          "io.isomer.internal.dense",
          "io.isomer.internal.prims",
          "io.isomer.internal.autodiff",
          "io.isomer.internal.compile",
          "io.isomer.internal.ops",
          "io.isomer.internal.calls",
          "io.isomer.internal.rows");

  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.isomer.spi", "io.isomer.internal");

  @Test
  void noPackageUsesALaterOne() {
    for (int i = 0; i < LAYERS.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(LAYERS.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(LAYERS.subList(i + 1, LAYERS.size()).toArray(String[]::new))
          .check(CORE);
    }
    slices().matching("io.isomer.internal.(**)").should().beFreeOfCycles().check(CORE);
  }

  @Test
  void everyPackageIsALayer() {
    assertThat(CORE.stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(LAYERS);
  }
}
