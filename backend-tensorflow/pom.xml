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

  <artifactId>isomer-backend-tensorflow</artifactId>
  <description>The backend on TensorFlow's CPU and GPU devices.</description>

  <properties>
    <module.name>io.isomer.tensorflow</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-api</artifactId>
    </dependency>
    <!-- TensorFlow asks for 3.21.9, which has known vulnerabilities and is too old for Spark. -->
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
    </dependency>
    <dependency>
      <groupId>org.tensorflow</groupId>
      <artifactId>tensorflow-core-platform</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-reference</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- -Disomer.platform=linux-x86_64 takes those natives alone, in place of every platform's. -->
    <profile>
      <id>one-platform</id>
      <activation>
        <property>
          <name>isomer.platform</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.tensorflow</groupId>
          <artifactId>tensorflow-core-platform</artifactId>
          <exclusions>
            <exclusion>
              <groupId>org.tensorflow</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>org.tensorflow</groupId>
          <artifactId>tensorflow-core-api</artifactId>
          <version>${tensorflow.version}</version>
        </dependency>
        <dependency>
          <groupId>org.tensorflow</groupId>
          <artifactId>tensorflow-core-native</artifactId>
          <version>${tensorflow.version}</version>
          <classifier>${isomer.platform}</classifier>
        </dependency>
      </dependencies>
    </profile>
    <!-- The GPU natives, which win over the CPU ones.  -->
    <profile>
      <id>gpu</id>
      <dependencies>
        <dependency>
          <groupId>org.tensorflow</groupId>
          <artifactId>tensorflow-core-native</artifactId>
          <version>${tensorflow.version}</version>
          <classifier>linux-x86_64-gpu</classifier>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
