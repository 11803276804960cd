//! Describing where two captures differ, for `--verify-saves` and `--verify-rewinds`.

use greenroom_protocol::{Capture, value::Json};

use super::GameCapture;

const LONGEST_VALUE_SHOWN: usize = 80;

/// The scene and the path of the first value that differs, with both values. None if they match.
/// `how` says how the `other` game was made, as "loaded" does.
pub(crate) fn first_difference(
    untouched: &GameCapture,
    other: &GameCapture,
    how: &str,
) -> Option<String> {
    let (expected, found) = (untouched.hashes(), other.hashes());
    if expected == found {
        return None;
    }
    let (a, b) = match expected.differing_scene(&found) {
        Some(place) => {
            [untouched, other].map(|it| it.scenes[place].to_json(Capture::to_json)).into()
        }
        None => (untouched.game.to_json(), other.game.to_json()),
    };
    let detail = differing(&a, &b, "").map(|(path, a, b)| {
        format!(
            ", `{}` is {} in the untouched game and {} in the {how} one",
            &path[1..],
            shown(a),
            shown(b)
        )
    });
    Some(format!("in {}{}", expected.where_differs(&found), detail.unwrap_or_default()))
}

type Difference<'a> = (String, Option<&'a Json>, Option<&'a Json>);

fn differing<'a>(a: &'a Json, b: &'a Json, path: &str) -> Option<Difference<'a>> {
    let inside =
        |step: &dyn std::fmt::Display, a: Option<&'a Json>, b: Option<&'a Json>| match (a, b) {
            _ if a == b => None,
            (Some(a), Some(b)) => differing(a, b, &format!("{path}.{step}")),
            _ => Some((format!("{path}.{step}"), a, b)),
        };
    match (a, b) {
        (Json::Object(a), Json::Object(b)) => {
            a.keys().chain(b.keys()).find_map(|key| inside(key, a.get(key), b.get(key)))
        }
        (Json::Array(a), Json::Array(b)) => {
            let [a, b] = [a, b].map(|items| in_order(items, path));
            (0..a.len().max(b.len()))
                .find_map(|at| inside(&at, a.get(at).copied(), b.get(at).copied()))
        }
        _ => Some((path.into(), Some(a), Some(b))),
    }
}

/// Returns an array's items. If they are a map's pairs they are sorted, since their order does not
/// matter.
fn in_order<'a>(items: &'a [Json], path: &str) -> Vec<&'a Json> {
    let mut items: Vec<_> = items.iter().collect();
    if path.ends_with(".$map") {
        items.sort_by_cached_key(|pair| pair[0].to_string());
    }
    items
}

fn shown(value: Option<&Json>) -> String {
    value.map_or("missing".into(), |it| it.to_string().chars().take(LONGEST_VALUE_SHOWN).collect())
}
