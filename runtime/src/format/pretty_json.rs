//! Writing JSON that people can read: indented down to the entities, which take one line each.

use std::io::{Result, Write};

use greenroom_protocol::value::Json;

/// The levels are the file, its state, the scenes, one scene, its world, and its entities.
const LEVELS_INDENTED: usize = 6;

pub(super) fn write(json: &Json, depth: usize, out: &mut Vec<u8>) -> Result<()> {
    let is_plain = |item: &Json| !item.is_object() && !item.is_array();
    let (members, [open, close]): (Vec<_>, _) = match json {
        Json::Object(all) if depth < LEVELS_INDENTED && !all.is_empty() => {
            (all.iter().map(|(key, member)| (Some(key), member)).collect(), *b"{}")
        }
        Json::Array(all) if depth < LEVELS_INDENTED && !all.iter().all(is_plain) => {
            (all.iter().map(|item| (None, item)).collect(), *b"[]")
        }
        _ => return Ok(serde_json::to_writer(out, json)?),
    };
    for (index, (key, member)) in members.into_iter().enumerate() {
        out.push(if index == 0 { open } else { b',' });
        new_line(depth + 1, out)?;
        if let Some(key) = key {
            serde_json::to_writer(&mut *out, key)?;
            out.write_all(b": ")?;
        }
        write(member, depth + 1, out)?;
    }
    new_line(depth, out)?;
    out.write_all(&[close])
}

fn new_line(depth: usize, out: &mut Vec<u8>) -> Result<()> {
    write!(out, "\n{:1$}", "", depth * 2)
}
