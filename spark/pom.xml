<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.isomer</groupId>
    <artifactId>isomer-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>isomer-spark</artifactId>
  <description>Batch inference and data-parallel training on Apache Spark.</description>

  <properties>
    <module.name>io.isomer.spark</module.name>
    <!-- Spark's Scala module for Jackson refuses any other minor version. -->
    <jackson.version>${spark.jackson.version}</jackson.version>
    <argLine>@../config/spark-jvm.options ${short.runs} -Xmx2g</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-onnx</artifactId>
    </dependency>
    <!-- First, as MLlib by itself would bring an older Scala. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-tensorflow</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <!-- Spark's jars have no valid module names. -->
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <legacyMode>true</legacyMode>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Runs the same classes again on Spark 3.5, with its Scala 2.12 and its Jackson. -->
    <profile>
      <id>long</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>spark-3.5</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <reportNameSuffix>spark-3.5</reportNameSuffix>
                  <systemPropertyVariables>
                    <isomer.test.versions>3.5.5 2.15.2</isomer.test.versions>
                  </systemPropertyVariables>
                  <!-- This drops Spark 4, and also Isomer's own modules, which are added again. -->
                  <classpathDependencyScopeExclude>compile</classpathDependencyScopeExclude>
                  <additionalClasspathElements>
                    <element>${project.basedir}/../backend-api/target/classes</element>
                    <element>${project.basedir}/../tensor-files/target/classes</element>
                    <element>${project.basedir}/../keras/target/classes</element>
                    <element>${project.basedir}/../onnx/target/classes</element>
                  </additionalClasspathElements>
                  <additionalClasspathDependencies>
                    <additionalClasspathDependency>
                      <groupId>io.jhdf</groupId>
                      <artifactId>jhdf</artifactId>
                      <version>0.13.0</version>
                    </additionalClasspathDependency>
                    <additionalClasspathDependency>
                      <groupId>com.google.protobuf</groupId>
                      <artifactId>protobuf-java</artifactId>
                      <version>4.33.5</version>
                    </additionalClasspathDependency>
                    <additionalClasspathDependency>
                      <groupId>com.fasterxml.jackson.core</groupId>
                      <artifactId>jackson-core</artifactId>
                      <version>2.15.2</version>
                    </additionalClasspathDependency>
                    <additionalClasspathDependency>
                      <groupId>org.tensorflow</groupId>
                      <artifactId>ndarray</artifactId>
                      <version>1.0.0</version>
                    </additionalClasspathDependency>
                    <additionalClasspathDependency>
                      <groupId>org.apache.spark</groupId>
                      <artifactId>spark-mllib_2.12</artifactId>
                      <version>3.5.5</version>
                    </additionalClasspathDependency>
                  </additionalClasspathDependencies>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
