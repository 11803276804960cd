//! Reaching one field of a JSON value, by the keys and indices that lead to it.

use super::Json;

/// The field at the end of the path.
pub fn at<'a>(json: &'a Json, path: &[String]) -> Option<&'a Json> {
    json.pointer(&pointer(path))
}

/// The whole value, with the field at the end of the path replaced. The error is a sentence.
pub fn replaced(mut json: Json, path: &[String], value: &Json) -> Result<Json, String> {
    *json.pointer_mut(&pointer(path)).ok_or(NO_SUCH_FIELD)? = value.clone();
    Ok(json)
}

/// Why a field cannot be changed, if its path leads nowhere.
pub const NO_SUCH_FIELD: &str = "The field is no longer there.";

fn pointer(path: &[String]) -> String {
    path.iter().map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1"))).collect()
}
