//! Drives a real desktop for tests.
