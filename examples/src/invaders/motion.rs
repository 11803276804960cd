//! Straight flight and overlapping boxes, which is all the physics that this game needs.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::screen::{CENTER, SCREEN};

/// The size of the box, centred on the entity, in which it can be hit.
#[derive(Serialize, Deserialize)]
pub(super) struct Hitbox(pub(super) Vec2);

/// Moves its entity at this velocity, and destroys it once it has left the screen.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Flight(pub(super) Vec2);

impl Behaviour for Flight {
    fn fixed_update(&mut self, cx: &mut Cx, me: Entity) {
        let Some(at) = cx.world.get_mut::<Transform>(me) else { return };
        at.pos += self.0 * cx.time.dt();
        if !Rect::around(CENTER, SCREEN + 80.0).contains(at.pos) {
            cx.world.destroy(me);
        }
    }
}

/// The entities that have a `T`, each with its hitbox in world coordinates.
pub(super) fn hitboxes<T: Data>(cx: &Cx) -> Vec<(Entity, Rect)> {
    let all = cx.world.iter::<(&T, &Transform, &Hitbox)>();
    all.map(|(id, (_, at, size))| (id, Rect::around(at.pos, size.0))).collect()
}

/// Calls `on_overlap` with each `A`, the first `B` that it overlaps, and the centre of that `B`.
pub(super) fn for_each_overlap<A: Data, B: Data>(
    cx: &mut Cx,
    mut on_overlap: impl FnMut(&mut Cx, Entity, Entity, Vec2),
) {
    let others = hitboxes::<B>(cx);
    for (one, area) in hitboxes::<A>(cx) {
        let overlapping =
            others.iter().find(|(id, it)| it.overlaps(area) && cx.world.is_alive(*id));
        if let Some(&(other, place)) = overlapping {
            on_overlap(cx, one, other, place.center());
        }
    }
}

/// The characters of a text grid that are not `.`, each with its position: the column counted from
/// the middle, and the row counted from the top.
pub(super) fn filled_cells(rows: &'static [&str]) -> impl Iterator<Item = (Vec2, char)> {
    (0_u8..).zip(rows).flat_map(|(row, line)| {
        let middle = (line.len() - 1) as f32 / 2.0;
        let filled = (0_u8..).zip(line.chars()).filter(|(_, mark)| *mark != '.');
        filled.map(move |(column, mark)| (vec2(f32::from(column) - middle, row.into()), mark))
    })
}
