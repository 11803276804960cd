//! Lists that keep their memory from frame to frame.

#[inline]
pub(super) fn recycle<T>(list: &mut Vec<T>) {
    trim(list);
    list.clear();
}

/// Gives back a list's memory if little of that is in use.
#[inline]
pub(super) fn trim<T>(list: &mut Vec<T>) {
    let enough = 2 * list.len().max(256);
    if list.capacity() > 2 * enough {
        list.shrink_to(enough);
    }
}
