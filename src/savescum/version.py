"""The version, read by both the build and the command line."""

VERSION = "0.1.0"
