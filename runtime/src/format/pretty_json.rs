//! Writing JSON that people can read: indented down to the entities, which take one line each.

use std::io::{Result, Write};

use greenroom_protocol::value::{Json, Reader};

use super::entity_lists::EntityLists;

/// The levels are the file, its state, the scenes, one scene, its world, and its entities.
const LEVELS_INDENTED: usize = 6;

pub(super) fn write(
    json: &Json,
    lists: &EntityLists<'_>,
    depth: usize,
    out: &mut Vec<u8>,
) -> Result<()> {
    if let Some(entities) = lists.items_at(json) {
        return write_entities(entities, depth, out);
    }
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
        new_line(depth + 1, out);
        if let Some(key) = key {
            serde_json::to_writer(&mut *out, key)?;
            out.write_all(b": ")?;
        }
        write(member, lists, depth + 1, out)?;
    }
    new_line(depth, out);
    out.write_all(&[close])
}

fn write_entities(mut entities: Reader<'_>, depth: usize, out: &mut Vec<u8>) -> Result<()> {
    let mut before = b'[';
    if entities.is_at_end() {
        return out.write_all(b"[]");
    }
    while !entities.is_at_end() {
        out.push(std::mem::replace(&mut before, b','));
        new_line(depth + 1, out);
        entities.write_json(out);
    }
    new_line(depth, out);
    out.write_all(b"]")
}

fn new_line(depth: usize, out: &mut Vec<u8>) {
    out.push(b'\n');
    out.resize(out.len() + depth * 2, b' ');
}
