//! Reaching a component by where it was last seen, which saves two searches of hecs for each
//! behaviour that runs.

use greenroom_protocol::Data;
use hecs::{Entity, Fetch, Query};

use super::{World, store::Store};

/// An entity, and a guess at its table and row. A wrong guess only costs time.
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub(crate) entity: Entity,
    table: u32,
    row: u32,
}

impl Seat {
    pub(crate) fn unknown(entity: Entity) -> Self {
        Self { entity, table: 0, row: u32::MAX }
    }
}

type Access<T> = <&'static mut T as Query>::Fetch;

/// Which column of one table holds `T`. A table keeps its place and its columns for good.
pub(crate) struct KnownColumn<T: Data>(Option<(u32, <Access<T> as Fetch>::State)>);

impl<T: Data> Default for KnownColumn<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl World {
    /// The entities of [`World::ids`], each with its seat.
    pub(crate) fn seats<T: Data>(&self) -> Vec<Seat> {
        let Store { ecs, lives, .. } = self.store();
        let (mut seats, is_active) = (Vec::new(), lives.active_test());
        for (table, rows) in (0..).zip(ecs.archetypes()).filter(|(_, rows)| rows.has::<T>()) {
            let seat = |(row, &slot)| Seat { entity: lives.in_slot(slot), table, row };
            seats.reserve(rows.ids().len());
            seats.extend((0..).zip(rows.ids()).map(seat).filter(|seat| is_active(seat.entity)));
        }
        seats
    }

    /// As [`World::stored_mut`], for an entity that exists. `known` must be used with no other world.
    #[inline(always)]
    #[expect(unsafe_code, reason = "hecs has no safe way to a row without a search")]
    pub(crate) fn seated_mut<T: Data>(
        &mut self,
        Seat { entity, table, row }: Seat,
        known: &mut KnownColumn<T>,
    ) -> Option<&mut T> {
        let rows = self.store_mut().ecs.archetypes().nth(table as usize);
        let Some(rows) = rows.filter(|rows| rows.ids().get(row as usize) == Some(&entity.id()))
        else {
            return self.stored_mut(entity);
        };
        let column = match known.0 {
            Some((of, column)) if of == table => column,
            _ => known.0.insert((table, Access::<T>::prepare(rows)?)).1,
        };
        let access = Access::<T>::execute(rows, column);
        // SAFETY: the column is this table's `T`, the table has that row, and `self` stays borrowed
        // uniquely for as long as the result lives.
        Some(unsafe { <&'static mut T as Query>::get(&[], &access, row as usize) })
    }
}
