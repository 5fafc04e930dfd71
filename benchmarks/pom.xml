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

  <artifactId>isomer-benchmarks</artifactId>
  <description>Benchmarks and the soak run.</description>

  <properties>
    <module.name>io.isomer.benchmarks</module.name>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-reference</artifactId>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-backend-tensorflow</artifactId>
    </dependency>
  </dependencies>
</project>
