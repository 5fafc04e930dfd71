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

  <artifactId>isomer-spark-examples</artifactId>
  <description>The digits on Spark, apart from the other examples so that they need no Spark.</description>

  <properties>
    <module.name>io.isomer.spark.examples</module.name>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
    <!-- Spark's Scala module for Jackson refuses any other minor version. -->
    <jackson.version>${spark.jackson.version}</jackson.version>
    <argLine>@../config/spark-jvm.options ${short.runs} -Xmx2g</argLine>
  </properties>

  <dependencies>
    <!-- First, as MLlib by itself would bring an older Scala. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-spark</artifactId>
    </dependency>
    <dependency>
      <groupId>io.isomer</groupId>
      <artifactId>isomer-examples</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.isomer</groupId>
          <artifactId>isomer-djl-engine</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-simple</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
