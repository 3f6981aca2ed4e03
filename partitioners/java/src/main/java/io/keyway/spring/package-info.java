/** The gate for Spring Kafka and Spring Boot. Nothing outside this package needs Spring. */
package io.keyway.spring;
