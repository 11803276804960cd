//! Describing where two captures differ, for `--verify-saves`, `--verify-rewinds` and `--compare`.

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

/// As [`first_difference`], for two states from [`GameCapture::to_json`], each with its name.
pub(crate) fn difference_of_states(
    [(a_name, a), (b_name, b)]: [(&str, &Json); 2],
) -> Option<String> {
    let scenes = |state| Json::as_array(state).map(Vec::as_slice).unwrap_or_default();
    let mut pairs = scenes(&a["scenes"]).iter().zip(scenes(&b["scenes"]));
    let in_scene =
        pairs.find_map(|(a, b)| Some((format!("in scene {}", a["name"]), differing(a, b, "")?)));
    let (place, (path, a, b)) =
        in_scene.or_else(|| Some(("in the whole game".into(), differing(a, b, "")?)))?;
    let path = path.trim_start_matches('.');
    Some(format!("{place}, `{path}` is {} in {a_name} and {} in {b_name}", shown(a), shown(b)))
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
