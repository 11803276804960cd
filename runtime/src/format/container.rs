//! The container that both saves and keyed data are written in: a JSON object with a format name, a
//! version and a checksum, within limits of size and depth.
//!
//! An error from this module is a clause about the file, such as "it is empty".

use std::fmt;

use greenroom_protocol::{
    SaveDocument,
    value::{Json, Reader, Tape},
};
use serde::Deserialize;
use serde_json::{Map, error::Category};

use super::{VERSION, checksum::checksum, entity_lists::EntityLists, pretty_json};
use crate::platform::LARGEST_FILE;

/// The deepest nesting allowed. It is below serde_json's own limit, with room for the line of a
/// replay that may hold a save.
const MAX_DEPTH: usize = 100;

/// What holds the place of the checksum until it is known.
const NO_CHECKSUM: &str = "----------------";

/// Why a file cannot be used.
#[derive(Debug)]
pub(crate) enum Unreadable {
    /// The file is damaged, so its backup may be used in its place.
    Damaged(String),
    /// The file is intact, but only another build can read it. Its backup is older, and must not be
    /// used in its place.
    Incompatible(String),
}

/// Who was playing when a file was written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Author {
    Player,
    /// A scripted or headless run that was given no folder of its own.
    Script,
}

/// What decides whether a file may be overwritten.
pub(crate) struct Origin {
    pub(crate) author: Author,
    /// Whether this build could not read it, and another could.
    pub(crate) is_incompatible: bool,
}

/// The keys that every later format will keep, so that this build can tell a newer file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Versions {
    format_version: u64,
    pub(super) game_version: u64,
    scripted: bool,
}

impl Versions {
    /// Reads only these keys, and checks no checksum, so it is quick on a large file. A file that
    /// is not JSON counts as the player's.
    pub(super) fn of(bytes: &[u8]) -> Self {
        let text = crate::text::decode(bytes).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    pub(super) fn origin(&self, is_incompatible: bool) -> Origin {
        Origin {
            author: if self.scripted { Author::Script } else { Author::Player },
            is_incompatible: is_incompatible || self.format_version > VERSION,
        }
    }
}

impl From<String> for Unreadable {
    fn from(cause: String) -> Self {
        Self::Damaged(cause)
    }
}

impl From<Unreadable> for String {
    fn from(unreadable: Unreadable) -> Self {
        unreadable.to_string()
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Damaged(cause) | Self::Incompatible(cause)) = self;
        f.write_str(cause)
    }
}

/// Adds the header and the checksum to `body`, and returns the file, with what [`decode`] would make
/// of it. So no file is written that cannot be read. `entities_of` gives each scene's list that
/// `body` has null for.
pub(super) fn encode<'a>(
    kind: &str,
    author: Author,
    body: Json,
    entities_of: impl Fn(usize) -> Option<Reader<'a>>,
) -> Result<(Vec<u8>, SaveDocument), String> {
    let mut file = Map::new();
    file.insert("format".into(), format!("greenroom-{kind}").into());
    file.insert("format_version".into(), VERSION.into());
    file.insert("checksum".into(), NO_CHECKSUM.into());
    if author == Author::Script {
        file.insert("scripted".into(), true.into());
    }
    if let Json::Object(body) = body {
        file.extend(body);
    }
    let (file, mut bytes) = (Json::Object(file), Vec::new());
    let lists = EntityLists::of(&file, entities_of);
    pretty_json::write(&file, &lists, 0, &mut bytes).map_err(|cause| cause.to_string())?;
    bytes.push(b'\n');

    let document = parse_document(&bytes)?;
    let place = bytes.windows(NO_CHECKSUM.len()).position(|it| it == NO_CHECKSUM.as_bytes());
    let place = place.expect("it has just been written");
    bytes[place..place + NO_CHECKSUM.len()].copy_from_slice(checksum_of(&document)?.as_bytes());
    Ok((bytes, document))
}

pub(super) fn decode(kind: &str, bytes: &[u8]) -> Result<SaveDocument, Unreadable> {
    let document = parse_document(bytes)?;
    check_format(kind, document.outline())?;
    match document.outline().get("checksum") {
        // A null checksum is how a person says that they have edited the file on purpose.
        Some(Json::Null) => Ok(document),
        Some(Json::String(given)) if given.eq_ignore_ascii_case(&checksum_of(&document)?) => {
            Ok(document)
        }
        _ => Err(Unreadable::Damaged(
            "it is damaged: its checksum does not match (after editing a file, set its \
             \"checksum\" to null)"
                .into(),
        )),
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Json, String> {
    parse_with(bytes, |text| serde_json::from_str(text))
}

fn parse_document(bytes: &[u8]) -> Result<SaveDocument, String> {
    let tape = parse_with(bytes, |text| Tape::parse(text, MAX_DEPTH))?;
    SaveDocument::from_tape(tape).map_err(|error| format!("it is damaged: it has {error}"))
}

fn parse_with<T>(
    bytes: &[u8],
    parse: impl FnOnce(&str) -> serde_json::Result<T>,
) -> Result<T, String> {
    if bytes.len() > LARGEST_FILE {
        return Err(format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20));
    }
    let text = crate::text::decode(bytes)?;
    parse(&text).map_err(|cause| match cause.classify() {
        _ if text.trim().is_empty() => "it is empty".into(),
        _ if bytes.iter().all(|&byte| byte == 0) => "it holds only zeros".into(),
        Category::Eof => format!("it is cut short, after {} bytes", bytes.len()),
        _ if cause.to_string().starts_with("recursion limit") => {
            format!("its values nest deeper than the limit of {MAX_DEPTH}")
        }
        _ => format!("it is damaged, or is not JSON ({cause})"),
    })
}

fn checksum_of(document: &SaveDocument) -> Result<String, String> {
    let lists = EntityLists::of(document.outline(), |scene| document.entities(scene));
    Ok(checksum(document.outline().as_object().ok_or("it is not an object")?, &lists))
}

pub(super) fn check_format(kind: &str, file: &Json) -> Result<(), Unreadable> {
    if file["format"].as_str().and_then(|format| format.strip_prefix("greenroom-")) != Some(kind) {
        return Err(format!("it is not a greenroom {kind} file").into());
    }
    match file["format_version"].as_u64() {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(Unreadable::Incompatible(format!(
            "it has format version {newer}, which is newer than this build's {VERSION} (update the game)"
        ))),
        _ => Err(Unreadable::Damaged(
            "it is damaged: its `format_version` is missing, or is not a whole number".into(),
        )),
    }
}
