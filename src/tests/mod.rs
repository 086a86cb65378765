//! Tests that span layers and need their internals.

mod fuzz_seeds;
mod prolog;
