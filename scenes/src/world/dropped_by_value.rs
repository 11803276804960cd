//! Lets the compiler keep a hecs iterator in registers.

use std::mem::ManuallyDrop;

/// An iterator that is moved out before it is dropped.
///
/// Dropping hecs's iterator in place passes its address to a function. The compiler must then assume
/// that each write to a component may change the iterator, and reads it again for every row.
pub(super) struct DroppedByValue<I>(ManuallyDrop<I>);

impl<I> DroppedByValue<I> {
    #[inline(always)]
    pub(super) fn new(iterator: I) -> Self {
        Self(ManuallyDrop::new(iterator))
    }
}

impl<I> Drop for DroppedByValue<I> {
    #[inline(always)]
    #[expect(unsafe_code, reason = "with an `Option`, the loop takes twice as long")]
    fn drop(&mut self) {
        // SAFETY: the field is never used after this.
        drop(unsafe { ManuallyDrop::take(&mut self.0) });
    }
}

impl<I: Iterator> Iterator for DroppedByValue<I> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }
}
