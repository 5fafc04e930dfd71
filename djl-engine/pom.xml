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

  <artifactId>isomer-djl-engine</artifactId>
  <description>An engine for Deep Java Library, on any Isomer backend.</description>

  <properties>
    <module.name>io.isomer.djl</module.name>
    <!-- Thousands of small steps, beside another module's tests: a pool's threads would only spin. -->
    <argLine>${short.runs} -Xmx3g --enable-native-access=ALL-UNNAMED -Disomer.tensorflow.threads=1</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-onnx</artifactId>
    </dependency>
    <dependency>
      <groupId>ai.djl</groupId>
      <artifactId>api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-tensorflow</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Runs DJL's PyTorch engine, a large download, to rewrite what the tests compare with. -->
    <profile>
      <id>pytorch</id>
      <properties>
        <test>PyTorchRecorder</test>
      </properties>
      <dependencies>
        <dependency>
          <groupId>ai.djl.pytorch</groupId>
          <artifactId>pytorch-engine</artifactId>
          <version>0.36.0</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>ai.djl.pytorch</groupId>
          <artifactId>pytorch-jni</artifactId>
          <version>2.7.1-0.36.0</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>ai.djl.pytorch</groupId>
          <artifactId>pytorch-native-cpu</artifactId>
          <version>2.7.1</version>
          <classifier>linux-x86_64</classifier>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
