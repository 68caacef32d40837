//! A steady step of a taken island allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::rigs::{Chain, block, floor};
use crate::support::{Shorthands, auto};

thread_local! {
    /// For each thread, since other tests run meanwhile.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system allocator unchanged. The counter has no destructor, and needs no allocation.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller has promised what `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, through `alloc`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_swinging_ball_and_a_pressed_box_allocate_nothing() {
    let mut world = auto();
    Chain::new(&mut world, [0.0, 0.0], -1.0, 30).load(&mut world, 1000.0);
    floor(&mut world, -30.0);
    world.add(block([0.0, -29.5], 1.0, 1.0));
    world.add(block([0.0, -28.5], 1.0, 1000.0));
    world.run(600);
    let before = ALLOCATIONS.get();
    world.run(300);
    assert!(before > 0, "the counter must count");
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!(world.split(), [2, 0, 0]);
}
