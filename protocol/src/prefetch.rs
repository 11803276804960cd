//! Asking for memory ahead of its use.

/// Starts to bring all of a value into the processor's cache, and does not wait for it.
#[inline]
pub fn prefetch<T>(value: &T) {
    const LINE: usize = 64;
    let start = std::ptr::from_ref(value).cast::<i8>();
    (0..size_of::<T>()).step_by(LINE).for_each(|offset| fetch_line(start.wrapping_add(offset)));
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[expect(unsafe_code, reason = "stable Rust has no portable prefetch")]
fn fetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch is only a hint, whatever the address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn fetch_line(_: *const i8) {}
