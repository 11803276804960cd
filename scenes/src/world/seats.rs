//! Reaching a component by where it was last seen, which saves two searches of hecs for each
//! behaviour that runs.

use std::any::TypeId;

use greenroom_protocol::Data;
use hecs::{Entity, Fetch, Query};

use super::{World, store::Store};

/// An entity, and a guess at its table and row. A wrong guess only costs time.
#[derive(Clone, Copy)]
pub(crate) struct RowHint {
    pub(crate) entity: Entity,
    table: u32,
    row: u32,
}

impl RowHint {
    pub(crate) fn unknown(entity: Entity) -> Self {
        Self { entity, table: 0, row: u32::MAX }
    }
}

/// The table and the type that were last reached, and that type's column there. A table keeps its
/// place and its columns for good.
#[derive(Default)]
pub(crate) struct ColumnCache(Option<(u32, TypeId, usize)>);

impl World {
    /// The entities of [`World::ids`], each with its seat.
    pub(crate) fn row_hints<T: Data>(&self) -> Vec<RowHint> {
        let Store { ecs, lives, .. } = self.store();
        let (mut seats, is_active) = (Vec::new(), lives.active_test());
        for (table, rows) in (0..).zip(ecs.archetypes()).filter(|(_, rows)| rows.has::<T>()) {
            let seat = |(row, &slot)| RowHint { entity: lives.in_slot(slot), table, row };
            seats.reserve(rows.ids().len());
            seats.extend((0..).zip(rows.ids()).map(seat).filter(|seat| is_active(seat.entity)));
        }
        seats
    }

    /// The component, even if its entity is dying. A hook nearly always reaches for another of the
    /// same entity, so the seat is kept for [`World::get_mut`].
    #[inline(always)]
    pub(crate) fn get_hinted_mut<T: Data>(
        &mut self,
        seat: RowHint,
        known: &mut ColumnCache,
    ) -> Option<&mut T> {
        let store = self.store_mut();
        store.last_seat = Some(seat);
        seat.component(&mut store.ecs, known)
    }
}

impl RowHint {
    /// For an entity that exists. `known` must have been used with no other world.
    #[inline(always)]
    #[expect(unsafe_code, reason = "hecs has no safe way to a row without a search")]
    pub(super) fn component<'w, T: Data>(
        self,
        ecs: &'w mut hecs::World,
        known: &mut ColumnCache,
    ) -> Option<&'w mut T> {
        type Access<T> = <&'static mut T as Query>::Fetch;
        let (Self { entity, table, row }, kind) = (self, TypeId::of::<T>());
        let rows = ecs.archetypes().nth(table as usize);
        let Some(rows) = rows.filter(|rows| rows.ids().get(row as usize) == Some(&entity.id()))
        else {
            return ecs.query_one_mut::<&mut T>(entity).ok();
        };
        let column = match known.0 {
            Some((of, its_kind, column)) if (of, its_kind) == (table, kind) => column,
            _ => known.0.insert((table, kind, Access::<T>::prepare(rows)?)).2,
        };
        let access = Access::<T>::execute(rows, column);
        // SAFETY: the column is this table's `T`, the table has that row, and `ecs` stays borrowed
        // uniquely for as long as the result lives.
        Some(unsafe { <&'static mut T as Query>::get(&[], &access, row as usize) })
    }
}
