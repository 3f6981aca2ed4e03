"""Tests of the Java jar."""
