//! Loads memory into the processor's cache ahead of its use.

const CACHE_LINE: usize = 64;

/// Starts to bring all of a value into the processor's cache, and does not wait for it.
#[inline]
pub(crate) fn prefetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(offset));
    }
}
