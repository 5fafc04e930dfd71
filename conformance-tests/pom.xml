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

  <artifactId>isomer-conformance-tests</artifactId>
  <description>The conformance suite and fuzzer, for any backend.</description>

  <properties>
    <module.name>io.isomer.conformance</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-tensor-files</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.20.0</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-reference</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-tensorflow</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <isomer.tensorflow.cpuDevices>2</isomer.tensorflow.cpuDevices>
            <isomer.tensorflow.verifyPlacement>true</isomer.tensorflow.verifyPlacement>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludes>
                <exclude>**/TensorFlowSecondCpuTest.java</exclude>
                <exclude>**/*$*</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>long</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <!-- oneDNN brings other kernels. It is on by default on Windows, or if TensorFlow Java loads first. -->
              <execution>
                <id>with-onednn</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <includes>
                    <include>**/TensorFlowSecondCpuTest.java</include>
                    <include>**/FuzzerTest.java</include>
                  </includes>
                  <reportNameSuffix>onednn</reportNameSuffix>
                  <systemPropertyVariables>
                    <!-- XLA makes its own code in place of those kernels, and the first run checks it. -->
                    <isomer.tensorflow.xla>never</isomer.tensorflow.xla>
                  </systemPropertyVariables>
                  <environmentVariables>
                    <TF_ENABLE_ONEDNN_OPTS>1</TF_ENABLE_ONEDNN_OPTS>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
