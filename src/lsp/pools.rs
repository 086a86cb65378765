//! Threads apart from rayon's shared pool, which is left to the requests that the user is waiting for.

use rayon::{ThreadPool, ThreadPoolBuilder};

/// For long work, which gives way to typing.
pub fn background() -> ThreadPool {
    build(ThreadPoolBuilder::new().start_handler(|_| give_way()))
}

/// For the protocol's own task, which must never queue behind a proof.
pub fn urgent() -> ThreadPool {
    build(ThreadPoolBuilder::new())
}

fn build(builder: ThreadPoolBuilder) -> ThreadPool {
    builder.stack_size(super::STACK_BYTES).build().expect("the system should let threads start")
}

/// Only Linux has a priority for each thread.
fn give_way() {
    // SAFETY: the call takes no pointer, and changes only this thread's priority.
    #[cfg(target_os = "linux")]
    let _ = unsafe { nix::libc::nice(10) };
}
