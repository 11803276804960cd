//! Lists that keep their memory from frame to frame.

/// Empties a list for reuse, and frees its memory if little of that was in use.
#[inline]
pub(super) fn recycle<T>(list: &mut Vec<T>) {
    trim(list);
    list.clear();
}

/// Frees most of a list's memory if little of it is in use.
#[inline]
pub(super) fn trim<T>(list: &mut Vec<T>) {
    let enough = 2 * list.len().max(256);
    if list.capacity() > 2 * enough {
        list.shrink_to(enough);
    }
}
