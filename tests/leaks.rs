//! Alone in its process, since it counts what the whole process has allocated, LLVM included.

#![cfg(all(feature = "cli", target_env = "gnu"))]

use std::{fs, thread};

fn allocated_bytes() -> usize {
    // SAFETY: the call has no precondition.
    let info = unsafe { libc::mallinfo2() };
    info.uordblks + info.hblkhd
}

#[test]
fn translations_and_refusals_give_their_memory_back() {
    const ROUNDS: usize = 100;
    let good = fs::read("llvm-fixtures/list.clang14-g.bc").unwrap();
    let unverifiable =
        b"target triple = \"spir64\" define void @f() { %x = add i32 %x, 1 ret void }";
    let unsupported =
        b"target triple = \"spir64\" define void @f() { call void asm \"nop\", \"\"() ret void }";
    let rounds = || {
        for _ in 0..ROUNDS {
            let inputs = [
                &good[..],
                &good[..1000],
                b"nonsense",
                unverifiable,
                unsupported,
            ];
            let accepted =
                inputs.map(|input| llvm2spv::translate(input, &llvm2spv::Options::new()).is_ok());
            assert_eq!(accepted, [true, false, false, false, false]);
        }
    };
    // A thread's cache of freed chunks counts as allocated until the thread ends.
    let pass = || {
        thread::scope(|scope| {
            scope
                .spawn(rounds)
                .join()
                .map(|()| allocated_bytes())
                .unwrap()
        })
    };
    // The first pass fills LLVM's static tables. A leak would then cost at least one 32-byte chunk a round.
    let (before, after) = (pass(), pass());
    assert!(
        after < before + 32 * ROUNDS,
        "grew from {before} to {after} bytes"
    );
}
