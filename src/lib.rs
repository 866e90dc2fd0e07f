//! Windows, input and frame pacing.
