//! Tells a misspelt name from one that a map rightly lacks.

/// The first of `names` that differs from `wanted` only in letter case and in at most one letter.
pub(crate) fn near_miss<'a>(
    wanted: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // "Floor1" and "Floor2" are two names, and not one with a slip.
    let digits = |name: &str| name.replace(|it: char| !it.is_ascii_digit(), "");
    names.into_iter().find(|name| {
        *name != wanted
            && digits(name) == digits(wanted)
            && strsim::osa_distance(&name.to_lowercase(), &wanted.to_lowercase()) <= 1
    })
}
